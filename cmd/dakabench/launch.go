//go:build linux

package main

import (
	"context"
	"fmt"
	"time"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/platform/confirm"
	"daka/services/school/onboarding"
)

// launch invites a coordinator for every school, reads the launch page's figures, and copies the campaign.
func (r *run) launch(ctx context.Context) error {
	campaign, operator := r.campaign, access.Operator()
	schools, err := r.app.DB.Schools(ctx, campaign.ID)
	if err != nil {
		return err
	}
	source := onboarding.Source{File: []byte("school,email\n")}
	for _, school := range schools {
		source.File = fmt.Appendf(source.File, "%s,school%d@example.com\n", school.Name, school.ID)
	}
	for _, step := range []struct {
		name string
		work func() error
	}{
		{"Inviting every school", func() error {
			plan, err := r.app.Onboarding.Plan(ctx, operator, campaign.ID, source)
			if err != nil {
				return err
			}
			return r.app.Onboarding.Import(ctx, operator, campaign.ID, source, confirm.To(plan.Digest()))
		}},
		{"The launch page's figures", func() error {
			_, err := r.app.Onboarding.Progress(ctx, operator, campaign, nil)
			return err
		}},
		{"Copying the campaign", func() error {
			plan, err := r.app.Rollover.Plan(ctx, operator, campaign, campaigns.SuccessorForm(campaign, time.Now()), false)
			if err != nil {
				return err
			}
			return r.app.Rollover.Copy(ctx, operator, plan, confirm.Anything(), nil)
		}},
	} {
		if err := r.timeAmidCheckins(ctx, step.name, step.work); err != nil {
			return err
		}
	}
	return await(ctx, "the copy's boards", func() (bool, error) { // or they would be built during the next load
		state, err := r.app.DB.BoardState(ctx, r.campaign.ID+1)
		return state.Sequence > 0, err
	})
}
