package tasks

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"strings"

	"daka/services/access"
	"daka/services/input"
	"daka/services/picture"
	"daka/services/problem"
	"daka/services/scoring"
	"daka/services/stale"
	"daka/services/store"
)

// Slot is the place of one task: a date and the name of a division, which is empty for everyone else.
type Slot struct {
	Date, Division string
}

// Calendar returns the tasks of every day of the window. Everyone's comes first, and then each division's, even if they are empty.
func (s *Service) Calendar(ctx context.Context, actor access.Actor, campaign *store.Campaign) ([][]store.Task, error) {
	if err := actor.RequireOffice(store.Editor, campaign.ID); err != nil {
		return nil, err
	}
	stored, err := s.DB.Tasks(ctx, campaign.ID, campaign.First, campaign.Last)
	byDay := map[scoring.Day][]store.Task{}
	for _, task := range stored {
		byDay[task.Day] = append(byDay[task.Day], task)
	}
	days := make([][]store.Task, campaign.Last-campaign.First+1)
	for i := range days {
		day := campaign.First + scoring.Day(i)
		for division := range len(campaign.Divisions) + 1 {
			task, _ := ownOf(byDay[day], day, campaign.Divisions.Name(division))
			days[i] = append(days[i], task)
		}
	}
	return days, err
}

// SetAside counts the tasks that are kept for each division that the campaign no longer has.
func (s *Service) SetAside(ctx context.Context, actor access.Actor, campaign *store.Campaign) (map[string]int, error) {
	if err := actor.RequireOffice(store.Editor, campaign.ID); err != nil {
		return nil, err
	}
	counts, err := s.DB.CountTasks(ctx, campaign.ID)
	maps.DeleteFunc(counts, func(name string, _ int) bool { return hasDivision(campaign, name) })
	return counts, err
}

// Open returns a slot's own task with its answers, or an empty one.
func (s *Service) Open(ctx context.Context, actor access.Actor, campaign *store.Campaign, slot Slot) (store.Task, error) {
	if err := actor.RequireOffice(store.Editor, campaign.ID); err != nil {
		return store.Task{}, err
	}
	return taskIn(ctx, s.DB.Queries, campaign, slot)
}

func taskIn(ctx context.Context, q store.Queries, campaign *store.Campaign, slot Slot) (store.Task, error) {
	day, ok := scoring.ParseDay(slot.Date)
	if !ok || !campaign.Includes(day) {
		return store.Task{}, problem.New(problem.NotFound, "task_no_day", "First", campaign.First.String(), "Last", campaign.Last.String())
	}
	if !hasDivision(campaign, slot.Division) {
		return store.Task{}, problem.New(problem.NotFound, "no_division")
	}
	tasks, err := storedOn(ctx, q, campaign, day)
	task, _ := ownOf(tasks, day, slot.Division)
	return task, err
}

// hasDivision reports whether a name is that of one of a campaign's divisions, or is empty for everyone.
func hasDivision(campaign *store.Campaign, name string) bool {
	return name == "" || campaign.Divisions.Named(name) != 0
}

// refuseIfStale refuses if a slot's task has changed since the context's form showed it.
func refuseIfStale(ctx context.Context, q store.Queries, campaign *store.Campaign, slot Slot) error {
	stored, err := taskIn(ctx, q, campaign, slot)
	return cmp.Or(err, stale.Check(ctx, FormOf(stored)))
}

func (s *Service) did(actor access.Actor, action string, campaign *store.Campaign, slot Slot) store.AuditEntry {
	return actor.Did(s.Now(), action, campaign.ID, strings.TrimSpace(slot.Date+" "+slot.Division))
}

// write changes tasks under the campaign's lock, since a slot without a task has no row to lock.
func (s *Service) write(ctx context.Context, did store.AuditEntry, change func(tx *store.Tx, locked *store.Campaign) error) error {
	return s.Catalog.Write(ctx, func(tx *store.Tx) error {
		locked, err := tx.LockCampaign(ctx, did.CampaignID)
		if err == nil {
			err = change(tx, &locked)
		}
		if err != nil {
			return err
		}
		return errors.Join(tx.DropUnusedPictures(ctx, locked.ID), tx.Edited(ctx, locked.ID, store.ContentEdit()), tx.Audit(ctx, did))
	})
}

// Set stores a slot's task. A correction that reaches attempts returns *Unconfirmed unless it is agreed to.
func (s *Service) Set(ctx context.Context, actor access.Actor, campaign *store.Campaign, slot Slot, form Form, agreed bool) error {
	stored, err := s.Open(ctx, actor, campaign, slot)
	if err != nil {
		return err
	}
	task, err := form.parse()
	if err := cmp.Or(err, stale.Check(ctx, FormOf(stored))); err != nil {
		return err
	}
	task.Day, task.Division = stored.Day, stored.Division
	return s.replace(ctx, campaign, replacement{
		tasks: []store.Task{task}, agreed: agreed, staffID: actor.ID, did: s.did(actor, "task_saved", campaign, slot),
		guard: func() error {
			return refuseIfStale(ctx, s.DB.Queries, campaign, slot)
		},
	})
}

// Clear takes away a slot's task, if it has one. Attempts already made keep their scores.
func (s *Service) Clear(ctx context.Context, actor access.Actor, campaign *store.Campaign, slot Slot) error {
	stored, err := s.Open(ctx, actor, campaign, slot)
	if err != nil || IsEmpty(stored) {
		return cmp.Or(err, stale.Check(ctx, FormOf(stored)))
	}
	if err := s.catchUpOn(ctx, campaign.ID, stored.Day, stored.Day); err != nil {
		return err
	}
	return s.write(ctx, s.did(actor, "task_removed", campaign, slot), func(tx *store.Tx, locked *store.Campaign) error {
		if err := refuseIfStale(ctx, tx.Queries, locked, slot); err != nil {
			return err
		}
		return tx.RemoveTask(ctx, campaign.ID, stored.Day, stored.Division)
	})
}

// SetPicture changes the picture of a slot's task.
func (s *Service) SetPicture(ctx context.Context, actor access.Actor, campaign *store.Campaign, slot Slot, change picture.Change) error {
	if _, err := s.Open(ctx, actor, campaign, slot); err != nil {
		return err
	}
	var check input.Checker
	fitted := change.Fit(&check, "task_picture", picture.Wide)
	if !change.Wanted() {
		check.Fail("task_picture", "required")
	}
	if err := check.Problems.Err(); err != nil {
		return err
	}
	return s.write(ctx, s.did(actor, "task_saved", campaign, slot), func(tx *store.Tx, locked *store.Campaign) error {
		task, err := taskIn(ctx, tx.Queries, locked, slot)
		if err != nil || IsEmpty(task) {
			return cmp.Or(err, error(problem.New(problem.Conflict, "task_gone")))
		}
		task.Picture = fitted.Tag
		encoded, err := task.Encode()
		if err != nil {
			return err
		}
		if err := tx.AddPicture(ctx, campaign.ID, fitted.Tag, fitted.Content); err != nil {
			return err
		}
		return tx.SaveTask(ctx, locked, encoded)
	})
}
