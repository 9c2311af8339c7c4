package campaigns

import (
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/core/access"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/confirm"
	"daka/services/storage/store"
)

// Effect is what new settings would do.
type Effect struct {
	Changes []Change
	// Begun says that the campaign has started, under the old settings or the new.
	Begun bool
	// Students counts the students whose score would change on any board.
	Students int

	Revealed, Withdrawn Shift // entries that a changed cut-off would show or hide
	Cutoff              time.Time
	Boards              []BoardChange
	Redrawing           Redrawing
	EndsProvisional     bool
	FinisherDays        int         // 0 if it stays as it is
	Goal                *GoalChange // nil if there are no goals, or if neither they nor the excused days change

	// Digest covers the changes and their consequences, but not the counts from the ledger, which every check-in moves.
	Digest confirm.Digest
}

// NeedsConfirming reports whether staff must see the effect before the settings are stored.
func (e Effect) NeedsConfirming() bool {
	return e.Begun && len(e.Changes) > 0 || e.Redrawing.HasTasks || e.Redrawing.HasAwards
}

// GoalChange holds the shared goals' targets under the old and the new settings.
type GoalChange struct {
	Measure           model.GoalMeasure
	EachNow, EachThen int64 // for one student, from which the targets of classes and schools follow
	CityNow, CityThen int64
}

// goalChange compares the targets of goals that keep their measure.
func goalChange(ctx context.Context, q store.Queries, before, after *model.Campaign) (*GoalChange, error) {
	change := &GoalChange{Measure: after.Goal.Measure, EachNow: before.GoalPerStudent(), EachThen: after.GoalPerStudent()}
	if change.Measure == model.NoGoal || change.Measure != before.Goal.Measure ||
		change.EachNow == change.EachThen && before.Goal.City == after.Goal.City && slices.Equal(before.Excused, after.Excused) {
		return nil, nil
	}
	schools, err := q.Enrolments(ctx, before.ID, 0)
	if err != nil {
		return nil, fmt.Errorf("counting the students: %w", err)
	}
	var enrolled int64
	for _, school := range schools {
		enrolled += school.Enrolled
	}
	vacancies, err := q.Vacancies(ctx, before)
	if err != nil {
		return nil, fmt.Errorf("counting the vacant places: %w", err)
	}
	for _, byGrade := range vacancies {
		for _, vacant := range byGrade {
			enrolled += vacant.By(after.Last)
		}
	}
	change.CityNow, change.CityThen = before.CityGoal(enrolled), after.CityGoal(enrolled)
	return change, nil
}

// Shift counts the entries that the boards would start or stop showing, and their students.
type Shift struct {
	Entries, Students int
}

// BoardChange is a public overall board whose number of ranked members would change.
type BoardChange struct {
	Board     string
	Now, Then int64
	Hidden    bool // it would no longer be public
}

// Comparison totals the boards under the old and the new settings. Package rankings implements it.
type Comparison interface {
	Add(student model.Ledger)
	Boards(ctx context.Context, q store.Queries) ([]BoardChange, error)
}

// Preview works out the effect of new settings, and stores nothing.
func (s *Service) Preview(ctx context.Context, actor access.Actor, campaign *model.Campaign, form Form) (Effect, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return Effect{}, err
	}
	// This server's catalog may be a moment behind the one that showed the form.
	before, err := s.DB.Campaign(ctx, campaign.ID)
	if err != nil {
		return Effect{}, err
	}
	if err := form.checkConflict(ctx, &before); err != nil {
		return Effect{}, err
	}
	now := s.Now()
	after, err := form.applyTo(before, now)
	if err != nil {
		return Effect{}, err
	}
	effect, err := form.effect(ctx, s.DB.Queries, &before, &after, now)
	if err != nil {
		return Effect{}, err
	}
	if effect.Goal, err = goalChange(ctx, s.DB.Queries, &before, &after); err != nil {
		return Effect{}, err
	}
	return effect, s.countEffect(ctx, &effect, &before, &after, now)
}

// effect works out the part of the effect that doesn't need the ledger.
func (f Form) effect(ctx context.Context, q store.Queries, before, after *model.Campaign, now time.Time) (effect Effect, err error) {
	effect = Effect{
		Changes:         changesBetween(before, after),
		Begun:           before.PhaseAt(now) != scoring.NotStarted || after.PhaseAt(now) != scoring.NotStarted,
		EndsProvisional: before.Announced() && !after.Announced(),
	}
	if days := after.FinisherDays(); days != before.FinisherDays() && (before.FinishDays != 0 || before.Kind != "") {
		effect.FinisherDays = days
	}
	if effect.Redrawing, err = planRedrawing(ctx, q, before, after); err != nil {
		return Effect{}, err
	}
	typed := slices.Clone(effect.Changes)
	for i, change := range typed {
		typed[i].To = f[change.Field] // digest what was typed: an empty freeze time means now, which differs every second
	}
	effect.Digest = confirm.DigestOf(typed, effect.Begun, effect.EndsProvisional, effect.FinisherDays, effect.Redrawing)
	return effect, nil
}

// countEffect adds the counts from the ledger to effect. It reads the ledger only if the change affects the boards.
func (s *Service) countEffect(ctx context.Context, effect *Effect, before, after *model.Campaign, now time.Time) (err error) {
	oldLive, newLive := before.LiveCutoff(now), after.LiveCutoff(now)
	oldShown, oldInstant := before.PublishedCutoff(now)
	newShown, newInstant := after.PublishedCutoff(now)
	if !newShown.Live() && (oldShown != newShown || before.Publishing != after.Publishing) {
		effect.Cutoff = newInstant
	}
	rescored := before.Fingerprint() != after.Fingerprint() || oldLive != newLive
	if !rescored && oldInstant.UnixMilli() == newInstant.UnixMilli() &&
		before.MinEnrolment == after.MinEnrolment && before.Audiences == after.Audiences {
		return nil
	}
	var boards Comparison
	if s.Compare != nil {
		boards = s.Compare(before, after, now)
	}
	err = ledger.Scan(ctx, s.DB.Queries, before.ID, nil, func(ledgers []model.Ledger) error {
		for _, student := range ledgers {
			if student.Disqualified {
				continue
			}
			if rescored && scoresDiffer(
				scoring.Evaluate(before.Rules, student.Entries, oldLive), scoring.Evaluate(after.Rules, student.Entries, newLive)) {
				effect.Students++
			}
			effect.Revealed.add(student.Entries, oldShown.StoredBefore, newShown.StoredBefore)
			effect.Withdrawn.add(student.Entries, newShown.StoredBefore, oldShown.StoredBefore)
			if boards != nil {
				boards.Add(student)
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("scoring the ledger: %w", err)
	}
	if boards == nil {
		return nil
	}
	effect.Boards, err = boards.Boards(ctx, s.DB.Queries)
	return err
}

// add counts one student's entries that were stored in the interval [from, until).
func (s *Shift) add(entries []scoring.Entry, from, until int64) {
	before := s.Entries
	for _, entry := range entries {
		if from <= entry.StoredAt && entry.StoredAt < until {
			s.Entries++
		}
	}
	s.Students += min(1, s.Entries-before)
}

func scoresDiffer(a, b scoring.History) bool {
	return a.Overall != b.Overall || a.Earned != b.Earned || slices.ContainsFunc(a.Days, func(day scoring.DayResult) bool {
		other, _ := b.On(day.Day)
		return other.Credits != day.Credits
	})
}
