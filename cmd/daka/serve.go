package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"golang.org/x/net/netutil"
	"golang.org/x/sync/errgroup"

	"daka/handlers"
	"daka/handlers/web"
	"daka/jobs"
	"daka/services"
	"daka/services/ops/backup"
	"daka/services/partner/wechat"
	"daka/services/staff/accounts"
	"daka/services/staff/mailer"
	"daka/services/storage/store"
	"daka/views"
)

const shutdownGrace = 25 * time.Second

type serveCommand struct {
	Addr            string         `default:"127.0.0.1:8080" env:"DAKA_ADDR" help:"The address to listen on."`
	BaseURL         string         `name:"base-url" env:"DAKA_BASE_URL" placeholder:"URL" help:"The public address, for links, slips and mail. With https, cookies are sent over it only."`
	TrustedProxies  []string       `env:"DAKA_TRUSTED_PROXIES" placeholder:"CIDR" help:"The proxies whose X-Forwarded-For is believed, or none (default: the local one, when listening on loopback)."`
	WebhookNetworks []netip.Prefix `env:"DAKA_WEBHOOK_NETWORKS" placeholder:"CIDR" help:"Private networks that webhooks may call."`
	MetricsAddr     string         `env:"DAKA_METRICS_ADDR" placeholder:"ADDR" help:"A private address on which to serve Prometheus metrics."`
	LogFormat       string         `default:"text" enum:"text,json" env:"DAKA_LOG_FORMAT" help:"text or json."`
	LogRequests     bool           `env:"DAKA_LOG_REQUESTS" help:"Log every request, and not only the failed and the slow."`
	Backups         backup.Plan    `env:"DAKA_BACKUPS" placeholder:"DIR[,every=24h][,keep=7]" help:"Where to keep backups, or off. On SQLite the default is daily, in backups under --data."`
	SMTP            string         `name:"smtp" env:"DAKA_SMTP" placeholder:"URL" help:"The mail server for invitations and resets: smtp://USER:PASSWORD@HOST:587 or smtps://…"`
	MailFrom        string         `env:"DAKA_MAIL_FROM" placeholder:"ADDRESS" help:"The sender of those mails."`
	WeChatStandIn   string         `name:"wechat-stand-in" env:"DAKA_WECHAT_STAND_IN" hidden:"" help:"For tests: a loopback address that is called instead of WeChat."`
	Demo            bool           `env:"DAKA_DEMO" help:"Add an invented campaign that is running today."`
}

// siteConfig checks the flags that configure the HTTP handlers.
func (c serveCommand) siteConfig(stderr io.Writer) (handlers.Config, error) {
	baseURL, err := parseBaseURL(c.BaseURL)
	if err != nil {
		return handlers.Config{}, err
	}
	proxies, err := parseProxies(c.TrustedProxies)
	if err != nil {
		return handlers.Config{}, err
	}
	return handlers.Config{BaseURL: baseURL, TrustedProxies: proxies, Log: newLogger(stderr, c.LogFormat), LogRequests: c.LogRequests}, nil
}

// mailConfig checks the mail flags. Without --smtp, it returns the zero value.
func (c serveCommand) mailConfig(baseURL string) (mailer.Config, error) {
	if (c.SMTP == "") != (c.MailFrom == "") {
		return mailer.Config{}, errors.New("--smtp and --mail-from need each other")
	}
	if c.SMTP == "" {
		return mailer.Config{}, nil
	}
	server, err := mailer.NewServer(c.SMTP, c.MailFrom)
	if err != nil {
		return mailer.Config{}, err
	}
	return mailer.Config{Server: server, Origin: baseURL, Render: views.Mail}, nil
}

// weChatConfig allows a stand-in only on loopback, since it is sent the service account's secret.
func (c serveCommand) weChatConfig(baseURL string) (wechat.Config, error) {
	if c.WeChatStandIn == "" {
		return wechat.Config{Live: true, Origin: baseURL}, nil
	}
	address, err := netip.ParseAddrPort(strings.TrimPrefix(c.WeChatStandIn, "http://"))
	if err != nil || !address.Addr().IsLoopback() {
		return wechat.Config{}, errors.New("--wechat-stand-in must be a loopback address, such as http://127.0.0.1:9000")
	}
	return wechat.Config{StandIn: "http://" + address.String(), Origin: baseURL}, nil
}

// Run opens the installation only after it has checked the flags, so that a bad flag creates nothing.
func (c serveCommand) Run(p *process) error {
	config, err := c.siteConfig(p.stderr)
	if err != nil {
		return err
	}
	if p.config.Mail, err = c.mailConfig(config.BaseURL); err != nil {
		return err
	}
	if p.config.WeChat, err = c.weChatConfig(config.BaseURL); err != nil {
		return err
	}
	p.config.Backups = &c.Backups
	p.config.WebhookNetworks = c.WebhookNetworks
	p.config.BulletinTexts = views.StoryTexts
	slog.SetDefault(config.Log)
	app, err := p.open()
	if err != nil {
		return err
	}
	return c.runServer(p, app, config)
}

// runServer serves the site and runs the jobs until the process is told to stop.
func (c serveCommand) runServer(p *process, app *services.App, config handlers.Config) (err error) {
	serving, leave, err := joinServers(p, app)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, leave()) }()
	listener, err := new(net.ListenConfig).Listen(p.ctx, "tcp", c.Addr)
	if err != nil {
		return err
	}
	defer listener.Close()
	config.LocalProxy = len(c.TrustedProxies) == 0 && listener.Addr().(*net.TCPAddr).IP.IsLoopback()
	address := cmp.Or(config.BaseURL, localURL(listener))
	greeting, err := c.prepare(p.ctx, app, address)
	if err != nil {
		return err
	}
	c.warnAboutAddress(config.Log, address)
	if c.SMTP != "" && config.BaseURL != "" {
		greeting += fmt.Sprintf("Mail goes out from %s, with links to %s\n", c.MailFrom, address)
	}
	if err := app.Backups.PrepareFolder(p.ctx); err != nil {
		return err
	}
	if app.Backups.FolderReady() {
		greeting += fmt.Sprintf("Backups go to %s, which keeps the latest %d\n", app.Backups.Plan.Dir, app.Backups.Plan.Keep)
	}
	scheduler, err := jobs.New(app)
	if err != nil {
		return err
	}
	site, err := handlers.New(app, scheduler, config)
	if err != nil {
		return err
	}
	servers := map[net.Listener]http.Handler{listener: site}
	if c.MetricsAddr != "" {
		private, err := new(net.ListenConfig).Listen(p.ctx, "tcp", c.MetricsAddr)
		if err != nil {
			return fmt.Errorf("--metrics-addr: %w", err)
		}
		defer private.Close()
		servers[private] = app.Metrics.Handler()
		greeting += fmt.Sprintf("Metrics are at %s/metrics\n", localURL(private))
	}
	defer runtime.KeepAlive(tuneGC())
	scheduler.Start()
	defer func() { err = errors.Join(err, scheduler.Stop()) }()
	fmt.Fprint(p.stdout, greeting)
	group, ctx := errgroup.WithContext(serving)
	for listener, handler := range servers {
		group.Go(func() error { return serve(ctx, listener, handler) })
	}
	return group.Wait()
}

// tuneGC runs the garbage collector after 48 MB plus half of the live heap. Go's default would collect too often for
// requests, which keep little, and would double a rebuild's memory. The ballast is never touched, so it takes no real memory.
// GOGC=300 was no faster, and took 140 MB more.
func tuneGC() (ballast []byte) {
	if os.Getenv("GOGC") != "" {
		return nil
	}
	debug.SetGCPercent(50)
	return make([]byte, 96<<20)
}

func localURL(listener net.Listener) string {
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String()
}

// prepare stores the site's address, adds the demo if asked, and returns the greeting to print, with a set-up link on a first run.
func (c serveCommand) prepare(ctx context.Context, app *services.App, address string) (string, error) {
	if err := app.DB.Write(ctx, func(tx *store.Tx) error { return tx.SetBaseURL(ctx, address) }); err != nil {
		return "", fmt.Errorf("storing the site's address: %w", err)
	}
	greeting := fmt.Sprintf("Daka is at %s (ledger in %s, boards in %s)\n", address, app.DB.Name(), app.Boards.Name())
	if c.Demo {
		code, err := app.Demo.Demo(ctx)
		if err != nil {
			return "", err
		}
		greeting += fmt.Sprintf("Sign in as an invented student with the code %s\n", code.Printed())
	}
	token, err := app.Accounts.SetupToken(ctx)
	if err != nil {
		return "", fmt.Errorf("making the set-up link: %w", err)
	}
	if token != "" {
		greeting += fmt.Sprintf("Set up the first administrator at %s\n", accounts.LinkAt(address, token))
	}
	return greeting, nil
}

// maxConnections bounds the memory that slow clients can hold. Further connections wait in the kernel's queue.
const maxConnections = 16_384

// serve answers until ctx ends, and then lets the requests in flight finish.
func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       20 * time.Second,
		WriteTimeout:      30 * time.Second,
		IdleTimeout:       60 * time.Second,
		MaxHeaderBytes:    16 << 10,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(web.Gather(server, netutil.LimitListener(listener, maxConnections))) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
		defer cancel()
		if err := server.Shutdown(ctx); err != nil {
			// Closing cancels the requests, and so frees the connections that they wait on.
			return errors.Join(fmt.Errorf("some requests were cut off: %w", err), server.Close())
		}
		return nil
	}
}
