package statistics

import (
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// Report holds the figures of one filter. Disqualified students are in none of them.
type Report struct {
	Filter
	Participation
	AsOf          time.Time
	PerDay        []int64 // check-ins, from the filter's first day to its last
	GrantedPerDay []int64 // the students who have the day only because it was granted
	Runs          []int64 // Runs[n-1] counts the students whose longest run within the range is n days
	Schools       []SchoolFigures
}

// Participation compares the students who checked in within a range with those enrolled by its end.
type Participation struct {
	Enrolled, Participants, Checkins int64
	Granted                          int64 // granted days, which keep a run going but are in none of the other figures
}

// Percent returns the share of the enrolled who took part.
func (p Participation) Percent() float64 {
	// The boards may count a deleted student for a moment longer than the roster does.
	return 100 * float64(p.Participants) / float64(max(p.Enrolled, p.Participants, 1))
}

// SchoolFigures is one school's part in a report.
type SchoolFigures struct {
	ID             int64
	Name, District string
	Participation
	Started bool // someone had checked in by the range's last day
}

// NotStarted lists the schools in which nobody had checked in by the range's last day.
func (r Report) NotStarted() []SchoolFigures {
	return slices.DeleteFunc(slices.Clone(r.Schools), func(school SchoolFigures) bool { return school.Started })
}

// Report counts check-ins. For the whole campaign it reads the boards, so it fails as unavailable while the board store is
// down.
func (s *Service) Report(ctx context.Context, actor access.Actor, campaign *model.Campaign, form Form) (Report, error) {
	filter, err := s.rangeFilter(ctx, actor, campaign, form)
	if err != nil {
		return Report{}, err
	}
	if err := campaigns.RefuseIfPurged(campaign); err != nil {
		return Report{}, err
	}
	students, asOf, err := s.attendance(ctx, campaign, filter.School.ID)
	if err != nil {
		return Report{}, err
	}
	var schools []model.Enrolment
	if filter.School.ID == 0 {
		schools, err = actor.ObservedSchools(ctx, s.DB.Queries, campaign)
	} else {
		schools, err = s.DB.Enrolments(ctx, campaign.ID, filter.School.ID)
	}
	if err != nil {
		return Report{}, err
	}
	if err := s.enrolBy(ctx, campaign, filter, schools); err != nil {
		return Report{}, err
	}
	report := count(campaign.Rules, filter, schools, students)
	report.AsOf = asOf
	return report, nil
}

// enrolBy sets each school's enrolment to that at the end of the filter's last day, with the places that a lock keeps.
func (s *Service) enrolBy(ctx context.Context, campaign *model.Campaign, filter Filter, schools []model.Enrolment) error {
	late, err := s.DB.LateBySchool(ctx, campaign.ID, filter.School.ID)
	if err != nil {
		return fmt.Errorf("counting the students who came later: %w", err)
	}
	vacancies, err := s.DB.Vacancies(ctx, campaign)
	if err != nil {
		return fmt.Errorf("counting the vacant places: %w", err)
	}
	for i, school := range schools {
		schools[i].Enrolled -= late[school.SchoolID].After(filter.To)
		for _, vacant := range vacancies[school.SchoolID] {
			schools[i].Enrolled += vacant.By(filter.To)
		}
	}
	return nil
}

func (s *Service) attendance(ctx context.Context, campaign *model.Campaign, schoolID int64) ([]rankings.Attendance, time.Time, error) {
	if schoolID == 0 {
		return s.Rankings.Attendance(ctx, campaign)
	}
	asOf := s.Now()
	ledgers, err := s.DB.SchoolLedgers(ctx, schoolID)
	if err != nil {
		return nil, time.Time{}, fmt.Errorf("loading the school's ledgers: %w", err)
	}
	students := make([]rankings.Attendance, len(ledgers))
	for i, ledger := range ledgers {
		students[i] = rankings.AttendanceOf(campaign.Rules, ledger)
	}
	return students, asOf, nil
}

func count(rules scoring.Rules, filter Filter, schools []model.Enrolment, students []rankings.Attendance) Report {
	first, days := int(filter.From-rules.First), int(filter.To-filter.From)+1
	report := Report{Filter: filter, Schools: make([]SchoolFigures, len(schools))}
	report.PerDay, report.GrantedPerDay = make([]int64, days), make([]int64, days)
	bySchool := make(map[int64]*SchoolFigures, len(schools))
	for i, school := range schools {
		report.Schools[i] = SchoolFigures{
			ID: school.SchoolID, Name: school.School, District: school.District, Participation: Participation{Enrolled: school.Enrolled},
		}
		report.Enrolled += school.Enrolled
		bySchool[school.SchoolID] = &report.Schools[i]
	}
	excused := make([]bool, days)
	for i := range excused {
		excused[i] = slices.Contains(rules.Excused, filter.From+civil.Day(i))
	}
	for _, student := range students {
		if filter.District != "" && bySchool[student.School] == nil {
			continue
		}
		checkins, granted := report.add(student, first, excused)
		// The boards may still name a school that was just merged into another.
		if school := bySchool[student.School]; school != nil {
			school.addStudent(checkins, granted)
			school.Started = school.Started || checkins > 0 || cameBefore(student, first)
		}
	}
	return report
}

// add counts one student's days, starting first days into the campaign, and returns their check-ins and granted days.
func (r *Report) add(student rankings.Attendance, first int, excused []bool) (checkins, granted int64) {
	run, longest := 0, 0
	for i := range r.PerDay {
		switch {
		case student.GrantedOn(first + i):
			r.GrantedPerDay[i]++
			granted++
			run++
		case student.On(first + i):
			r.PerDay[i]++
			checkins++
			run++
		case !excused[i]:
			run = 0
		}
		longest = max(longest, run)
	}
	for len(r.Runs) < longest {
		r.Runs = append(r.Runs, 0)
	}
	if longest > 0 {
		r.Runs[longest-1]++
	}
	r.addStudent(checkins, granted)
	return checkins, granted
}

func (p *Participation) addStudent(checkins, granted int64) {
	p.Granted += granted
	p.Checkins += checkins
	p.Participants += min(checkins, 1)
}

func cameBefore(student rankings.Attendance, offset int) bool {
	for earlier := range offset {
		if student.On(earlier) && !student.GrantedOn(earlier) {
			return true
		}
	}
	return false
}
