package rankings

import (
	"context"
	"errors"
	"slices"
	"time"

	"daka/services/access"
	"daka/services/board"
	"daka/services/ledger"
	"daka/services/store"
)

const (
	// A job waits out a refresh, but not another node's rebuild. A command waits for both.
	jobWait     = 2 * time.Second
	commandWait = 5 * time.Minute
)

// RollDays rebuilds the boards whose day has ended. This is where the reset rule acts.
func (k *Keeper) RollDays(ctx context.Context) error { return k.rebuildThose(ctx, newDay) }

// Repair rebuilds the boards that were never built, were lost, or are under old rules.
func (k *Keeper) Repair(ctx context.Context) error {
	return k.rebuildThose(ctx, unbuilt, lost, changed)
}

func (k *Keeper) rebuildThose(ctx context.Context, due ...Condition) error {
	return k.eachCampaign(func(campaign *store.Campaign) error {
		// This first look takes no lock, so it can be wrong. The second is sure.
		s, err := k.survey(ctx, *campaign)
		if err != nil || !slices.Contains(due, s.condition) {
			return err
		}
		return k.exclusively(ctx, campaign.ID, jobWait, func(ctx context.Context, s survey) error {
			if !slices.Contains(due, s.condition) {
				return nil
			}
			return k.rebuild(ctx, s, nil)
		})
	})
}

// RequestRebuild asks for a rebuild, which the next free server carries out.
func (k *Keeper) RequestRebuild(ctx context.Context, actor access.Actor, campaignID int64) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	return k.DB.Write(ctx, func(tx *store.Tx) error {
		if err := tx.RequestRebuild(ctx, campaignID); err != nil {
			return err
		}
		return tx.Audit(ctx, actor.Did(k.Now(), "rebuild", campaignID, ""))
	})
}

// Rebuild rebuilds one campaign's boards now, whatever their condition.
func (k *Keeper) Rebuild(ctx context.Context, campaignID int64, progress ledger.Progress) error {
	return k.exclusively(ctx, campaignID, commandWait, func(ctx context.Context, s survey) error {
		return k.rebuild(ctx, s, progress)
	})
}

// rebuild clears no marker, so changes that arrive meanwhile reach the new generation.
func (k *Keeper) rebuild(ctx context.Context, s survey, progress ledger.Progress) error {
	layout, err := s.layout()
	if err != nil {
		return err
	}
	head := board.Head{Campaign: s.campaign.ID, AsOf: s.asOf, Layout: layout}
	err = k.DB.Write(ctx, func(tx *store.Tx) (err error) {
		head.Generation, err = tx.NextGeneration(ctx, head.Campaign, s.head.Generation)
		return err
	})
	if err != nil {
		return err
	}
	builder, err := board.Begin(ctx, k.Boards, head)
	if err != nil {
		return err
	}
	err = ledger.Scan(ctx, k.DB.Queries, head.Campaign, progress, func(ledgers []store.Ledger) error {
		return builder.Add(ctx, s.standings(ledgers))
	})
	if err != nil {
		return err
	}
	state, err := k.DB.BoardState(ctx, head.Campaign)
	if err != nil || state.Requests != s.Requests {
		return err // an import may have been half read; the next rebuild is already due
	}
	if head, err = builder.Publish(ctx); err != nil {
		return err
	}
	return k.record(ctx, head, nil)
}

// Status describes one campaign's boards to staff.
type Status struct {
	Campaign  *store.Campaign
	Condition Condition // empty if the board store doesn't answer
	AsOf      time.Time
	Waiting   int64
	Lag       time.Duration // the age of the oldest change that the boards don't show
}

// Statuses describes every campaign's boards.
func (k *Keeper) Statuses(ctx context.Context, actor access.Actor) ([]Status, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return nil, err
	}
	var statuses []Status
	var failures []error
	for _, campaign := range k.Catalog.All() {
		backlog, err := k.DB.Backlog(ctx, campaign.ID)
		failures = append(failures, err)
		status := Status{Campaign: campaign, Waiting: backlog.Count, Lag: backlog.Lag(k.Now())}
		if k.Reader.Reachable() {
			if s, err := k.survey(ctx, *campaign); err == nil {
				status.Condition, status.AsOf = s.condition, s.head.AsOf
			}
		}
		statuses = append(statuses, status)
	}
	return statuses, errors.Join(failures...)
}
