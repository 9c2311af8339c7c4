package tasks

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/platform/confirm"
	"daka/services/platform/picture"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// replacement is some tasks that take the places of the stored ones.
type replacement struct {
	tasks   []model.Task    // by day
	picture *picture.Fitted // of the only task; nil keeps the stored pictures, and an empty one removes it
	answer  confirm.Answer
	guard   func() error // may refuse the stored tasks; may be nil

	actor          access.Actor
	action, detail string // for the audit log
}

func (r replacement) days() (first, last civil.Day) {
	return r.tasks[0].Day, r.tasks[len(r.tasks)-1].Day
}

// replacementPlan is all the work of a replacement that can be done outside a transaction.
type replacementPlan struct {
	basis       []model.TaskOutline // the stored tasks that it was made against
	encoded     []store.EncodedTask
	corrected   []civil.Day
	past, today Effect
}

func (p replacementPlan) effect() Effect { return p.past.plus(p.today) }

// confirm refuses a plan that reaches attempts, unless it is the one that was agreed to.
// Today's counts grow with each attempt, so of them only the kinds of change are agreed to.
func (p replacementPlan) confirm(input confirm.Digest, answer confirm.Answer) error {
	if p.effect() == (Effect{}) {
		return nil
	}
	digest := confirm.DigestOf(input, p.basis, p.past, p.today.kinds())
	if err := answer.Check(digest); err != nil {
		return &Unconfirmed{Effect: p.effect(), Growing: p.today != Effect{}, Digest: digest, refusal: err}
	}
	return nil
}

// replace stores the tasks in one short transaction, and then marks the attempts of the corrected days again.
func (s *Service) replace(ctx context.Context, campaign *model.Campaign, r replacement) error {
	if err := campaigns.RefuseIfFinal(campaign); err != nil {
		return err
	}
	input := confirm.DigestOf(r.tasks) // before planning gives the questions their ids
	if r.picture != nil {
		input = confirm.DigestOf(input, r.picture.Tag)
	}
	plan, err := s.plan(ctx, campaign, r)
	if err != nil {
		return err
	}
	remarked := plan.effect().Attempts
	// Weighing is too slow for a transaction. Under the lock, commit checks that the plan's basis still holds.
	if err := plan.confirm(input, r.answer); err != nil {
		return err
	}
	if remarked > 0 {
		r.detail += fmt.Sprintf(" ↻ %d", remarked)
	}
	edit := campaigns.Edit{CampaignID: campaign.ID, Actor: r.actor, Action: r.action}
	err = s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error { return s.commit(ctx, tx, r, plan) })
	if errors.Is(err, errOvertaken) && r.guard != nil {
		if conflict := r.guard(); conflict != nil { // which can show what changed
			return conflict
		}
	}
	if err != nil || remarked == 0 {
		return err
	}
	first, last := r.days()
	return s.catchUpOn(context.WithoutCancel(ctx), campaign.ID, first, last)
}

func (s *Service) plan(ctx context.Context, campaign *model.Campaign, r replacement) (plan replacementPlan, err error) {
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
		if err := s.planDay(ctx, campaign, rest[:count], r.picture, &plan); err != nil {
			return plan, fmt.Errorf("comparing the tasks of %s: %w", rest[0].Day, err)
		}
		rest = rest[count:]
	}
	return plan, nil
}

// planDay gives each of a day's new tasks the key, the picture and the ids of the one that it replaces, and weighs the effect.
func (s *Service) planDay(
	ctx context.Context, campaign *model.Campaign, tasks []model.Task, newPicture *picture.Fitted, plan *replacementPlan,
) error {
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
		if newPicture != nil {
			task.Picture = newPicture.Tag
		}
		corrects, adds := inherit(was.Questions, task.Questions)
		corrected, added = corrected || corrects, added || adds
		after = append(slices.DeleteFunc(after, func(other model.Task) bool { return other.Key == task.Key }), task)
		encoded, err := store.EncodeTask(task)
		if err != nil {
			return err
		}
		plan.encoded = append(plan.encoded, encoded)
	}
	// A question that is added may be one that was answered and then removed.
	today := campaign.Today(s.Now())
	if !corrected && !added || day > today {
		return nil
	}
	effect := &plan.past
	if day == today {
		effect = &plan.today
	}
	was, now, earlier := answerKeyOf(before), answerKeyOf(after), effect.Attempts
	err = eachLedger(ctx, s.DB.Queries, campaign.ID, day, func(entries []model.Entry) { effect.add(was, now, entries) })
	if corrected || effect.Attempts > earlier {
		plan.corrected = append(plan.corrected, day)
	}
	return err
}

// freeKey returns the key for a division's new task: its first grade, unless redrawn divisions have left that to another task.
func freeKey(campaign *model.Campaign, division string, others []model.Task) int {
	if division == "" {
		return 0
	}
	key := campaign.Divisions[campaign.Divisions.Named(division)-1].From
	for slices.ContainsFunc(others, func(other model.Task) bool { return other.Key == key }) {
		key++
	}
	return key
}

var errOvertaken error = problem.New(problem.Conflict, "task_overtaken")

// commit stores a plan, unless the tasks or the divisions are no longer those that it was made against.
func (s *Service) commit(ctx context.Context, tx *campaigns.EditTx, r replacement, plan replacementPlan) error {
	locked := tx.Campaign
	first, last := r.days()
	stored, err := tx.TaskOutlines(ctx, locked.ID, first, last)
	lostDivision := func(task model.Task) bool { return !hasDivision(locked, task.Division) }
	switch {
	case err != nil:
		return err
	case !slices.Equal(stored, plan.basis) || slices.ContainsFunc(r.tasks, lostDivision):
		return errOvertaken
	}
	if r.picture != nil {
		if err := tx.AddPicture(ctx, locked.ID, r.picture.Tag, r.picture.Content); err != nil {
			return err
		}
	}
	for _, task := range plan.encoded {
		if err := tx.SaveTask(ctx, locked, task); err != nil {
			return err
		}
	}
	dueAt := s.Now().Add(stragglers).UnixMilli()
	for _, day := range plan.corrected {
		if err := tx.RequestRegrade(ctx, model.RegradeRequest{CampaignID: locked.ID, Day: day, StaffID: r.actor.ID, DueAt: dueAt}); err != nil {
			return err
		}
	}
	tx.Detail = r.detail
	return tx.DropUnusedPictures(ctx, locked.ID)
}
