package bulletin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/problem"
)

// The reasons why a day or a week of the campaign has no bulletin to read.
var (
	ErrNotYet    = problem.New(problem.NotFound, "bulletin_not_yet")
	ErrHeld      = problem.New(problem.NotFound, "bulletin_held")
	ErrWithdrawn = problem.New(problem.NotFound, "bulletin_withdrawn")
)

// Absence returns which of those reasons err is, or nil.
func Absence(err error) *problem.Problem {
	for _, reason := range []*problem.Problem{ErrNotYet, ErrHeld, ErrWithdrawn} {
		if errors.Is(err, reason) {
			return reason
		}
	}
	return nil
}

const latest = "latest"

// Parse reads the name of a day or a week of the campaign, such as 2026-12-25 or 2026-W52, whether it is published or not.
func Parse(c *model.Campaign, name string) (scoring.Period, error) {
	if name == latest {
		name = string(scoring.Daily)
	}
	period, known := scoring.ParsePeriod(name, c.First)
	if !known || period.Span != scoring.Daily && period.Span != scoring.Weekly || !c.Touches(period) {
		return period, problem.New(problem.NotFound, "no_bulletin", "First", c.First.String(), "Last", c.Last.String())
	}
	return period, nil
}

// isAlias reports whether the name that Parse read as period stands for the last day or week.
func isAlias(name string, period scoring.Period) bool {
	return name == latest || name == string(period.Span)
}

// endedBy lists the days, or the weeks, that are over once the given day is. A draft has none.
func endedBy(c *model.Campaign, ended civil.Day, span scoring.Span) []scoring.Period {
	if c.Draft || ended < c.First {
		return nil
	}
	return slices.DeleteFunc(span.Between(c.First, min(ended, c.Last)), func(period scoring.Period) bool {
		_, last := daysOf(c, period)
		return last > ended
	})
}

// allEndedBy is endedBy for the days and then the weeks.
func allEndedBy(c *model.Campaign, ended civil.Day) []scoring.Period {
	return slices.Concat(endedBy(c, ended, scoring.Daily), endedBy(c, ended, scoring.Weekly))
}

// Version changes whenever a Reading may have.
type Version struct {
	boards    rankings.Version
	bulletins int64
	frozen    bool
	unsettled civil.Day
}

// Reading is one edition as the public may read it now. It is shared between requests: don't modify it.
type Reading struct {
	Bulletin
	Version     Version
	Editions    []Bulletin       // all that can be read, the oldest first
	Days, Weeks []scoring.Period // those that have a bulletin
}

type readingKey struct {
	campaignID int64
	period     scoring.Period
	alias      bool
}

type cachedReading struct {
	Reading
	absence error
}

// Read returns a published bulletin. The names latest, day and week mean the last one published, and an empty edition the latest.
// With an error for which Absence has a reason, the Reading still has its Period and Version.
func (s *Service) Read(ctx context.Context, c *model.Campaign, name, edition string) (Reading, error) {
	period, err := Parse(c, name)
	if err != nil {
		return Reading{}, err
	}
	view, err := s.Rankings.AwaitView(ctx, c)
	if err != nil {
		return Reading{}, err
	}
	key := readingKey{campaignID: c.ID, period: period, alias: isAlias(name, period)}
	version := Version{
		boards: view.Version(), bulletins: c.BulletinRevision, frozen: c.FrozenBy(s.Now()),
		unsettled: min(firstUnsettled(c, s.Now()), c.Last+1),
	}
	cached, err := s.readings().At(ctx, key, version, func(ctx context.Context) (cachedReading, error) {
		reading, err := s.read(ctx, c, view, key)
		reading.Version = version
		if Absence(err) != nil {
			reading.Period = period
			return cachedReading{Reading: reading, absence: err}, nil
		}
		return cachedReading{Reading: reading}, err
	})
	if err != nil {
		return Reading{}, err
	}
	reading := cached.Reading
	if cached.absence != nil || edition == "" {
		return reading, cached.absence
	}
	at := slices.IndexFunc(reading.Editions, func(b Bulletin) bool { return strconv.Itoa(b.Edition.Number) == edition })
	if at < 0 {
		return Reading{}, problem.New(problem.NotFound, "no_edition")
	}
	reading.Bulletin = reading.Editions[at]
	return reading, nil
}

func (s *Service) read(ctx context.Context, c *model.Campaign, view rankings.View, key readingKey) (r Reading, err error) {
	states, err := s.DB.Bulletins(ctx, c.ID)
	if err != nil {
		return r, fmt.Errorf("listing the bulletins: %w", err)
	}
	published := func(span scoring.Span) []scoring.Period {
		return slices.DeleteFunc(endedBy(c, view.LastEnded(), span), func(period scoring.Period) bool {
			state := states[period.String()]
			return state.Withdrawn || state.Editions == 0 && !s.firstEditionDue(c, period, state)
		})
	}
	r.Days, r.Weeks = published(scoring.Daily), published(scoring.Weekly)
	var candidates []scoring.Period
	if key.alias {
		candidates = published(key.period.Span)
	} else if slices.Contains(endedBy(c, view.LastEnded(), key.period.Span), key.period) {
		candidates = []scoring.Period{key.period}
	}
	err = ErrNotYet
	for _, period := range slices.Backward(candidates) {
		var h *history
		if h, err = s.historyToRead(ctx, c, view, period, states[period.String()]); err != nil {
			return r, err
		}
		if r.Editions, err = h.readable(ctx); err == nil {
			r.Bulletin = r.Editions[len(r.Editions)-1]
		}
		if Absence(err) == nil {
			break
		}
	}
	return r, err
}
