package rankings

import (
	"cmp"
	"context"
	"slices"
	"time"

	"daka/services/problem"
	"daka/services/scoring"
	"daka/services/store"
)

const (
	hundredths = 100
	trendDays  = 14
)

// rankSchools ranks schools by their sums, or for PerStudent by the hundredths that readers see,
// so that two schools that show the same score share a rank.
func rankSchools(kind Kind, campaign *store.Campaign, schools []store.SchoolSize, sums map[int64]int64) ([]Row, scoring.Ladder) {
	names, scores := map[int64]string{}, map[int64]int64{}
	for _, school := range schools {
		id, size := school.SchoolID, school.Size()
		names[id] = school.School
		if kind == Schools {
			scores[id] = sums[id]
		} else if size >= int64(max(1, campaign.MinEnrolment)) {
			scores[id] = (sums[id]*hundredths + size/2) / size
		}
	}
	members := membersOf(scores)
	ladder := ladderOf(members)
	rows := make([]Row, len(members))
	for i, member := range members {
		rows[i] = Row{ID: member.ID, Rank: ladder.Rank(member.Score), Name: names[member.ID], Score: member.Score}
	}
	return rows, ladder
}

// SchoolPlace returns a school's place on a school board.
func (v View) SchoolPlace(ctx context.Context, schoolID int64, kind Kind, period scoring.Period) (Place, error) {
	t, err := v.table(ctx, period.String())
	if err != nil {
		return Place{}, err
	}
	if kind == Schools {
		return placeOn(t.schools, t.sums[schoolID]), nil
	}
	d, err := v.reader.directory(ctx, v.campaign)
	if err != nil {
		return Place{}, err
	}
	rows, ladder := rankSchools(kind, v.campaign, d.schools, t.sums)
	if index := slices.IndexFunc(rows, func(row Row) bool { return row.ID == schoolID }); index >= 0 {
		return placeOn(ladder, rows[index].Score), nil
	}
	return placeOn(ladder, 0), nil
}

// Profile is what is public of one school.
type Profile struct {
	store.SchoolSize
	AsOf         time.Time
	Places       map[scoring.Span]Place
	PerStudent   Place
	Participants int64
	Checkins     int64
	Trend        []DayScore
}

// DayScore is a school's sum of one day.
type DayScore struct {
	Day   scoring.Day
	Score int64
}

// Version returns a value that changes whenever any score or school in the view may have.
func (v View) Version() Version {
	return Version{edition: v.version.edition(), revisions: revisions{v.campaign.Revision, v.campaign.RosterRevision}}
}

// School finds one of the campaign's schools, or the one that it was merged into.
func (v View) School(ctx context.Context, id int64) (store.SchoolSize, error) {
	d, err := v.reader.directory(ctx, v.campaign)
	if err != nil {
		return store.SchoolSize{}, err
	}
	id = cmp.Or(d.closed[id], id)
	if index := slices.IndexFunc(d.schools, func(s store.SchoolSize) bool { return s.SchoolID == id }); index >= 0 {
		return d.schools[index], nil
	}
	return store.SchoolSize{}, problem.New(problem.NotFound, "no_school")
}

// Profile returns a school's ranks, participation and latest days.
func (v View) Profile(ctx context.Context, school store.SchoolSize) (Profile, error) {
	profile := Profile{SchoolSize: school, AsOf: v.version.AsOf, Places: map[scoring.Span]Place{}}
	var failure error
	place := func(slot string) Place {
		t, err := v.table(ctx, slot)
		if err != nil {
			failure = err
			return Place{}
		}
		return placeOn(t.schools, t.sums[school.SchoolID])
	}
	for _, span := range scoring.Spans() {
		profile.Places[span] = place(span.Around(v.Current()).String())
	}
	profile.Participants, profile.Checkins = place(participantsSlot).Score, place(checkinsSlot).Score
	for day := max(v.campaign.First, v.Current()-trendDays+1); day <= v.version.cutoff.Current; day++ {
		profile.Trend = append(profile.Trend, DayScore{day, place(day.String()).Score})
	}
	if failure == nil {
		profile.PerStudent, failure = v.SchoolPlace(ctx, school.SchoolID, PerStudent, scoring.Period{Span: scoring.Overall})
	}
	return profile, failure
}
