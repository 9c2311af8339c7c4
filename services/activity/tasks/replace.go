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

// replacement is a set of new tasks that replace the stored tasks in their slots.
type replacement struct {
	tasks   []model.Task    // sorted by day
	picture *picture.Fitted // for a single task: nil keeps the stored picture, and an empty one removes it
	said    []statement     // about each question of a form's task; nil for a file
	answer  confirm.Answer
	taken   *problem.List // if set, receives what a file's changed rows are taken for
	guard   func() error  // an optional check of the stored tasks, such as for an edit conflict

	corrections map[rowID]bool // the rows that a file calls corrections

	actor          access.Actor
	action, detail string // for the audit log
}

func (r replacement) days() (first, last civil.Day) {
	return r.tasks[0].Day, r.tasks[len(r.tasks)-1].Day
}

func (r replacement) addsPicture() bool    { return r.picture != nil && r.picture.Tag != "" }
func (r replacement) removesPicture() bool { return r.picture != nil && r.picture.Tag == "" }

// replacementPlan is the part of a replacement that is computed outside the transaction.
type replacementPlan struct {
	basis       []model.TaskOutline // the stored tasks that the plan was made against
	encoded     []store.EncodedTask
	corrected   []civil.Day
	past, today Effect
	taken       problem.List // what a file's changed rows are taken for
	faults      problem.List
}

func (p replacementPlan) effect() Effect { return p.past.plus(p.today) }

// confirm refuses unless r's answer confirms exactly this plan. Only a plan that affects no attempts may come without an answer.
// Today's counts grow with each attempt, so for today the digest covers only the kinds of change.
func (p replacementPlan) confirm(input confirm.Digest, r replacement) error {
	plain := confirm.DigestOf(input, p.basis, p.past, p.today.kinds(), r.removesPicture())
	// A browser forgets the chosen file, and the preview doesn't show it. So the digest only says that there is one.
	withPicture := confirm.DigestOf(plain, "a new picture")
	digest := plain
	if r.addsPicture() {
		digest = withPicture
	}
	err := r.answer.Check(digest)
	switch {
	case err == nil, r.answer.Check(plain) == nil, errors.Is(err, confirm.ErrUnseen) && !p.effect().Any() && len(p.taken) == 0:
		return nil
	case r.answer.Check(withPicture) == nil:
		err = problem.New(problem.Conflict, "task_picture_missing")
	}
	first, last := r.days()
	return &Unconfirmed{
		Effect: p.effect(), Growing: p.today.Any(), Tasks: len(r.tasks), First: first, Last: last,
		Taken: p.taken, Digest: digest, refusal: err,
	}
}

// replace stores the tasks in one short transaction, and then regrades the corrected days.
func (s *Service) replace(ctx context.Context, campaign *model.Campaign, r replacement) error {
	if err := campaigns.RefuseIfFinal(campaign); err != nil {
		return err
	}
	input := confirm.DigestOf(r.tasks, r.said) // before planning gives the questions their IDs
	plan, err := s.plan(ctx, campaign, r)
	if err != nil {
		return err
	}
	regraded := plan.effect().Attempts
	if r.taken != nil {
		*r.taken = plan.taken
	}
	// Computing the effect is too slow for a transaction, so commit only checks under the lock that the plan's basis is unchanged.
	if err := plan.confirm(input, r); err != nil {
		return err
	}
	if regraded > 0 {
		r.detail += fmt.Sprintf(" ↻ %d", regraded)
	}
	edit := campaigns.Edit{CampaignID: campaign.ID, Actor: r.actor, Action: r.action}
	err = s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error { return s.commit(ctx, tx, r, plan) })
	if errors.Is(err, errChangedMeanwhile) && r.guard != nil {
		if conflict := r.guard(); conflict != nil { // an edit conflict can show what changed
			return conflict
		}
	}
	if err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	if first, last := r.days(); regraded > 0 {
		if err := s.catchUpOn(ctx, campaign.ID, first, last); err != nil {
			return err
		}
	}
	return s.IndexQuestions(ctx)
}

func (s *Service) plan(ctx context.Context, campaign *model.Campaign, r replacement) (plan replacementPlan, err error) {
	// The basis is read first, so that it differs if a task changes during any later step.
	first, last := r.days()
	if plan.basis, err = s.DB.TaskOutlines(ctx, campaign.ID, first, last); err != nil {
		return plan, fmt.Errorf("loading the stored tasks: %w", err)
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
		if err := s.planDay(ctx, campaign, rest[:count], r, &plan); err != nil {
			return plan, fmt.Errorf("comparing the tasks of %s: %w", rest[0].Day, err)
		}
		rest = rest[count:]
	}
	return plan, plan.faults.Err()
}

// planDay gives each of a day's new tasks the key, picture and question IDs of the task that it replaces, and adds the effect to plan.
func (s *Service) planDay(
	ctx context.Context, campaign *model.Campaign, tasks []model.Task, r replacement, plan *replacementPlan,
) error {
	day := tasks[0].Day
	before, err := readOwn(ctx, s.DB.Queries, campaign.ID, day)
	if err != nil {
		return err
	}
	after, today := slices.Clone(before), campaign.Today(s.Now())
	var answered map[questionRef]bool
	var answeredErr error
	ids := identifier{today: today, said: r.said, corrections: r.corrections, answered: func(ref questionRef) bool {
		if answered == nil && day <= today { // most edits never ask, and so spare reading the ledger
			answered, answeredErr = answeredOn(ctx, s.DB.Queries, campaign.ID, day)
		}
		return answered[ref]
	}}
	for _, task := range tasks {
		was, found := ownTask(before, day, task.Division)
		task.Key, task.Picture = was.Key, was.Picture
		if !found {
			task.Key = freeKey(campaign, task.Division, after)
		}
		if r.picture != nil {
			task.Picture = r.picture.Tag
		}
		ids.identify(was.Questions, task)
		after = append(slices.DeleteFunc(after, func(other model.Task) bool { return other.Key == task.Key }), task)
		encoded, err := store.EncodeTask(task)
		if err != nil {
			return err
		}
		plan.encoded = append(plan.encoded, encoded)
	}
	plan.taken, plan.faults = append(plan.taken, ids.notes...), append(plan.faults, ids.check.Problems...)
	// An added question can affect attempts too: it may have been answered and then removed earlier.
	if answeredErr != nil || !ids.corrected && !ids.added || day > today {
		return answeredErr
	}
	effect := &plan.past
	if day == today {
		effect = &plan.today
	}
	was, now := answerKeyOf(before), answerKeyOf(after)
	earlier := effect.Attempts
	err = eachLedger(ctx, s.DB.Queries, campaign.ID, day, func(entries []model.Entry) { effect.add(was, now, entries) })
	if err != nil {
		return err
	}
	if ids.corrected || effect.Attempts > earlier {
		plan.corrected = append(plan.corrected, day)
	}
	return nil
}

// freeKey returns the key for a division's new task: the division's first grade, or the next free number if another task kept that key
// when the divisions changed.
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

var errChangedMeanwhile error = problem.New(problem.Conflict, "task_overtaken")

// commit stores a plan. It returns errChangedMeanwhile if the tasks or the divisions have changed since the plan was made.
func (s *Service) commit(ctx context.Context, tx *campaigns.EditTx, r replacement, plan replacementPlan) error {
	locked := tx.Campaign
	first, last := r.days()
	stored, err := tx.TaskOutlines(ctx, locked.ID, first, last)
	if err != nil {
		return fmt.Errorf("loading the stored tasks: %w", err)
	}
	lostDivision := func(task model.Task) bool { return !hasDivision(locked, task.Division) }
	if !slices.Equal(stored, plan.basis) || slices.ContainsFunc(r.tasks, lostDivision) {
		return errChangedMeanwhile
	}
	if r.picture != nil {
		if err := tx.AddPicture(ctx, locked.ID, r.picture.Tag, r.picture.Content); err != nil {
			return fmt.Errorf("storing the picture: %w", err)
		}
	}
	for _, task := range plan.encoded {
		if err := tx.SaveTask(ctx, locked, task); err != nil {
			return fmt.Errorf("storing a task: %w", err)
		}
	}
	dueAt := s.Now().Add(inFlightWindow).UnixMilli()
	for _, day := range plan.corrected {
		if err := tx.RequestRegrade(ctx, model.RegradeRequest{CampaignID: locked.ID, Day: day, StaffID: r.actor.ID, DueAt: dueAt}); err != nil {
			return fmt.Errorf("requesting a regrade: %w", err)
		}
	}
	tx.Detail = r.detail
	return tx.DropUnusedPictures(ctx, locked.ID)
}
