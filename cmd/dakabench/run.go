//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"github.com/redis/go-redis/v9"

	"daka/services"
	"daka/services/domain/model"
)

const megabyte = 1e6

// run is one round of every measurement, on a fresh copy of the campaign and fresh servers.
type run struct {
	options
	results *report

	copy                 installation
	app                  *services.App // to see what the server has stored
	redis                *redis.Client // nil if the boards are in the server's memory
	server               *exec.Cmd
	site, metrics, nginx string
	closers              []func() error
	campaign             *model.Campaign

	cookies   []string
	fresh     []string // the cookies of the students who haven't checked in yet
	confirmed int
}

func (r *run) measure(ctx context.Context, seeded campaign) (err error) {
	if err := r.startServers(ctx, seeded); err != nil {
		return err
	}
	if r.cookies, err = r.signIn(ctx, seeded.codes); err != nil {
		return err
	}
	r.fresh = r.cookies
	for _, step := range []struct {
		name    string
		measure func(context.Context) error
	}{
		{"pages", r.pages}, {"rank", r.ownRank}, {"me", r.ownPage}, {"lag", r.lag}, {"rebuild", r.rebuild},
		{"surveys", r.precompute}, {"launch", r.launch}, {"grant", r.grant}, {"bank", r.importBank},
		{"checkins", r.checkins}, {"quiz", r.quiz},
	} {
		if !r.wants(step.name) {
			continue
		}
		if err := step.measure(ctx); err != nil {
			return fmt.Errorf("%s: %w", step.name, err)
		}
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", r.server.Process.Pid))
	if err != nil {
		return err
	}
	r.results.add("The server's peak memory", "MB", figure(string(status), "VmHWM:")*1024/megabyte)
	if r.Only != nil {
		return nil
	}
	return r.copy.command(ctx, "verify", "--redis", r.redisURL()).Run()
}

func (r *run) redisURL() string {
	if r.redis == nil {
		return ""
	}
	return "redis://" + r.redis.Options().Addr
}

func (r *run) startStores(ctx context.Context, seeded campaign) error {
	r.copy = installation{options: r.options, name: "dakabench_run"}
	if err := r.copy.replace(ctx, seeded.installation); err != nil {
		return err
	}
	r.closers = append(r.closers, func() error { return os.RemoveAll(r.copy.dir()) })
	syscall.Sync() // or the first check-ins would wait for the copy to reach the disk
	if r.Boards == "redis" {
		r.redis = redis.NewClient(&redis.Options{Addr: freeAddress()})
		host, port, _ := net.SplitHostPort(r.redis.Options().Addr)
		server := exec.Command("redis-server", "--bind", host, "--port", port, "--save", "")
		if err := r.start(ctx, r.redis.Options().Addr, server); err != nil {
			return err
		}
		r.closers = append(r.closers, r.redis.Close)
	}
	return nil
}

func (r *run) startServers(ctx context.Context, seeded campaign) (err error) {
	if err := r.startStores(ctx, seeded); err != nil {
		return err
	}
	config := services.Config{DataDir: r.copy.dir(), DatabaseURL: r.copy.databaseURL(), Now: time.Now}
	if r.app, err = services.Open(ctx, config); err != nil {
		return err
	}
	r.closers = append(r.closers, r.app.Close)
	r.campaign = r.app.Catalog.All()[0]
	if err := addFeatures(ctx, r.app); err != nil {
		return err
	}
	site, metrics := freeAddress(), freeAddress()
	r.site, r.metrics = "http://"+site, "http://"+metrics+"/metrics"
	r.server = r.copy.command(context.WithoutCancel(ctx),
		"serve", "--backups", "off", "--addr", site, "--metrics-addr", metrics, "--redis", r.redisURL())
	if err := r.start(ctx, site, r.server); err != nil {
		return err
	}
	if err := r.awaitGenerationAfter(ctx, 0); err != nil {
		return err
	}
	page, err := get(ctx, r.site+boardPath, "")
	if err != nil {
		return err
	}
	r.nginx, err = r.startNginx(ctx, page.sent)
	return err
}

func (r *run) awaitGenerationAfter(ctx context.Context, generation int64) error {
	return await(ctx, "a rebuild", func() (bool, error) {
		state, err := r.app.DB.BoardState(ctx, r.campaign.ID)
		return state.Generation > generation && state.Sequence > 0, err
	})
}

// settle waits until the public board shows every confirmed check-in.
func (r *run) settle(ctx context.Context) error {
	return await(ctx, "the board to show every confirmed check-in", func() (bool, error) {
		shown, err := r.checkedInToday(ctx)
		if err != nil {
			return false, err
		}
		backlog, err := r.app.DB.Backlog(ctx, r.campaign.ID)
		return shown >= r.confirmed && backlog.Count == 0, err
	})
}

func (r *run) stop() (err error) {
	transport.CloseIdleConnections()
	for _, closer := range slices.Backward(r.closers) {
		err = errors.Join(err, closer())
	}
	return err
}
