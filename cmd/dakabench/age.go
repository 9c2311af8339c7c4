//go:build linux

package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/ops/demo"
	"daka/services/outcome/results"
	"daka/services/platform/confirm"
)

// A smaller campaign is used where a whole year, or many campaigns, must be seeded.
const (
	smallStudents, smallSchools = 10_000, 50
	youngDay, oldDay            = 30, 356
	finalCampaigns              = 30
)

func (o options) small(days int) options {
	o.Students, o.Schools, o.Days = smallStudents, smallSchools, days
	return o
}

// age measures the costs that grow as a campaign gets older.
func (o options) age(ctx context.Context, figures *report) error {
	for range o.Runs {
		for _, day := range []int{youngDay, oldDay} {
			if err := o.small(day).inLab(ctx, figures, func(l *lab) error { return l.evening(ctx) }); err != nil {
				return err
			}
		}
	}
	return nil
}

// evening checks everyone in, in batches of the size that the refresh job sees at eveningRate.
// After each batch it reads two boards, which aren't cached yet.
func (l *lab) evening(ctx context.Context) error {
	var refresh, plain, district, reads float64
	for ids := range slices.Chunk(l.ids, eveningRate/2) {
		if err := l.checkIn(ctx, ids); err != nil {
			return err
		}
		var city, part shownBoard
		steps := []struct {
			total *float64
			work  func() error
		}{
			{&refresh, func() error { return l.refresh(ctx) }},
			{&district, func() (err error) { part, err = l.board(ctx, "students/overall?district=d0"); return err }},
			{&plain, func() (err error) { city, err = l.board(ctx, "students/overall"); return err }},
		}
		for _, step := range steps {
			spent, err := l.cpu(ctx, step.work)
			if err != nil {
				return err
			}
			*step.total += spent
		}
		reads++
		if part.AsOf != city.AsOf {
			return fmt.Errorf("the district's board is as of %s, and the city's as of %s", part.AsOf, city.AsOf)
		}
	}
	name := fmt.Sprintf("Day %d, %d students: ", l.Days, l.Students)
	l.results.add(name+"the refresh's CPU per check-in", "µs", 1000*refresh/float64(len(l.ids)))
	l.results.add(name+"CPU for a new version of the city's board", "ms", plain/reads)
	l.results.add(name+"CPU for a new version of a district's board", "ms", district/reads)
	l.results.add(name+"Redis", "MB", l.redisMegabytes(ctx))
	return l.verify(ctx)
}

// refresh updates the boards, and lets the reader see the new version.
func (l *lab) refresh(ctx context.Context) error {
	if err := l.app.BoardUpdater.Refresh(ctx); err != nil {
		return err
	}
	return l.app.Rankings.Watch(ctx)
}

// finals measures an idle running campaign: alone, and then beside many of the same size whose results are final.
func (o options) finals(ctx context.Context, figures *report) error {
	return o.small(youngDay).inLab(ctx, figures, func(l *lab) error {
		l.scheduler.Start()
		l.idle(ctx, "One running campaign")
		for number := range finalCampaigns {
			if err := l.addFinal(ctx, fmt.Sprint("final-", number)); err != nil {
				return err
			}
		}
		l.idle(ctx, fmt.Sprintf("The same beside %d final ones", finalCampaigns))
		return l.verify(ctx)
	})
}

func (l *lab) idle(ctx context.Context, name string) {
	const settling = 3 * time.Second
	time.Sleep(settling)
	before := l.redisFigure(ctx, "stats", "total_commands_processed:")
	time.Sleep(l.Duration)
	after := l.redisFigure(ctx, "stats", "total_commands_processed:")
	l.results.add(name+": Redis commands", "a second", (after-before)/l.Duration.Seconds())
	l.results.add(name+": Redis", "MB", l.redisMegabytes(ctx))
}

func (l *lab) addFinal(ctx context.Context, name string) error {
	const days = 3
	today, operator := l.campaign().Today(l.now()), access.Operator()
	err := l.app.Demo.Seed(ctx, name, demo.Size{Students: smallStudents, Schools: smallSchools, Days: days}, nil)
	if err != nil {
		return err
	}
	if err := change(ctx, l.app, name, campaigns.Form{"end": (today - 1).String()}); err != nil {
		return err
	}
	campaign, err := l.app.Catalog.BySlug(ctx, name)
	if err != nil {
		return err
	}
	if err := l.app.Results.Announce(ctx, operator, campaign.ID, today.String()); err != nil {
		return err
	}
	if err := l.app.BoardUpdater.Rebuild(ctx, campaign.ID, nil); err != nil {
		return err
	}
	if campaign, err = l.app.Catalog.BySlug(ctx, name); err != nil {
		return err
	}
	view, err := l.app.Rankings.View(ctx, campaign)
	if err != nil {
		return err
	}
	outlook, err := l.app.Results.Awards(ctx, campaign, view)
	if err != nil {
		return err
	}
	return l.app.Results.Confirm(ctx, operator, campaign.ID, results.Confirmation{Answer: confirm.To(outlook.Digest()), Early: true})
}
