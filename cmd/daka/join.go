package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/gofrs/flock"

	"daka/services"
)

// joinServers registers this server, and refuses if it and another server would each keep their own boards. The context that
// it returns ends with the process, or when such a server registers first after a restart of the database.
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
	// Keep outlives the signal, because it also cuts silent database connections, which the last requests may be waiting on.
	keeping, stopKeeping := context.WithCancel(context.WithoutCancel(p.ctx))
	kept := make(chan error, 1)
	go func() {
		defer stopServing()
		kept <- membership.KeepAlive(keeping)
	}()
	return serving, func() error {
		stopKeeping()
		defer membership.Leave()
		return <-kept
	}, nil
}
