//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
)

// midnights measures one midnight per run with live boards, and then one per run with boards that are published daily.
func (o options) midnights(ctx context.Context, results *report) error {
	for _, o.Days = range []int{o.Days, o.LateDay} {
		if o.Days == 0 {
			continue
		}
		err := o.inLab(ctx, results, func(l *lab) error {
			l.scheduler.Start()
			for _, mode := range []model.PublishingMode{model.PublishLive, model.PublishDaily} {
				if err := change(ctx, l.app, slug, campaigns.Form{"publishing": string(mode)}); err != nil {
					return err
				}
				for range o.Runs {
					if err := l.midnight(ctx, fmt.Sprintf("Midnight after day %d, %s", o.Days, mode)); err != nil {
						return err
					}
				}
			}
			return l.verify(ctx)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// midnight checks nine in ten students in, and then moves the clock to a second before the next day.
func (l *lab) midnight(ctx context.Context, name string) error {
	campaign := l.campaign()
	for ids := range slices.Chunk(l.ids[:len(l.ids)*9/10], peakRate) {
		if err := l.checkIn(ctx, ids); err != nil {
			return err
		}
	}
	slices.Reverse(l.ids) // so that others miss the next day
	if err := l.awaitCurrent(ctx); err != nil {
		return err
	}
	before, err := l.app.DB.BoardState(ctx, campaign.ID)
	if err != nil {
		return err
	}
	midnight := (campaign.Today(l.now()) + 1).Start(campaign.Zone)
	l.ahead.Add(int64(midnight.Sub(l.now()) - time.Second))
	err = await(ctx, "the new day", func() (bool, error) {
		board, err := l.board(ctx, "students/overall")
		return board.AsOf >= midnight.Format(time.RFC3339), err
	})
	if err != nil {
		return err
	}
	l.results.add(name+": until the new day shows", "s", l.now().Sub(midnight).Seconds())
	if err := l.awaitCurrent(ctx); err != nil {
		return err
	}
	l.results.add(name+": until check-ins are taken in again", "s", l.now().Sub(midnight).Seconds())
	after, err := l.app.DB.BoardState(ctx, campaign.ID)
	if err != nil {
		return err
	}
	if after.Snapshots != before.Snapshots {
		return errors.New("midnight took a pass over the ledger")
	}
	return nil
}

func (l *lab) awaitCurrent(ctx context.Context) error {
	return await(ctx, "the boards to be current", func() (bool, error) {
		statuses, err := l.app.BoardUpdater.Statuses(ctx, access.Operator())
		return !slices.ContainsFunc(statuses, func(s rankings.Status) bool { return s.Condition != "current" || s.Waiting > 0 }), err
	})
}
