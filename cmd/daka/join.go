package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/gofrs/flock"

	"daka/services"
)

// joinServers refuses a server that would keep boards of its own beside another's. The context that
// it returns ends with the process, or when such a server has got in first after a restart of the database.
func joinServers(p *process, app *services.App) (serving context.Context, leave func() error, err error) {
	if p.config.DatabaseURL == "" {
		folder := flock.New(filepath.Join(p.config.DataDir, services.ServeLockFile))
		if alone, err := folder.TryLock(); !alone {
			return nil, nil, errors.Join(fmt.Errorf("another server is using %s; several need PostgreSQL and Redis", p.config.DataDir), err)
		}
		return p.ctx, folder.Close, nil
	}
	membership, err := app.DB.Join(p.ctx, p.config.RedisURL != "")
	if err != nil {
		return nil, nil, err
	}
	serving, stopServing := context.WithCancel(p.ctx)
	// The requests that finish after a signal still need silent connections to be cut.
	keeping, stopKeeping := context.WithCancel(context.WithoutCancel(p.ctx))
	kept := make(chan error, 1)
	go func() {
		defer stopServing()
		kept <- membership.Keep(keeping)
	}()
	return serving, func() error {
		stopKeeping()
		defer membership.Leave()
		return <-kept
	}, nil
}
