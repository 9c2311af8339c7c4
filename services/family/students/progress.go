package students

import (
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/activity/checkins"
	"daka/services/boards/goals"
	"daka/services/boards/rankings"
	"daka/services/domain/badges"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/problem"
)

// Progress is what a student's own pages show of their credits, badges and ranks.
type Progress struct {
	Now     time.Time
	Today   scoring.DayResult
	Arrival int // the student was today's Nth to check in; 0 while the students' board is off
	History scoring.History
	Entries []model.Entry
	Granted []model.Entry // the granted days that stand, with their reasons; on Today, only the latest
	Revoked []civil.Day   // the days lost by a grant's reversal; on Today, only the latest
	MakeUps checkins.MakeUpOffer
	Overall rankings.Place // zero if the student has no rank, or if the boards are delayed
	// OwnRank is nil if the student is on no board, or if the boards are delayed.
	OwnRank  *rankings.OwnRank
	Readings []model.Reading
	Album    badges.Album
	Goals    goals.Goals // zero while the boards are delayed
}

// credits scores a student's ledger, so that their credits are current even while the boards are delayed.
func (s *Service) credits(ctx context.Context, campaign *model.Campaign, student model.Student) (Progress, error) {
	entries, err := s.DB.Shared.Entries(ctx, student.ID)
	if err != nil {
		return Progress{}, fmt.Errorf("loading the ledger: %w", err)
	}
	return scored(campaign, entries, s.Now()), nil
}

func scored(campaign *model.Campaign, entries []model.Entry, now time.Time) Progress {
	history := scoring.Evaluate(campaign.Rules, model.ScoringEntries(entries), campaign.LiveCutoff(now))
	today, _ := history.On(campaign.Today(now))
	return Progress{Now: now, Today: today, History: history, Entries: entries}
}

// ProgressOf returns the part of Progress that follows from a student's own entries and readings.
func ProgressOf(campaign *model.Campaign, entries []model.Entry, readings []model.Reading, now time.Time) Progress {
	progress := scored(campaign, entries, now)
	progress.collect(campaign, readings)
	return progress
}

// collect adds the readings, the make-ups on offer and the badges to a scored ledger.
func (p *Progress) collect(campaign *model.Campaign, readings []model.Reading) {
	p.Readings = slices.DeleteFunc(slices.Clone(readings), model.Reading.Empty)
	p.MakeUps = checkins.OfferMakeUps(campaign, p.Entries, p.Now)
	p.Album = badges.Collect(campaign, p.History, p.Entries, p.Readings)
}

// Own is Progress without the parts that come from the boards.
func (s *Service) Own(ctx context.Context, campaign *model.Campaign, student model.Student) (Progress, error) {
	return s.own(ctx, campaign, student, time.Time{})
}

func (s *Service) own(ctx context.Context, campaign *model.Campaign, student model.Student, grantedSince time.Time) (Progress, error) {
	progress, err := s.credits(ctx, campaign, student)
	if err != nil {
		return Progress{}, err
	}
	if progress.Granted, err = s.grantedDays(ctx, progress.Entries, grantedSince); err != nil {
		return Progress{}, err
	}
	progress.Revoked = progress.takenBack(grantedSince)
	var readings []model.Reading
	if campaign.HasHadReading() {
		if readings, err = s.DB.Shared.Readings(ctx, student.ID); err != nil {
			return Progress{}, fmt.Errorf("loading the readings: %w", err)
		}
	}
	progress.collect(campaign, readings)
	if rankings.Students.Off(campaign) { // a place in the day's order ranks a child too
		return progress, nil
	}
	if progress.Arrival, err = s.Arrivals.Place(ctx, campaign, progress.Entries, progress.Today.Day); err != nil {
		return Progress{}, err
	}
	return progress, nil
}

// Today is Own with the student's overall place.
func (s *Service) Today(ctx context.Context, campaign *model.Campaign, student model.Student) (Progress, error) {
	progress, err := s.own(ctx, campaign, student, s.Now().Add(-grantIsNews))
	if err != nil {
		return Progress{}, err
	}
	err = s.fromBoards(ctx, campaign, student, func(view rankings.View) (err error) {
		progress.Overall, err = view.OwnPlace(ctx, student, model.ScoringEntries(progress.Entries))
		return err
	})
	return progress, err
}

// Ranks returns a student's credits and all their ranks. span selects the board on which their class and their area are ranked.
func (s *Service) Ranks(ctx context.Context, campaign *model.Campaign, student model.Student, span scoring.Span) (Progress, error) {
	progress, err := s.credits(ctx, campaign, student)
	if err != nil {
		return Progress{}, err
	}
	err = s.fromBoards(ctx, campaign, student, func(view rankings.View) error {
		own, err := view.OwnRank(ctx, student, model.ScoringEntries(progress.Entries), span)
		if err != nil {
			return err
		}
		progress.OwnRank = &own
		return nil
	})
	return progress, err
}

// Progress is Own with the goals that the student shares.
func (s *Service) Progress(ctx context.Context, campaign *model.Campaign, student model.Student) (Progress, error) {
	progress, err := s.Own(ctx, campaign, student)
	if err != nil {
		return Progress{}, err
	}
	err = s.fromBoards(ctx, campaign, student, func(view rankings.View) (err error) {
		progress.Goals, err = s.Goals.Of(ctx, campaign, view, model.ClassOfSchool{SchoolID: student.SchoolID, Label: student.Class})
		return err
	})
	return progress, err
}

// fromBoards calls read, unless the student is on no board. Delayed boards are no error, since a page still shows without them.
func (s *Service) fromBoards(ctx context.Context, campaign *model.Campaign, student model.Student, read func(rankings.View) error) error {
	if student.Disqualified {
		return nil
	}
	view, err := s.Rankings.View(ctx, campaign)
	if err == nil {
		err = read(view)
	}
	if problem.Is(err, problem.Unavailable) {
		return nil
	}
	return err
}
