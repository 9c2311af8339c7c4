//go:build linux

package main

import (
	"context"
	"time"

	"daka/services/core/access"
)

// precompute times the server's precomputing of the review and the report, and then reads each as its page does.
func (r *run) precompute(ctx context.Context) error {
	campaign, operator := r.campaign, access.Operator()
	for _, page := range []struct {
		name string
		open func() (prepared bool, err error)
	}{
		{"review", func() (bool, error) {
			queue, err := r.app.Review.Queue(ctx, operator, campaign)
			return !queue.Missing(), err
		}},
		{"report", func() (bool, error) {
			report, err := r.app.Reports.Report(ctx, operator, campaign, nil)
			return !report.Missing(), err
		}},
	} {
		err := r.timeAmidCheckins(ctx, "Preparing the "+page.name, func() error {
			return await(ctx, "the "+page.name, func() (bool, error) {
				time.Sleep(time.Second / 2) // polling costs the server time too
				return page.open()
			})
		})
		if err != nil {
			return err
		}
		started := time.Now()
		if _, err := page.open(); err != nil {
			return err
		}
		r.results.add("Reading the prepared "+page.name, "s", time.Since(started).Seconds())
	}
	return nil
}
