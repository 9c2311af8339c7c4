//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	slug        = "bench"
	maxSignedIn = 200_000 // students who sign in, whatever the campaign's size
)

// installation is a data folder, with a database on the PostgreSQL server if there is one.
type installation struct {
	options
	name string
}

func (i installation) dir() string { return filepath.Join(i.Folder, i.name) }

func (i installation) databaseURL() string {
	address, err := url.Parse(i.Postgres)
	if i.Postgres == "" || err != nil {
		return i.Postgres
	}
	address.Path = i.name
	return address.String()
}

func (i installation) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, i.Daka, append(args, "--data", i.dir(), "--db", i.databaseURL())...)
	command.Stderr = os.Stderr
	return command
}

// replace makes the installation a copy of original, or empties it if original has no name.
func (i installation) replace(ctx context.Context, original installation) error {
	if err := os.RemoveAll(i.dir()); err != nil {
		return err
	}
	template := "template0"
	if original.name != "" {
		template = original.name
		if err := os.CopyFS(i.dir(), os.DirFS(original.dir())); err != nil {
			return err
		}
	}
	if i.Postgres == "" {
		return nil
	}
	conn, err := pgx.Connect(ctx, i.Postgres)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	var durable bool
	err = conn.QueryRow(ctx, `SELECT current_setting('fsync') = 'on' AND current_setting('synchronous_commit') <> 'off'`).Scan(&durable)
	if err != nil {
		return fmt.Errorf("reading PostgreSQL's settings: %w", err)
	}
	if !durable {
		return errors.New("PostgreSQL must write durably")
	}
	if _, err := conn.Exec(ctx, `DROP DATABASE IF EXISTS `+i.name); err != nil {
		return err
	}
	_, err = conn.Exec(ctx, `CREATE DATABASE `+i.name+` TEMPLATE `+template+` STRATEGY FILE_COPY`)
	return err
}

// campaign is seeded once, and each run works on a copy.
type campaign struct {
	installation
	codes []string // of students chosen at random
}

func seed(ctx context.Context, o options) (campaign, error) {
	today := time.Now().In(time.FixedZone("Shanghai", 8*60*60)).Format("20060102")
	c := campaign{installation: installation{options: o, name: fmt.Sprintf("dakabench_%d_%d_%d_%s", o.Students, o.Schools, o.Days, today)}}
	if o.Postgres != "" {
		c.name += "_postgres"
	}
	// The PostgreSQL server may have changed since the marker was written, so an export checks that the campaign is really there.
	marker := filepath.Join(c.dir(), "seeded")
	if _, err := os.Stat(marker); err == nil && c.readCodes(ctx) == nil {
		return c, nil
	}
	log.Printf("seeding %s", c.dir())
	if err := c.replace(ctx, installation{}); err != nil {
		return c, err
	}
	size := []string{"--students", fmt.Sprint(o.Students), "--schools", fmt.Sprint(o.Schools), "--days", fmt.Sprint(o.Days)}
	if err := c.command(ctx, slices.Concat([]string{"seed", "--campaign", slug}, size)...).Run(); err != nil {
		return c, err
	}
	if err := c.analyse(ctx); err != nil {
		return c, err
	}
	if err := os.WriteFile(marker, nil, 0o600); err != nil {
		return c, err
	}
	err := c.readCodes(ctx)
	return c, err
}

// analyse runs the VACUUM ANALYZE that autovacuum would have run during a real campaign's past days.
func (c *campaign) analyse(ctx context.Context) error {
	if c.Postgres == "" {
		return nil
	}
	conn, err := pgx.Connect(ctx, c.databaseURL())
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, `VACUUM ANALYZE`)
	return errors.Join(err, conn.Close(ctx))
}

func (c *campaign) readCodes(ctx context.Context) error {
	roster, err := c.command(ctx, "export", "roster").Output()
	if err != nil {
		return err
	}
	rows, err := csv.NewReader(bytes.NewReader(roster)).ReadAll()
	if err != nil {
		return err
	}
	rows = rows[1:]
	for _, index := range rand.New(rand.NewPCG(1, 1)).Perm(len(rows))[:min(len(rows), maxSignedIn)] {
		c.codes = append(c.codes, rows[index][4])
	}
	return nil
}
