package bulletin

import (
	"context"
	"fmt"
	"sync"
	"time"

	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// history is one bulletin's editions, as far as they may be read now.
type history struct {
	campaign *model.Campaign
	view     rankings.View
	state    model.BulletinState
	public   publicNow
	editions []Bulletin // the oldest first
	edited   bool       // the last of them was published with an editor's words
	ahead    bool       // an edition was left out, since it shows more than the frozen boards do
	held     bool       // the first edition is due, but the boards hold all its check-ins back
	// current returns what the boards say now. It is costly, and a reader seldom needs it.
	current func() (Bulletin, error)
}

func (s *Service) history(
	ctx context.Context, c *model.Campaign, view rankings.View, period scoring.Period, state model.BulletinState,
) (*history, error) {
	h := &history{campaign: c, view: view, state: state, public: publicNow{campaign: c}}
	h.current = sync.OnceValues(func() (Bulletin, error) { return s.figures(ctx, c, view, period) })
	stored, err := s.DB.BulletinEditions(ctx, state)
	if err != nil {
		return nil, fmt.Errorf("loading the editions: %w", err)
	}
	if h.public.schools, h.public.classes, err = view.Mentionables(ctx, period); err != nil {
		return nil, err
	}
	if h.public.coming, err = s.Tasks.Coming(ctx, c.ID); err != nil {
		return nil, err
	}
	_, shownAt := c.PublishedCutoff(s.Now())
	for _, edition := range stored {
		b, err := decode(edition.Content)
		if err != nil {
			return nil, err
		}
		b.Edition = Edition{Number: edition.Number, PublishedAt: time.UnixMilli(edition.PublishedAt)}
		edited := len(b.Words.Parts) > 0
		h.public.withhold(&b)
		if c.FrozenBy(s.Now()) && b.asOf > shownAt.UnixMilli() { // the freeze was backdated
			frozen, err := h.current()
			if err != nil {
				return nil, err
			}
			if len(figureChanges(b, frozen)) > 0 {
				h.ahead = true
				continue
			}
		}
		h.editions, h.edited = append(h.editions, b), edited
	}
	return h, nil
}

func (h *history) last() Bulletin { return h.editions[len(h.editions)-1] }

// automatic reports whether the bulletin follows the boards. One that an editor has reworded or withdrawn waits for an editor.
func (h *history) automatic() bool {
	return h.campaign.Bulletins == model.BulletinsAutomatic && !h.state.Withdrawn && !h.edited
}

// newer returns the boards' figures as the next edition, and whether there is none yet or they differ from the last one's.
func (h *history) newer() (next Bulletin, differs bool, err error) {
	if next, err = h.current(); err != nil {
		return next, false, err
	}
	next.Edition.Number = h.state.WithdrawnEditions + 1
	if len(h.editions) == 0 {
		return next, true, nil
	}
	last := h.last()
	next.Edition.Number = last.Edition.Number + 1
	// A purge has deleted what the figures were counted from, and this server's boards may lag behind the publisher's.
	if h.campaign.Purged() || next.asOf < last.asOf {
		last.Edition, last.Words = next.Edition, Words{}
		return last, false, nil
	}
	return next, len(figureChanges(last, next)) > 0, nil
}

// emptyByDelay reports whether b has no check-ins only because the boards hold them back.
func (h *history) emptyByDelay(ctx context.Context, b Bulletin) (bool, error) {
	if b.Checkins > 0 || h.view.Cutoff().Live() {
		return false, nil
	}
	if now, err := h.current(); err != nil || now.Checkins > 0 {
		return false, err
	}
	return h.view.HoldsBackCheckins(ctx, b.Period)
}

// correctionDue reports whether next may be published as an automatic correction. After the first few they are gathered, since in a
// city make-ups move a recent bulletin's figures all day, and any correction moves the running totals of every later bulletin.
func (h *history) correctionDue(next Bulletin, today civil.Day) bool {
	const promptCorrections, daysForTotals = 5, 7
	last := h.last()
	switch waited := today - h.campaign.Today(last.Edition.PublishedAt); {
	case h.campaign.Final() || len(h.editions) <= promptCorrections:
		return true
	case next.ownFigures() != last.ownFigures():
		return waited > 0
	default:
		return waited >= daysForTotals
	}
}

// readable returns the editions as the public reads them, the oldest first. Only stored ones are read, so none can move.
func (h *history) readable(ctx context.Context) ([]Bulletin, error) {
	editions := append([]Bulletin{}, h.editions...)
	if len(editions) == 0 {
		return nil, h.whyNone()
	}
	latest := editions[len(editions)-1]
	if delayed, err := h.emptyByDelay(ctx, latest); err != nil {
		return nil, err
	} else if delayed {
		return nil, ErrHeld
	}
	for i := range editions {
		editions[i].Edition.Latest = latest.Edition.Number
		if i > 0 {
			editions[i].Edition.Corrections = corrections(editions[i-1], editions[i])
		}
	}
	for i := range editions {
		editions[i].leaveOutClasses(latest)
	}
	return editions, nil
}

func (h *history) whyNone() error {
	switch {
	case h.state.Withdrawn && h.state.Editions > 0:
		return ErrWithdrawn
	case h.ahead || h.held:
		return ErrHeld
	default:
		return ErrNotYet
	}
}
