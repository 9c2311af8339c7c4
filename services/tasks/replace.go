package tasks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"daka/services/campaigns"
	"daka/services/problem"
	"daka/services/scoring"
	"daka/services/store"
)

// replacement is some tasks that take the places of the stored ones.
type replacement struct {
	tasks   []store.Task // by day
	agreed  bool
	staffID int64
	did     store.AuditEntry
	guard   func() error // may refuse the stored tasks; may be nil
}

func (r replacement) days() (first, last scoring.Day) {
	return r.tasks[0].Day, r.tasks[len(r.tasks)-1].Day
}

// replacementPlan is all the work of a replacement that can be done outside a transaction.
type replacementPlan struct {
	basis     []store.TaskOutline // the stored tasks that it was made against
	encoded   []store.EncodedTask
	corrected []scoring.Day
	effect    Effect
}

// replace stores the tasks in one short transaction, and then marks the attempts of the corrected days again.
func (s *Service) replace(ctx context.Context, campaign *store.Campaign, r replacement) error {
	plan, err := s.plan(ctx, campaign, r)
	switch {
	case err != nil:
		return err
	case plan.effect.Attempts > 0 && campaign.Final():
		return campaigns.RefuseIfFinal(campaign)
	case plan.effect != Effect{} && !r.agreed:
		return &Unconfirmed{plan.effect}
	case plan.effect.Attempts > 0:
		r.did.Detail += fmt.Sprintf(" ↻ %d", plan.effect.Attempts)
	}
	err = s.write(ctx, r.did, func(tx *store.Tx, locked *store.Campaign) error { return s.commit(ctx, tx, locked, r, plan) })
	if errors.Is(err, errOvertaken) && r.guard != nil {
		return cmp.Or(r.guard(), err) // the guard can show what changed
	}
	if err != nil || plan.effect.Attempts == 0 {
		return err
	}
	first, last := r.days()
	return s.catchUpOn(context.WithoutCancel(ctx), campaign.ID, first, last)
}

func (s *Service) plan(ctx context.Context, campaign *store.Campaign, r replacement) (plan replacementPlan, err error) {
	// The basis is read first, so that it differs if a task changes during any later step.
	first, last := r.days()
	if plan.basis, err = s.DB.TaskOutlines(ctx, campaign.ID, first, last); err != nil {
		return plan, err
	}
	if r.guard != nil {
		if err := r.guard(); err != nil {
			return plan, err
		}
	}
	if err := s.catchUpOn(ctx, campaign.ID, first, last); err != nil {
		return plan, err
	}
	for rest := r.tasks; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].Day == rest[0].Day {
			count++
		}
		if err := s.planDay(ctx, campaign, rest[:count], &plan); err != nil {
			return plan, fmt.Errorf("comparing the tasks of %s: %w", rest[0].Day, err)
		}
		rest = rest[count:]
	}
	return plan, nil
}

// planDay gives each of a day's new tasks the key, the picture and the ids of the one that it replaces, and weighs the effect.
func (s *Service) planDay(ctx context.Context, campaign *store.Campaign, tasks []store.Task, plan *replacementPlan) error {
	day := tasks[0].Day
	before, err := readDay(ctx, s.DB.Queries, campaign.ID, day)
	if err != nil {
		return err
	}
	after, corrected, added := slices.Clone(before), false, false
	for _, task := range tasks {
		was, found := ownOf(before, day, task.Division)
		if task.Key, task.Picture = was.Key, was.Picture; !found {
			task.Key = freeKey(campaign, task.Division, after)
		}
		corrects, adds := inherit(was.Questions, task.Questions)
		corrected, added = corrected || corrects, added || adds
		after = append(slices.DeleteFunc(after, func(other store.Task) bool { return other.Key == task.Key }), task)
		encoded, err := task.Encode()
		if err != nil {
			return err
		}
		plan.encoded = append(plan.encoded, encoded)
	}
	// A question that is added may be one that was answered and then removed.
	if !corrected && !added || day > campaign.Today(s.Now()) {
		return nil
	}
	was, now, earlier := answerKeyOf(before), answerKeyOf(after), plan.effect.Attempts
	err = eachLedger(ctx, s.DB.Queries, campaign.ID, day, func(entries []store.Entry) { plan.effect.add(was, now, entries) })
	if corrected || plan.effect.Attempts > earlier {
		plan.corrected = append(plan.corrected, day)
	}
	return err
}

// freeKey returns the key for a division's new task: its first grade, unless redrawn divisions have left that to another task.
func freeKey(campaign *store.Campaign, division string, others []store.Task) int {
	if division == "" {
		return 0
	}
	key := campaign.Divisions[campaign.Divisions.Named(division)-1].From
	for slices.ContainsFunc(others, func(other store.Task) bool { return other.Key == key }) {
		key++
	}
	return key
}

var errOvertaken error = problem.New(problem.Conflict, "task_overtaken")

// commit stores a plan, unless the tasks or the divisions are no longer those that it was made against.
func (s *Service) commit(ctx context.Context, tx *store.Tx, locked *store.Campaign, r replacement, plan replacementPlan) error {
	first, last := r.days()
	stored, err := tx.TaskOutlines(ctx, locked.ID, first, last)
	lostDivision := func(task store.Task) bool { return !hasDivision(locked, task.Division) }
	switch {
	case err != nil:
		return err
	case !slices.Equal(stored, plan.basis) || slices.ContainsFunc(r.tasks, lostDivision):
		return errOvertaken
	case plan.effect.Attempts > 0 && locked.Final():
		return campaigns.RefuseIfFinal(locked)
	}
	for _, task := range plan.encoded {
		if err := tx.SaveTask(ctx, locked, task); err != nil {
			return err
		}
	}
	dueAt := s.Now().Add(stragglers).UnixMilli()
	for _, day := range plan.corrected {
		if err := tx.AskRemarking(ctx, store.Remarking{CampaignID: locked.ID, Day: day, StaffID: r.staffID, DueAt: dueAt}); err != nil {
			return err
		}
	}
	return nil
}
