package bulletin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"daka/services/boards/rankings"
	"daka/services/core/outbox"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// lastCheck is when a campaign's published bulletins were last compared with its boards.
type lastCheck struct {
	boards    rankings.Version
	bulletins int64
	day       civil.Day
	restUntil time.Time
}

// restFactor keeps the comparing to a twentieth of the time, in a city whose past days change all the while.
const restFactor = 20

// firstUnsettled returns the first day that is too recent for an automatic edition.
func firstUnsettled(c *model.Campaign, now time.Time) civil.Day {
	return c.Today(now.Add(-outbox.MidnightGrace))
}

// firstEditionDue reports whether a period that the boards show as ended should have a first edition by itself, and has none yet.
func (s *Service) firstEditionDue(c *model.Campaign, period scoring.Period, state model.BulletinState) bool {
	_, last := daysOf(c, period)
	return c.Bulletins == model.BulletinsAutomatic && state.Editions == 0 && !state.Withdrawn && last < firstUnsettled(c, s.Now())
}

// historyToRead is history, but stores a first edition that is due if the reader has come before the job.
func (s *Service) historyToRead(
	ctx context.Context, c *model.Campaign, view rankings.View, period scoring.Period, state model.BulletinState,
) (*history, error) {
	h, err := s.history(ctx, c, view, period, state)
	if err != nil || !s.firstEditionDue(c, period, state) {
		return h, err
	}
	if err := s.settleOne(ctx, h, firstUnsettled(c, s.Now())); err != nil || h.held {
		return h, err
	}
	states, err := s.DB.Bulletins(ctx, c.ID)
	if err != nil {
		return nil, fmt.Errorf("listing the bulletins: %w", err)
	}
	return s.history(ctx, c, view, period, states[period.String()])
}

// PublishDue is the announce_bulletins job. It stores the automatic editions that are due, and notes which of the others are outdated.
func (s *Service) PublishDue(ctx context.Context) error {
	var failures []error
	for _, c := range s.Catalog.All() {
		if err := s.Settle(ctx, c); err != nil && !problem.Is(err, problem.Unavailable) { // unavailable boards wait for the next run
			failures = append(failures, fmt.Errorf("bulletins of %s: %w", c.Slug, err))
		}
	}
	return errors.Join(failures...)
}

// Settle is PublishDue for one campaign. Once the results are final it stores every automatic correction, as a purge needs.
func (s *Service) Settle(ctx context.Context, c *model.Campaign) error {
	began := s.Now()
	today := firstUnsettled(c, began)
	if c.Draft || today <= c.First {
		return nil
	}
	view, err := s.Rankings.View(ctx, c)
	if err != nil {
		return err
	}
	check := lastCheck{boards: view.PastVersion(), bulletins: c.BulletinRevision, day: today}
	if c.Final() {
		check.day = min(today, c.Last+1)
	}
	stored, _ := s.checks.Load(c.ID)
	last, _ := stored.(lastCheck)
	urgent := check.day != last.day || c.Final() && check.boards != last.boards
	compares := urgent || (check.boards != last.boards || check.bulletins != last.bulletins) && !began.Before(last.restUntil)
	if !compares && c.Final() {
		return nil
	}
	states, err := s.DB.Bulletins(ctx, c.ID)
	if err != nil {
		return fmt.Errorf("listing the bulletins: %w", err)
	}
	periods := allEndedBy(c, min(view.LastEnded(), today-1))
	slices.SortStableFunc(periods, byEnd(c))
	for _, period := range periods {
		state := states[period.String()]
		unpublished := state.Editions == 0
		if state.Withdrawn || unpublished && c.Bulletins == model.BulletinsByEditor || !unpublished && (!compares || c.Purged()) {
			continue
		}
		h, err := s.history(ctx, c, view, period, state)
		if err != nil {
			return err
		}
		if err := s.settleOne(ctx, h, today); err != nil {
			return err
		}
	}
	if compares {
		check.restUntil = s.Now().Add(restFactor * s.Now().Sub(began))
		s.checks.Store(c.ID, check)
	}
	return nil
}

// SettleAfresh is Settle, whatever this server has already compared. It is for the last chance before a purge.
func (s *Service) SettleAfresh(ctx context.Context, c *model.Campaign) error {
	s.checks.Delete(c.ID)
	return s.Settle(ctx, c)
}

func (s *Service) settleOne(ctx context.Context, h *history, today civil.Day) error {
	if h.ahead || !h.automatic() || h.state.Outdated {
		if err := s.markOutdated(ctx, h); err != nil {
			return err
		}
	}
	if h.ahead || !h.automatic() {
		return nil
	}
	next, differs, err := h.newer()
	if err != nil || !differs || len(h.editions) > 0 && !h.correctionDue(next, today) {
		return err
	}
	if h.held, err = h.emptyByDelay(ctx, next); err != nil || h.held {
		return err
	}
	err = s.Catalog.Write(ctx, func(tx *store.Tx) error { return s.addEdition(ctx, tx, h.campaign, h.state, next, true) })
	if errors.Is(err, ErrOvertaken) {
		return nil // by an editor, or by another server
	}
	return err
}

func (s *Service) markOutdated(ctx context.Context, h *history) error {
	outdated, err := h.outdated()
	if err != nil || outdated == h.state.Outdated {
		return err
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error { return tx.MarkBulletinOutdated(ctx, h.state, outdated) })
}

// outdated reports whether an editor should look at the bulletin again.
func (h *history) outdated() (bool, error) {
	if h.ahead || h.automatic() || len(h.editions) == 0 {
		return false, nil
	}
	next, differs, err := h.newer()
	return differs && next.ownFigures() != h.last().ownFigures() && next.ownFigures() != h.state.Accepted, err
}

// ErrOvertaken means that a bulletin was published or withdrawn after its state was read.
var ErrOvertaken = problem.New(problem.Conflict, "bulletin_overtaken")

// lock locks a bulletin that is still as it was seen.
func lock(ctx context.Context, tx *store.Tx, campaignID int64, period string, seen model.BulletinState) (model.BulletinState, error) {
	state, err := tx.LockBulletin(ctx, campaignID, period)
	if err != nil {
		return state, fmt.Errorf("locking the bulletin: %w", err)
	}
	if state.Editions != seen.Editions || state.Withdrawn != seen.Withdrawn {
		return state, ErrOvertaken
	}
	return state, nil
}

// addEdition stores b as the next edition. The first is announced in the same transaction, and so only once.
func (s *Service) addEdition(
	ctx context.Context, tx *store.Tx, c *model.Campaign, seen model.BulletinState, b Bulletin, automatic bool,
) error {
	state, err := lock(ctx, tx, c.ID, b.Name, seen)
	if err != nil {
		return err
	}
	if automatic { // the catalog may not show yet that an editor has taken over
		if locked, err := tx.Campaign(ctx, c.ID); err != nil {
			return fmt.Errorf("loading the campaign: %w", err)
		} else if locked.Bulletins != model.BulletinsAutomatic {
			return ErrOvertaken
		}
	}
	edition := model.BulletinEdition{Number: state.Editions + 1, PublishedAt: s.Now().UnixMilli(), Content: b.encode()}
	if err := tx.AddBulletinEdition(ctx, state.ID, edition); err != nil {
		return fmt.Errorf("storing the edition: %w", err)
	}
	if edition.Number > 1 {
		return nil
	}
	endpoints, err := tx.HoldEndpoints(ctx, c.ID)
	if err != nil {
		return fmt.Errorf("loading webhook endpoints: %w", err)
	}
	endpoints = slices.DeleteFunc(endpoints, func(e model.Endpoint) bool {
		return !e.Wants(string(outbox.BulletinPublished)) || automatic && b.Last < e.NextBulletin
	})
	if len(endpoints) == 0 {
		return nil
	}
	event := publishedEvent{Bulletin: b, Path: paths.Campaign(c.Slug).Bulletin(b.Name)}
	if s.Texts != nil {
		event.Text = s.Texts(c, b)
	}
	return outbox.EnqueueAbout(ctx, tx, s.Now(), outbox.BulletinPublished, b.Name, event, endpoints...)
}

type publishedEvent struct {
	Bulletin
	Path string            `json:"path"`
	Text map[string]string `json:"text,omitempty"`
}
