// Command daka runs school check-in campaigns.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"
	_ "time/tzdata" // the campaign's zone mustn't depend on the machine's files

	"github.com/alecthomas/kong"

	"daka/services"
	"daka/services/platform/problem"
	"daka/views"
)

// storage holds the flags that every command takes.
type storage struct {
	Data    string   `default:"./data" env:"DAKA_DATA" placeholder:"DIR" help:"Folder for the SQLite database and the secret (default ./data)."`
	DB      string   `env:"DAKA_DB" placeholder:"URL" help:"PostgreSQL address. Without it, SQLite in the data folder."`
	Redis   string   `env:"DAKA_REDIS" placeholder:"URL" help:"Redis or Valkey address. Without it, boards are kept in the server's memory."`
	RedisCA string   `name:"redis-ca" env:"DAKA_REDIS_CA" placeholder:"FILE" help:"The certificates that Redis's TLS trusts, instead of the system's."`
	Redlock []string `env:"DAKA_REDLOCK" placeholder:"URL" help:"Independent Redis servers for the lock. Without them, that of --redis."`
	Secret  string   `env:"DAKA_SECRET" hidden:""`
}

// commands is the command line, as kong parses it. Only the commands tagged "installs" create an installation where there is none.
type commands struct {
	storage

	Serve    serveCommand `cmd:"" installs:"" help:"Run the site and its jobs."`
	Campaign struct {
		Create createCampaignCommand `cmd:"" installs:"" help:"Create a campaign."`
		Copy   copyCampaignCommand   `cmd:"" help:"Make the next campaign from an earlier one."`

		Publish publishCampaignCommand `cmd:"" help:"Make a draft public, and warn of what it lacks."`
		Archive archiveCampaignCommand `cmd:"" help:"Take an ended campaign off the lists. Its addresses keep working."`
		Delete  deleteCampaignCommand  `cmd:"" help:"Delete a draft, or a campaign without entries, for good."`
	} `cmd:"" help:"Manage campaigns."`
	Seed   seedCommand `cmd:"" installs:"" help:"Create a running campaign of invented students."`
	Import struct {
		Schools   importSchoolsCommand   `cmd:"" help:"Add schools, and invite their coordinators, from a spreadsheet."`
		Roster    importRosterCommand    `cmd:"" help:"Add and update students from a spreadsheet."`
		Checkins  importCheckinsCommand  `cmd:"" help:"Add attempts from a spreadsheet."`
		Questions importQuestionsCommand `cmd:"" help:"Add questions to the bank from a spreadsheet."`
		Tasks     importTasksCommand     `cmd:"" help:"Set daily tasks from a spreadsheet."`
	} `cmd:"" help:"Read a spreadsheet."`
	Export struct {
		Roster      exportRosterCommand      `cmd:"" help:"Write every student with their sign-in code."`
		Checkins    exportCheckinsCommand    `cmd:"" help:"Write every attempt."`
		Board       exportBoardCommand       `cmd:"" help:"Write one whole board."`
		Questions   exportQuestionsCommand   `cmd:"" help:"Write the bank of questions."`
		Claims      exportClaimsCommand      `cmd:"" help:"Write every claim of a reward."`
		Review      exportReviewCommand      `cmd:"" help:"Write each open flag of the fair-play review."`
		Invitations exportInvitationsCommand `cmd:"" help:"Write the link of everyone who hasn't accepted their invitation."`
	} `cmd:"" help:"Write CSV to standard output."`
	Reward struct {
		Add addRewardCommand `cmd:"" help:"Add a reward, and print its id."`
	} `cmd:"" help:"Manage rewards."`
	Admin struct {
		Reset resetAdminCommand `cmd:"" installs:"" help:"Print a one-time link that creates or recovers an administrator."`
	} `cmd:"" help:"Manage administrators."`
	Grant   grantCommand   `cmd:"" help:"Make a day good for everyone in an area who didn't check in."`
	Verify  verifyCommand  `cmd:"" help:"Recompute from the ledger all that is stored derived."`
	Rebuild rebuildCommand `cmd:"" help:"Rebuild the boards from the ledger."`
	Backup  backupCommand  `cmd:"" help:"Write the whole installation, with its secret, to one file."`
	Restore restoreCommand `cmd:"" help:"Load a backup into an empty installation."`
	Version versionCommand `cmd:"" help:"Print the version."`
}

// process is the environment of a command. A command whose Run takes a *services.App gets it from process.open.
type process struct {
	ctx            context.Context
	config         services.Config
	stdout, stderr io.Writer
	app            *services.App // nil until open has run
	mayInstall     bool
}

func main() { os.Exit(runProcess(time.Now)) }

func runProcess(now func() time.Time) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// After the first signal, a second one ends the process at once.
	context.AfterFunc(ctx, stop)
	return run(&process{ctx: ctx, config: services.Config{Now: now}, stdout: os.Stdout, stderr: os.Stderr}, os.Args[1:])
}

func run(p *process, args []string) int {
	var cli commands
	parser := kong.Must(&cli, kong.Name("daka"), kong.Description("Daily check-in campaigns for schools."),
		kong.Writers(p.stdout, p.stderr), kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Vars{"boards": boardNames()}, kong.Bind(p), kong.BindSingletonProvider(p.open))
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if err != nil {
		fmt.Fprintf(p.stderr, "daka: %v\nRun daka --help to see the commands.\n", err)
		return 2
	}
	p.config.DataDir = cli.Data
	p.config.DatabaseURL = cli.DB
	p.config.RedisURL = cli.Redis
	p.config.RedisCA = cli.RedisCA
	p.config.RedlockURLs = cli.Redlock
	p.config.Secret = strings.TrimSpace(cli.Secret) // a secret copied from its file may end in a newline
	p.mayInstall = command.Selected().Tag.Has("installs")
	err = command.Run()
	if p.app != nil {
		err = errors.Join(err, p.app.Close())
	}
	if err != nil {
		p.report(err)
		return 1
	}
	return 0
}

func (p *process) open() (app *services.App, err error) {
	if !p.mayInstall {
		if err := services.RequireInstallation(p.ctx, p.config); err != nil {
			return nil, err
		}
	}
	p.app, err = services.Open(p.ctx, p.config)
	return p.app, err
}

// report prints an error, with one line for each problem in it.
func (p *process) report(err error) {
	const maxShown = 50
	problems := problem.All(err)
	hinted := map[string]bool{}
	for _, fault := range problems[:min(len(problems), maxShown)] {
		flag := ""
		if fault.Field != "" {
			flag = strings.ReplaceAll(fault.Field, "_", "-") + ": "
		}
		fmt.Fprintf(p.stderr, "daka: %s%s\n", flag, views.English.Problem(fault))
		if hint := views.English.Optional("command_hint." + fault.Key); hint != "" && !hinted[fault.Key] {
			hinted[fault.Key] = true
			fmt.Fprintf(p.stderr, "      %s\n", hint)
		}
	}
	switch {
	case len(problems) > maxShown:
		fmt.Fprintf(p.stderr, "daka: and %d more\n", len(problems)-maxShown)
	case len(problems) == 0 || problem.Is(err, problem.Unavailable):
		fmt.Fprintln(p.stderr, "daka:", err)
	}
}
