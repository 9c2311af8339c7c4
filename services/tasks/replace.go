package tasks

import (
	"context"
	"fmt"
	"slices"

	"daka/services/campaigns"
	"daka/services/scoring"
	"daka/services/store"
)

// replacement is some tasks that take the places of the stored ones.
type replacement struct {
	tasks   []store.Task // by day
	agreed  bool
	staffID int64
	did     store.AuditEntry
	guard   func(*store.Tx) error // may be nil
}

// revision is one day's tasks, before and after.
type revision struct {
	day           scoring.Day
	before, after []store.Task
	corrected     bool
}

// revise gives each new task the grade, the picture and the ids of the one that it replaces.
func (s *Service) revise(ctx context.Context, q store.Queries, campaign *store.Campaign, tasks []store.Task) (days []revision, err error) {
	for i := range tasks {
		task := &tasks[i]
		if len(days) == 0 || days[len(days)-1].day != task.Day {
			stored, err := storedOn(ctx, q, campaign, task.Day)
			if err != nil {
				return nil, err
			}
			days = append(days, revision{day: task.Day, before: stored, after: slices.Clone(stored)})
		}
		r := &days[len(days)-1]
		was, _ := ownOf(r.before, campaign, task.Day, campaign.Divisions.Of(task.Grade))
		task.Grade, task.Picture = was.Grade, was.Picture
		if inherit(was.Questions, task.Questions) && task.Day <= campaign.Today(s.Now()) {
			r.corrected = true
		}
		r.after = append(slices.DeleteFunc(r.after, func(other store.Task) bool { return other.Grade == task.Grade }), *task)
	}
	return days, nil
}

func (s *Service) effectOf(ctx context.Context, campaign *store.Campaign, tasks []store.Task) (effect Effect, err error) {
	days, err := s.revise(ctx, s.DB.Queries, campaign, tasks)
	for _, r := range days {
		if r.corrected && err == nil {
			err = s.eachLedger(ctx, campaign.ID, r.day, func(day []store.Entry) { effect.add(r.before, r.after, day) })
		}
	}
	return effect, err
}

// replace stores the tasks in one transaction, and then marks the attempts of the corrected days again.
func (s *Service) replace(ctx context.Context, campaign *store.Campaign, r replacement) error {
	effect, err := s.effectOf(ctx, campaign, r.tasks)
	switch {
	case err != nil:
		return err
	case effect.Attempts > 0 && campaign.Final():
		return campaigns.RefuseIfFinal(campaign)
	case effect != Effect{} && !r.agreed:
		return &Unconfirmed{effect}
	case effect.Attempts > 0:
		r.did.Detail += fmt.Sprintf(" ↻ %d", effect.Attempts)
	}
	var asked []store.Remarking
	err = s.write(ctx, r.did, func(tx *store.Tx, locked *store.Campaign) error {
		days, err := s.revise(ctx, tx.Queries, campaign, r.tasks)
		if err == nil && r.guard != nil {
			err = r.guard(tx)
		}
		for i := 0; i < len(r.tasks) && err == nil; i++ {
			err = tx.SaveTask(ctx, campaign.ID, r.tasks[i])
		}
		for _, revised := range days {
			if revised.corrected && err == nil && !locked.Final() {
				dueAt := s.Now().Add(stragglers).UnixMilli()
				asked = append(asked, store.Remarking{CampaignID: campaign.ID, Day: revised.day, StaffID: r.staffID, DueAt: dueAt})
				err = tx.AskRemarking(ctx, asked[len(asked)-1])
			}
		}
		return err
	})
	for i := 0; i < len(asked) && err == nil && effect.Attempts > 0; i++ {
		err = s.remark(context.WithoutCancel(ctx), asked[i])
	}
	return err
}
