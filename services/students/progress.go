package students

import (
	"context"
	"time"

	"daka/services/badges"
	"daka/services/checkins"
	"daka/services/goals"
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
	Readings []store.Reading
	Album    badges.Album
	Goals    goals.Goals // zero while the boards are delayed
}

// Own is Progress without all that comes from the boards.
func (s *Service) Own(ctx context.Context, campaign *store.Campaign, student store.Student) (Progress, error) {
	entries, err := s.DB.Shared.Entries(ctx, student.ID)
	now := s.Now()
	progress := Progress{Now: now, History: scoring.Evaluate(campaign.Rules, store.Scored(entries), campaign.LiveCutoff(now))}
	if err == nil && campaign.ReadingCap > 0 {
		progress.Readings, err = s.DB.Shared.Readings(ctx, student.ID)
	}
	progress.Entries, progress.MakeUps = entries, checkins.OfferMakeUps(campaign, entries, now)
	progress.Album = badges.Collect(campaign, progress.History, entries, progress.Readings)
	progress.Today, _ = progress.History.On(campaign.Today(now))
	for _, entry := range entries {
		if entry.Day == progress.Today.Day && entry.Arrival > 0 {
			progress.Arrival = entry.Arrival
		}
	}
	return progress, err
}

// Progress returns a student's credits, which are always current, and their ranks.
// The neighbours are those on the current board of span.
func (s *Service) Progress(ctx context.Context, campaign *store.Campaign, student store.Student, span scoring.Span) (Progress, error) {
	progress, err := s.Own(ctx, campaign, student)
	if err != nil || student.Disqualified {
		return progress, err
	}
	var standing rankings.Standing
	var shared goals.Goals
	view, err := s.Rankings.View(ctx, campaign)
	if err == nil {
		standing, err = view.Standing(ctx, student, store.Scored(progress.Entries), span)
	}
	if err == nil {
		shared, err = s.Goals.Of(ctx, campaign, view, store.ClassOfSchool{SchoolID: student.SchoolID, Label: student.Class})
	}
	if problem.Is(err, problem.Unavailable) {
		return progress, nil
	}
	progress.Standing, progress.Goals = &standing, shared
	return progress, err
}
