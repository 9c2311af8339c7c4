//go:build linux

// Command dakabench loads a real daka server over loopback. docs/developing/performance.md describes the method.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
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
	LateDay  int           `default:"300" help:"The second day whose midnight is measured; 0 for none. Seeding it takes half an hour."`
	Runs     int           `default:"3"`
	Duration time.Duration `default:"8s" help:"How long each load lasts."`
	Postgres string        `placeholder:"URL" help:"A PostgreSQL server on loopback, in which to create databases. Without it, SQLite."`
	Boards   string        `default:"redis" enum:"redis,memory" help:"redis or memory."`
	Only     []string      `enum:"${steps}" help:"Some of ${steps}."`
}

// The loads are sent to a real daka process. The costs are measured inside this process, whose clock can be moved.
var (
	loads = []string{"pages", "rank", "me", "lag", "rebuild", "surveys", "launch", "grant", "bank", "checkins", "quiz"}
	costs = []string{"midnight", "age", "finals", "today", "answers"}
)

func (o options) wants(steps ...string) bool {
	return o.Only == nil || slices.ContainsFunc(steps, func(step string) bool { return slices.Contains(o.Only, step) })
}

func main() {
	var o options
	kong.Parse(&o, kong.Name("dakabench"), kong.Vars{"steps": strings.Join(slices.Concat(loads, costs), ",")})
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
	var results report
	for number := 0; number < o.Runs && o.wants(loads...); number++ {
		seeded, err := seed(ctx, o)
		if err != nil {
			return err
		}
		log.Printf("run %d of %d", number+1, o.Runs)
		r := &run{options: o, results: &results}
		if err := errors.Join(r.measure(ctx, seeded), r.stop()); err != nil {
			return err
		}
	}
	runtime.GOMAXPROCS(runtime.NumCPU())
	for _, cost := range costs {
		measure := map[string]func(context.Context, *report) error{
			"midnight": o.midnights, "age": o.age, "finals": o.finals, "today": o.staffToday, "answers": o.answers,
		}[cost]
		if !o.wants(cost) {
			continue
		}
		if err := measure(ctx, &results); err != nil {
			return fmt.Errorf("%s: %w", cost, err)
		}
	}
	return results.print(os.Stdout, o)
}
