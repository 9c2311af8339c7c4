package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"daka/services"
	"daka/services/ops/backup"
)

type backupCommand struct {
	File string `arg:"" help:"The file to write. An earlier backup there is replaced."`
}

func (c backupCommand) Run(p *process) error {
	summary, err := services.Backup(p.ctx, p.config, c.File)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(p.stdout, "Wrote %d rows to %s.\n"+
		"The file holds the installation's secret and children's personal data. Whoever reads it can sign in as anyone.\n",
		summary.Rows, c.File)
	return err
}

type restoreCommand struct {
	File   string   `arg:"" help:"A backup, scheduled or written by daka backup."`
	Notes  []string `placeholder:"PATH" sep:"none" help:"One more file or folder with notes of what was taken away after the backup."`
	Except []string `placeholder:"NOTE" help:"Notes not to apply, such as that of a deletion made by mistake."`
}

func (c restoreCommand) Run(p *process) error {
	report, err := services.Restore(p.ctx, p.config, c.File, backup.RestoreOptions{Notes: c.Notes, Except: c.Except})
	if err != nil && !errors.Is(err, services.ErrRestoreUnfinished) {
		return err
	}
	_, printErr := io.WriteString(p.stdout, describeRestore(report))
	return errors.Join(err, printErr)
}

const actsToRedo = `  delete the children, students and campaigns' personal data that were deleted or purged
  withdraw the public names that guardians withdrew
  replace the codes and join links that were replaced, sign those children out, and unlink their readers
  remove the staff and roles that were removed, and reset the accounts whose password, second factor or link changed
  revoke the partners' keys, and remove the webhook endpoints, that were revoked or removed
`

func describeRestore(report backup.Report) string {
	var text strings.Builder
	say := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	taken := report.TakenAt.Format(time.RFC3339)
	say("Restored %d rows, as they were at %s. A server rebuilds the boards when it starts.", report.Rows, taken)
	say("All staff are signed out.")
	for _, reason := range report.Skipped {
		say("Passed over: %s", reason)
	}
	if len(report.Found) == 0 {
		say("Found no notes of what was taken away after the backup. Looked in:\n  %s", strings.Join(report.Searched, "\n  "))
		say("If they are elsewhere, restore again with --notes PATH. Otherwise redo these, for the time since %s:", taken)
		return text.String() + actsToRedo
	}
	for _, file := range report.Found {
		say("Read the notes in %s, last written at %s.", file.Path, file.Written.UTC().Format(time.RFC3339))
		if file.Unreadable > 0 {
			say("  Lines that are cut off, damaged or another installation's: %d. Redo their acts unless another file has them.", file.Unreadable)
		}
	}
	if len(report.Repeated) == 0 {
		say("Notes from after the backup: %d. There was nothing to apply.", report.Later)
	} else {
		say("Notes from after the backup: %d. Applied again:", report.Later)
	}
	for _, act := range report.Repeated {
		say("  %s", strings.TrimSpace(fmt.Sprintf("%s: %d. %s", act.Label, act.Count, act.Advice)))
		for _, subject := range act.Subjects {
			say("    %s", subject)
		}
	}
	if report.Unknown > 0 {
		say("Notes that only a newer daka can apply: %d. Restore with that one, or redo their acts.", report.Unknown)
	}
	if report.BeforeNoting {
		say("The backup is from a version that made no notes. Redo these, for the time from %s until the upgrade:", taken)
		text.WriteString(actsToRedo)
	}
	say("If those files are copies, redo what was taken away after they were made.")
	say("Everything else since the backup is lost, such as check-ins, imports, rulings and settings.")
	return text.String()
}
