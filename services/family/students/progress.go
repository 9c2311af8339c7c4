package students

import (
	"context"
	"time"

	"daka/services/activity/checkins"
	"daka/services/boards/goals"
	"daka/services/boards/rankings"
	"daka/services/domain/badges"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/problem"
)

// Progress is all that a student's own page shows.
type Progress struct {
	Now     time.Time
	Today   scoring.DayResult
	Arrival int // "today's Nth"
	History scoring.History
	Entries []model.Entry
	MakeUps checkins.MakeUpOffer
	// OwnRank is nil if the student is on no board, or if the boards are delayed.
	OwnRank  *rankings.OwnRank
	Readings []model.Reading
	Album    badges.Album
	Goals    goals.Goals // zero while the boards are delayed
}

// Own is Progress without all that comes from the boards.
func (s *Service) Own(ctx context.Context, campaign *model.Campaign, student model.Student) (Progress, error) {
	entries, err := s.DB.Shared.Entries(ctx, student.ID)
	now := s.Now()
	progress := Progress{Now: now, History: scoring.Evaluate(campaign.Rules, model.ScoringEntries(entries), campaign.LiveCutoff(now))}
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
func (s *Service) Progress(ctx context.Context, campaign *model.Campaign, student model.Student, span scoring.Span) (Progress, error) {
	progress, err := s.Own(ctx, campaign, student)
	if err != nil || student.Disqualified {
		return progress, err
	}
	var standing rankings.OwnRank
	var shared goals.Goals
	view, err := s.Rankings.View(ctx, campaign)
	if err == nil {
		standing, err = view.OwnRank(ctx, student, model.ScoringEntries(progress.Entries), span)
	}
	if err == nil {
		shared, err = s.Goals.Of(ctx, campaign, view, model.ClassOfSchool{SchoolID: student.SchoolID, Label: student.Class})
	}
	if problem.Is(err, problem.Unavailable) {
		return progress, nil
	}
	progress.OwnRank, progress.Goals = &standing, shared
	return progress, err
}
