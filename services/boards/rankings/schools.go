package rankings

import (
	"context"
	"time"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/problem"
)

const trendDays = 14

// Profile holds one school's public figures. Its places are city-wide, except InDistrict, and zero on boards that
// aren't public.
type Profile struct {
	model.SchoolSize
	AsOf          time.Time
	Places        map[scoring.Span]Place
	PerStudent    Place
	Participation Place
	InDistrict    Place
	Enrolled      int64 // as the overall boards divide by it
	Participants  int64
	Checkins      int64
	Trend         []DayScore
}

// DayScore is a school's sum of one day.
type DayScore struct {
	Day   civil.Day
	Score int64
}

// School finds a school that has a public page, or the one that it was merged into.
func (v View) School(ctx context.Context, id int64) (model.SchoolSize, error) {
	if !HasSchoolPages(v.campaign) {
		return model.SchoolSize{}, problem.New(problem.NotFound, "no_page")
	}
	d, err := v.directory(ctx)
	if err != nil {
		return model.SchoolSize{}, err
	}
	return d.publicSchool(id)
}

// Profile returns a school's ranks, participation and latest days.
func (v View) Profile(ctx context.Context, school model.SchoolSize) (Profile, error) {
	profile := Profile{SchoolSize: school, AsOf: v.stored.AsOf, Places: map[scoring.Span]Place{}}
	var failure error
	place := func(slot string, query Query) Place {
		t, err := v.table(ctx, slot)
		if err != nil {
			failure = err
			return Place{}
		}
		return t.ranking(query).place(school.SchoolID)
	}
	schools, overall := Query{Kind: Schools}, string(scoring.Overall)
	profile.Participants = place(participantsSlot, schools).Score
	t, err := v.table(ctx, overall)
	if err != nil {
		return profile, err
	}
	profile.Enrolled = t.schoolSize(school.SchoolID, 0).enrolled
	if PerStudent.Public(v.campaign) {
		profile.PerStudent = place(overall, Query{Kind: PerStudent})
	}
	if Participation.Public(v.campaign) {
		profile.Participation = place(overall, Query{Kind: Participation})
	}
	if !Schools.Public(v.campaign) { // check-ins and each day's credits would give that board away
		return profile, failure
	}
	for _, span := range scoring.Spans() {
		profile.Places[span] = place(span.Around(v.Current()).String(), schools)
	}
	if school.District != "" {
		profile.InDistrict = place(overall, Query{Kind: Schools, District: school.District})
	}
	profile.Checkins = place(checkinsSlot, schools).Score
	for day := max(v.campaign.First, v.Current()-trendDays+1); day <= v.stored.Cutoff.Current; day++ {
		profile.Trend = append(profile.Trend, DayScore{Day: day, Score: place(day.String(), schools).Score})
	}
	return profile, failure
}
