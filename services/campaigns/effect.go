package campaigns

import (
	"context"
	"slices"

	"daka/services/access"
	"daka/services/ledger"
	"daka/services/scoring"
	"daka/services/stale"
	"daka/services/store"
)

// Effect is what new settings would do.
type Effect struct {
	Changes []Change
	// Begun says that the campaign has started, under the old settings or the new.
	Begun bool
	// Students counts those whose score would change on any board.
	Students int
}

// Preview works out the effect of new settings, and stores nothing.
func (s *Service) Preview(ctx context.Context, actor access.Actor, before *store.Campaign, form Form) (Effect, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return Effect{}, err
	}
	// This server's catalog may be a moment behind the one that showed the form.
	stored, err := s.DB.Campaign(ctx, before.ID)
	if err != nil {
		return Effect{}, err
	}
	if err := stale.Check(ctx, FormOf(&stored)); err != nil {
		return Effect{}, err
	}
	after, err := form.over(*before, s.Now())
	if err != nil {
		return Effect{}, err
	}
	now := s.Now()
	effect := Effect{
		Changes: changesBetween(before, &after),
		Begun:   before.PhaseAt(now) != scoring.NotStarted || after.PhaseAt(now) != scoring.NotStarted,
	}
	oldCutoff, newCutoff := before.LiveCutoff(now), after.LiveCutoff(now)
	if before.Fingerprint() == after.Fingerprint() && oldCutoff == newCutoff {
		return effect, nil
	}
	err = ledger.Scan(ctx, s.DB.Queries, before.ID, nil, func(ledgers []store.Ledger) error {
		for _, student := range ledgers {
			was := scoring.Evaluate(before.Rules, student.Entries, oldCutoff)
			would := scoring.Evaluate(after.Rules, student.Entries, newCutoff)
			if !student.Disqualified && scoresDiffer(was, would) {
				effect.Students++
			}
		}
		return nil
	})
	return effect, err
}

func scoresDiffer(a, b scoring.History) bool {
	return a.Overall != b.Overall || a.Earned != b.Earned || slices.ContainsFunc(a.Days, func(day scoring.DayResult) bool {
		other, _ := b.On(day.Day)
		return other.Credits != day.Credits
	})
}
