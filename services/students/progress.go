package students

import (
	"context"
	"time"

	"daka/services/checkins"
	"daka/services/problem"
	"daka/services/rankings"
	"daka/services/scoring"
	"daka/services/store"
)

// Progress is all that a student's own page shows.
type Progress struct {
	Now     time.Time
	Today   scoring.DayResult
	Arrival int // "today's Nth"
	History scoring.History
	Entries []store.Entry
	MakeUps checkins.MakeUpOffer
	// Standing is nil if the student is on no board, or if the boards are delayed.
	Standing *rankings.Standing
}

// Progress returns a student's credits, which are always current, and their ranks.
// The neighbours are those on the current board of span.
func (s *Service) Progress(ctx context.Context, campaign *store.Campaign, student store.Student, span scoring.Span) (Progress, error) {
	entries, err := s.DB.Shared.Entries(ctx, student.ID)
	if err != nil {
		return Progress{}, err
	}
	now, scored := s.Now(), store.Scored(entries)
	progress := Progress{Now: now, History: scoring.Evaluate(campaign.Rules, scored, campaign.LiveCutoff(now))}
	progress.Entries, progress.MakeUps = entries, checkins.OfferMakeUps(campaign, entries, now)
	progress.Today, _ = progress.History.On(campaign.Today(now))
	for _, entry := range entries {
		if entry.Day == progress.Today.Day && entry.Arrival > 0 {
			progress.Arrival = entry.Arrival
		}
	}
	if student.Disqualified {
		return progress, nil
	}
	var standing rankings.Standing
	view, err := s.Rankings.View(ctx, campaign)
	if err == nil {
		standing, err = view.Standing(ctx, student, scored, span)
	}
	if problem.Is(err, problem.Unavailable) {
		return progress, nil
	}
	progress.Standing = &standing
	return progress, err
}
