//go:build linux

package main

import (
	"fmt"
	"io"
	"log"
	"runtime"
	"slices"
	"strings"
)

// report holds each run's value of each measurement.
type report struct{ lines []*line }

type line struct {
	name, unit     string
	values, ratios []float64
}

func (r *report) add(name, unit string, value float64) *line {
	log.Printf("%s: %s %s", name, rounded(value), unit)
	index := slices.IndexFunc(r.lines, func(l *line) bool { return l.name == name })
	if index < 0 {
		index = len(r.lines)
		r.lines = append(r.lines, &line{name: name, unit: unit})
	}
	r.lines[index].values = append(r.lines[index].values, value)
	return r.lines[index]
}

func (r *report) addRate(name string, rate, nginx float64) {
	l := r.add(name, "requests/s", rate)
	l.ratios = append(l.ratios, rate/nginx)
}

func (r *report) print(out io.Writer, o options) error {
	ledger := "SQLite"
	if o.Postgres != "" {
		ledger = "PostgreSQL"
	}
	var table strings.Builder
	fmt.Fprintf(&table, "%d students, %d schools, %d days; ledger in %s, boards in %s; %d cores; runs: %d\n\n",
		o.Students, o.Schools, o.Days, ledger, o.Boards, runtime.NumCPU(), o.Runs)
	table.WriteString("| Work | Median | Range | Ratio to nginx |\n|---|---|---|---|\n")
	for _, l := range r.lines {
		ratio := ""
		if l.ratios != nil {
			ratio = fmt.Sprintf("%.3f", median(l.ratios))
		}
		fmt.Fprintf(&table, "| %s | %s %s | %s to %s | %s |\n",
			l.name, rounded(median(l.values)), l.unit, rounded(slices.Min(l.values)), rounded(slices.Max(l.values)), ratio)
	}
	_, err := io.WriteString(out, table.String())
	return err
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func rounded(value float64) string {
	if value >= 1000 {
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.3g", value)
}
