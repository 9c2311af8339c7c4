package students

import (
	"context"
	"fmt"
	"time"

	"daka/services/activity/checkins"
	"daka/services/boards/goals"
	"daka/services/boards/rankings"
	"daka/services/domain/badges"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/problem"
)

// Progress is everything that a student's own page shows.
type Progress struct {
	Now     time.Time
	Today   scoring.DayResult
	Arrival int // the student was today's Nth to check in
	History scoring.History
	Entries []model.Entry
	MakeUps checkins.MakeUpOffer
	// OwnRank is nil if the student is on no board, or if the boards are delayed.
	OwnRank  *rankings.OwnRank
	Readings []model.Reading
	Album    badges.Album
	Goals    goals.Goals // zero while the boards are delayed
}

// Own is Progress without the parts that come from the boards.
func (s *Service) Own(ctx context.Context, campaign *model.Campaign, student model.Student) (Progress, error) {
	entries, err := s.DB.Shared.Entries(ctx, student.ID)
	if err != nil {
		return Progress{}, fmt.Errorf("loading the ledger: %w", err)
	}
	now := s.Now()
	progress := Progress{Now: now, History: scoring.Evaluate(campaign.Rules, model.ScoringEntries(entries), campaign.LiveCutoff(now))}
	if campaign.ReadingCap > 0 {
		if progress.Readings, err = s.DB.Shared.Readings(ctx, student.ID); err != nil {
			return Progress{}, fmt.Errorf("loading the readings: %w", err)
		}
	}
	progress.Entries = entries
	progress.MakeUps = checkins.OfferMakeUps(campaign, entries, now)
	progress.Album = badges.Collect(campaign, progress.History, entries, progress.Readings)
	progress.Today, _ = progress.History.On(campaign.Today(now))
	for _, entry := range entries {
		if entry.Day == progress.Today.Day && entry.Arrival > 0 {
			progress.Arrival = entry.Arrival
		}
	}
	return progress, nil
}

// Progress returns a student's credits, which are always current, and their ranks, which are left out while the boards are unavailable.
// span selects the board from which the student's neighbours are taken.
func (s *Service) Progress(ctx context.Context, campaign *model.Campaign, student model.Student, span scoring.Span) (Progress, error) {
	progress, err := s.Own(ctx, campaign, student)
	if err != nil {
		return Progress{}, err
	}
	if student.Disqualified {
		return progress, nil
	}
	err = s.addBoards(ctx, &progress, campaign, student, span)
	if err != nil && !problem.Is(err, problem.Unavailable) {
		return Progress{}, err
	}
	return progress, nil
}

// addBoards fills in the own rank and the goals. On an error it leaves progress unchanged.
func (s *Service) addBoards(
	ctx context.Context, progress *Progress, campaign *model.Campaign, student model.Student, span scoring.Span,
) error {
	view, err := s.Rankings.View(ctx, campaign)
	if err != nil {
		return err
	}
	ownRank, err := view.OwnRank(ctx, student, model.ScoringEntries(progress.Entries), span)
	if err != nil {
		return err
	}
	shared, err := s.Goals.Of(ctx, campaign, view, model.ClassOfSchool{SchoolID: student.SchoolID, Label: student.Class})
	if err != nil {
		return err
	}
	progress.OwnRank = &ownRank
	progress.Goals = shared
	return nil
}
