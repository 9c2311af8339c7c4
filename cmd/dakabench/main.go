//go:build linux

// Command dakabench loads a real daka server over loopback. docs/performance.md describes the method.
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"
	_ "time/tzdata"

	"github.com/alecthomas/kong"
)

type options struct {
	Daka     string        `default:"./daka" type:"existingfile" help:"The program to measure."`
	Folder   string        `default:"tmp/bench" type:"path" help:"Where the seeded campaign is kept for the rest of its day."`
	Students int           `default:"200000"`
	Schools  int           `default:"1000"`
	Days     int           `default:"30"`
	Runs     int           `default:"3"`
	Duration time.Duration `default:"8s" help:"How long each load lasts."`
	Postgres string        `placeholder:"URL" help:"A PostgreSQL server on loopback, in which to create databases. Without it, SQLite."`
	Boards   string        `default:"redis" enum:"redis,memory" help:"redis or memory."`
	Only     []string      `enum:"pages,rank,me,lag,rebuild,checkins" help:"Some of pages, rank, me, lag, rebuild and checkins."`
}

func main() {
	var o options
	kong.Parse(&o, kong.Name("dakabench"))
	log.SetFlags(log.Ltime)
	runtime.GOMAXPROCS(1) // idle threads would spin on the cores that are being measured
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := o.measure(ctx)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func (o options) measure(ctx context.Context) error {
	seeded, err := seed(ctx, o)
	if err != nil {
		return err
	}
	var results report
	for number := range o.Runs {
		log.Printf("run %d of %d", number+1, o.Runs)
		r := &run{options: o, results: &results}
		if err := errors.Join(r.measure(ctx, seeded), r.stop()); err != nil {
			return err
		}
	}
	return results.print(os.Stdout, o)
}
