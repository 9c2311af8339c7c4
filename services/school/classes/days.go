package classes

import (
	"context"
	"fmt"
	"time"

	"daka/services/activity/checkins"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// Prospect says how a child stands with a finisher's certificate.
type Prospect string

// The prospects.
const (
	Reached    Prospect = "reached"
	OnTheWay   Prospect = "on_the_way"
	NoDaySpare Prospect = "no_day_spare" // they need every day that is left, and every make-up
	OutOfReach Prospect = "out_of_reach"
	Barred     Prospect = "barred" // they are disqualified
)

// Attendance is one child's days so far.
type Attendance struct {
	model.Student
	History  scoring.History
	Needs    int // more days, for a finisher's certificate
	Prospect Prospect
}

// Days is a class's attendance, child by child.
type Days struct {
	School   model.School
	Class    string
	Today    civil.Day
	Children []Attendance
}

// Days returns the attendance of a class in the actor's scope.
func (s *Service) Days(ctx context.Context, actor access.Actor, campaign *model.Campaign, schoolID int64, class string) (Days, error) {
	school, students, err := s.inClass(ctx, actor, campaign.ID, schoolID, &class)
	if err != nil {
		return Days{}, err
	}
	ids := make([]int64, len(students))
	for i, student := range students {
		ids[i] = student.ID
	}
	entries, err := s.DB.EntriesBetween(ctx, ids, campaign.First, campaign.Last)
	if err != nil {
		return Days{}, fmt.Errorf("reading the ledgers: %w", err)
	}
	ledgers := model.EntriesByStudent(entries)
	now := s.Now()
	days := Days{School: school, Class: class, Today: campaign.Today(now)}
	for _, student := range byClass(students)[class] {
		days.Children = append(days.Children, attendanceOf(campaign, student, ledgers[student.ID], now))
	}
	return days, nil
}

// DaysToExport is Days for a download, which the audit log records.
func (s *Service) DaysToExport(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, schoolID int64, class string,
) (Days, error) {
	days, err := s.Days(ctx, actor, campaign, schoolID, class)
	if err != nil {
		return Days{}, err
	}
	return days, s.DB.Audit(ctx, actor.AuditEntry(s.Now(), "export_class_days", campaign.ID, days.School.Name+" "+days.Class))
}

func attendanceOf(campaign *model.Campaign, student model.Student, entries []model.Entry, now time.Time) Attendance {
	child := Attendance{Student: student, History: scoring.Evaluate(campaign.Rules, model.ScoringEntries(entries), campaign.LiveCutoff(now))}
	child.Needs = max(0, campaign.FinisherDays()-child.History.CheckedDays)

	// Today counts even after the daily hours, since a teacher can still record it.
	today := campaign.Today(now)
	possible := max(0, int(campaign.Last-max(today, campaign.First))+1)
	if result, _ := child.History.On(today); result.Status == scoring.CheckedIn {
		possible--
	}
	makeUps := checkins.OfferMakeUps(campaign, entries, now)
	possible += min(makeUps.Left, len(makeUps.Days))

	switch {
	case student.Disqualified:
		child.Prospect = Barred
	case child.Needs == 0:
		child.Prospect = Reached
	case child.Needs < possible:
		child.Prospect = OnTheWay
	case child.Needs == possible:
		child.Prospect = NoDaySpare
	default:
		child.Prospect = OutOfReach
	}
	return child
}
