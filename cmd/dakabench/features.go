//go:build linux

package main

import (
	"context"
	"fmt"
	"maps"
	"time"

	"daka/services"
	"daka/services/activity/tasks"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/platform/confirm"
	"daka/services/storage/store"
)

const districts = 10

func change(ctx context.Context, app *services.App, slug string, settings campaigns.Form) error {
	campaign, err := app.Catalog.BySlug(ctx, slug)
	if err != nil {
		return err
	}
	form := campaigns.FormOf(campaign)
	maps.Copy(form, settings)
	return app.Campaigns.Update(ctx, access.Operator(), campaign.ID, form, confirm.Anything())
}

// addGroups gives a seeded campaign districts, divisions and public class boards.
func addGroups(ctx context.Context, app *services.App) error {
	campaign, err := app.Catalog.BySlug(ctx, slug)
	if err != nil {
		return err
	}
	err = app.Catalog.Write(ctx, func(tx *store.Tx) error {
		schools, err := tx.Schools(ctx, campaign.ID)
		if err != nil {
			return err
		}
		for i, school := range schools {
			school.District = fmt.Sprint("d", i%districts)
			if err := tx.SaveSchool(ctx, school); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("adding districts: %w", err)
	}
	return change(ctx, app, slug, campaigns.Form{"divisions": "lower=1-3,upper=4-6", "class_boards": "public"})
}

// addFeatures calls addGroups, and adds the reading log, make-ups and a pool of questions for today. Badges and goals are on already.
func addFeatures(ctx context.Context, app *services.App) error {
	const pool, drawn = 20, 5
	if err := addGroups(ctx, app); err != nil {
		return err
	}
	if err := change(ctx, app, slug, campaigns.Form{"reading_cap": "120", "make_ups": "3"}); err != nil {
		return err
	}
	campaign := app.Catalog.All()[0]
	file := []byte("date,text,question,A,B,C,answer,draw\n")
	for number := range pool {
		file = fmt.Appendf(file, "%s,An invented task,Question %d,one,two,three,B,%d\n", campaign.Today(time.Now()), number, drawn)
	}
	_, err := app.Tasks.ImportFile(ctx, access.Operator(), campaign, tasks.File{Content: file})
	return err
}
