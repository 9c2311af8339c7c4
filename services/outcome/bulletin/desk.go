package bulletin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/store"
)

// Queue is the bulletins that need an editor, the oldest first.
type Queue struct {
	Waiting  []scoring.Period // never published
	Outdated []scoring.Period // published, with figures that have changed since
}

// QueueOf returns a campaign's Queue. It needs no boards.
func QueueOf(ctx context.Context, q store.Queries, c *model.Campaign, now time.Time) (Queue, error) {
	states, err := q.Bulletins(ctx, c.ID)
	if err != nil {
		return Queue{}, fmt.Errorf("listing the bulletins: %w", err)
	}
	return queueOf(c, states, now), nil
}

func queueOf(c *model.Campaign, states map[string]model.BulletinState, now time.Time) (queue Queue) {
	shown, _ := c.PublishedCutoff(now)
	periods := allEndedBy(c, shown.LastEnded)
	slices.SortStableFunc(periods, byEnd(c))
	for _, period := range periods {
		switch state := states[period.String()]; {
		case state.Withdrawn:
		case state.Editions == 0 && c.Bulletins == model.BulletinsByEditor:
			queue.Waiting = append(queue.Waiting, period)
		case state.Outdated && !c.Purged():
			queue.Outdated = append(queue.Outdated, period)
		}
	}
	return queue
}

func byEnd(c *model.Campaign) func(a, b scoring.Period) int {
	return func(a, b scoring.Period) int { return cmp.Compare(min(a.Last(), c.Last), min(b.Last(), c.Last)) }
}

// Desk is what an editor needs to deal with one bulletin.
type Desk struct {
	Queue
	Days, Weeks []scoring.Period // all that have ended

	Period    scoring.Period
	Withdrawn bool
	Editions  []Bulletin // what the public can read, the oldest first
	Proof     *Proof     // the next edition; nil while the boards hold its figures back
	// Changes is how the proof's figures differ from the last edition's.
	Changes  []Correction
	Outdated bool
}

// Desk returns the desk for a day or a week, or ErrNotYet if that hasn't ended. The names latest, day and week mean the last that has.
func (s *Service) Desk(ctx context.Context, actor access.Actor, c *model.Campaign, name string) (d Desk, err error) {
	if err := actor.RequireCampaignRole(model.Editor, c.ID); err != nil {
		return d, err
	}
	if d.Period, err = Parse(c, name); err != nil {
		return d, err
	}
	view, err := s.Rankings.AwaitView(ctx, c)
	if err != nil {
		return d, err
	}
	ended := endedBy(c, view.LastEnded(), d.Period.Span)
	if len(ended) > 0 && isAlias(name, d.Period) {
		d.Period = ended[len(ended)-1]
	}
	if !slices.Contains(ended, d.Period) {
		return d, ErrNotYet
	}
	states, err := s.DB.Bulletins(ctx, c.ID)
	if err != nil {
		return d, fmt.Errorf("listing the bulletins: %w", err)
	}
	d.Queue = queueOf(c, states, s.Now())
	d.Days, d.Weeks = endedBy(c, view.LastEnded(), scoring.Daily), endedBy(c, view.LastEnded(), scoring.Weekly)
	h, err := s.historyToRead(ctx, c, view, d.Period, states[d.Period.String()])
	if err != nil {
		return d, err
	}
	d.Withdrawn = h.state.Withdrawn
	if d.Editions, err = h.readable(ctx); err != nil && Absence(err) == nil {
		return d, err
	}
	next, _, err := h.newer()
	if err != nil {
		return d, err
	}
	if delayed, err := h.emptyByDelay(ctx, next); err != nil || delayed || h.ahead {
		return d, err
	}
	d.Proof = s.newProof(c, h.state, next)
	if len(d.Editions) > 0 {
		d.Changes = figureChanges(d.Editions[len(d.Editions)-1], next)
	}
	d.Outdated, err = h.outdated()
	return d, err
}
