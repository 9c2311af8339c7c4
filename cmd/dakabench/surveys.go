//go:build linux

package main

import (
	"context"
	"time"

	"daka/services/core/access"
)

// surveys has the server prepare the review and the report, and then reads each as its page does.
func (r *run) surveys(ctx context.Context) error {
	campaign, operator := r.campaign, access.Operator()
	for _, survey := range []struct {
		name string
		open func() (prepared bool, err error)
	}{
		{"review", func() (bool, error) {
			docket, err := r.app.Review.Queue(ctx, operator, campaign)
			return !docket.Missing(), err
		}},
		{"report", func() (bool, error) {
			report, err := r.app.Reports.Report(ctx, operator, campaign, nil)
			return !report.Missing(), err
		}},
	} {
		err := r.timeAmidCheckins(ctx, "Preparing the "+survey.name, func() error {
			return await(ctx, "the "+survey.name, func() (bool, error) {
				time.Sleep(time.Second / 2) // asking has its cost
				return survey.open()
			})
		})
		if err != nil {
			return err
		}
		started := time.Now()
		if _, err := survey.open(); err != nil {
			return err
		}
		r.results.add("Reading the prepared "+survey.name, "s", time.Since(started).Seconds())
	}
	return nil
}
