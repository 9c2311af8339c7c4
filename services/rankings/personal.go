package rankings

import (
	"context"
	"slices"
	"time"

	"daka/services/board"
	"daka/services/scoring"
	"daka/services/store"
)

const neighbourRows = 5

// Place is where a student or a school stands on one board.
type Place struct {
	Rank  int64 // 0 for none
	Score int64
	Total int64
	Gap   int64 // to the next higher score; 0 at the top
}

func placeOn(ladder scoring.Ladder, score int64) Place {
	rank := ladder.Rank(score)
	// The score may be a moment newer than the ladder.
	return Place{rank, score, max(ladder.Total(), rank), ladder.Gap(score)}
}

// Place returns a student's place on the board of one period.
func (v View) Place(ctx context.Context, studentID int64, period scoring.Period) (Place, error) {
	score, err := v.score(ctx, studentID, period)
	if err != nil {
		return Place{}, err
	}
	t, err := v.table(ctx, period.String())
	if err != nil {
		return Place{}, err
	}
	return placeOn(t.students, score), nil
}

// score moves the view on if a rebuild has just replaced its version.
func (v *View) score(ctx context.Context, studentID int64, period scoring.Period) (score int64, err error) {
	if v.campaign.Final() {
		return v.finalScore(ctx, studentID, period)
	}
	err = v.reader.ask(ctx, v.version, func(ctx context.Context, from *version) error {
		v.version = from
		standing, err := from.lookups.standings.Do(ctx, studentID)
		if index, ok := from.Slot(period.String()); ok && err == nil {
			score = standing.Score(index)
		}
		return err
	})
	return score, err
}

// Neighbours returns count rows around a student who holds score in one of the current periods.
func (v View) Neighbours(ctx context.Context, student board.Member, period scoring.Period, count int) ([]Row, error) {
	if v.campaign.Final() {
		return nil, nil
	}
	slot := period.String()
	var members []board.Member
	err := v.reader.ask(ctx, v.version, func(ctx context.Context, from *version) (err error) {
		if index, ok := from.Slot(slot); ok && student.Score > 0 && from.Slots[index].Keep == board.Whole {
			members, err = from.lookups.around(ctx, student, neighbourhood{index, count})
		}
		return err
	})
	if err != nil || len(members) == 0 {
		return nil, err
	}
	t, err := v.table(ctx, slot)
	if err != nil {
		return nil, err
	}
	rows, err := v.studentRows(ctx, members, t.students)
	// The ladder may not count the student's newest score yet, which puts those below one place down.
	for i := 1; i < len(rows); i++ {
		if rows[i].Score == rows[i-1].Score {
			rows[i].Rank = rows[i-1].Rank
		} else {
			rows[i].Rank = max(rows[i].Rank, rows[i-1].Rank+countTied(rows[:i]))
		}
	}
	return rows, err
}

func countTied(rows []Row) (tied int64) {
	for _, row := range rows {
		if row.Score == rows[len(rows)-1].Score {
			tied++
		}
	}
	return tied
}

// Standing is where one student stands on all the current boards.
type Standing struct {
	Places     map[scoring.Span]Place
	Board      scoring.Period // that of Neighbours and School
	Neighbours []Row
	School     Place
	Tied       bool // someone else holds the same score on Board
	AsOf       time.Time
}

// Standing ranks a student by their own ledger, so that a check-in counts before the next refresh.
func (v View) Standing(ctx context.Context, student store.Student, entries []scoring.Entry, span scoring.Span) (Standing, error) {
	history := scoring.Evaluate(v.campaign.Rules, entries, v.version.cutoff)
	standing := Standing{
		Places: map[scoring.Span]Place{}, Board: span.Around(v.Current()), AsOf: v.version.AsOf,
	}
	var err error
	if v.campaign.Final() {
		history.Overall, err = v.finalScore(ctx, student.ID, scoring.Period{Span: scoring.Overall})
	} else if !v.reader.Reachable() {
		err = delayed(errUnreachable)
	}
	if err != nil {
		return standing, err
	}
	for _, span := range scoring.Spans() {
		period := span.Around(v.Current())
		t, err := v.table(ctx, period.String())
		if err != nil {
			return standing, err
		}
		score := history.Score(period)
		standing.Places[span] = placeOn(t.students, score)
		if period == standing.Board {
			standing.Tied = t.students.AtLeast(score)-t.students.AtLeast(score+1) > 1
		}
	}
	if standing.School, err = v.SchoolPlace(ctx, student.SchoolID, Schools, standing.Board); err != nil {
		return standing, err
	}
	member := board.Member{ID: student.ID, Score: standing.Places[span].Score}
	standing.Neighbours, err = v.Neighbours(ctx, member, standing.Board, neighbourRows)
	// The ladder may not count the student's newest score yet.
	sameScore := func(row Row) bool { return row.ID != member.ID && row.Score == member.Score }
	standing.Tied = standing.Tied || slices.ContainsFunc(standing.Neighbours, sameScore)
	return standing, err
}
