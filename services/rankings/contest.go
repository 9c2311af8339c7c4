package rankings

import (
	"context"
	"errors"
	"maps"
	"slices"

	"daka/services/scoring"
	"daka/services/store"
)

// Contest is a league as the awards see it: without the schools that are barred from them, their classes and their students.
type Contest struct {
	League
	Barred store.Barred
}

// Contest finds out who is barred.
func (l League) Contest(ctx context.Context, q store.Queries) (c Contest, err error) {
	c.League = l
	if campaign := l.table.campaign; campaign.Final() {
		c.Barred, err = q.ResultBarred(ctx, campaign.ResultsID)
		return c, err
	}
	c.Barred.Schools, err = q.BarredSchools(ctx, l.table.campaign.ID)
	for _, school := range c.Barred.Schools {
		students, studentsErr := l.StudentsOf(ctx, q, school)
		for _, student := range students {
			c.Barred.Scores = append(c.Barred.Scores, store.BarredScore{School: school, Division: student.Division, Score: student.Score})
		}
		err = errors.Join(err, studentsErr)
	}
	return c, err
}

// Contender is a student on the city's overall board, without their rank.
type Contender struct {
	store.Placing
	ClassID int64
}

// StudentsOf scores one school's students from their ledgers, to the league's cut-off.
func (l League) StudentsOf(ctx context.Context, q store.Queries, schoolID int64) (students []Contender, err error) {
	campaign := l.table.campaign
	ledgers, err := q.SchoolLedgers(ctx, schoolID)
	for _, student := range ledgers {
		score := scoring.Evaluate(campaign.Rules, student.Entries, l.table.cutoff).Overall
		if score > 0 && !student.Disqualified && l.table.directory.schoolByID[schoolID] != nil {
			students = append(students, Contender{store.Placing{
				Board: string(Students), MemberID: student.StudentID, SchoolID: schoolID, Score: score,
				Division: campaign.Divisions.Of(student.Grade),
			}, student.ClassID})
		}
	}
	return students, err
}

// Bars reports whether a placing can win nothing. A district's can, whatever its schools did.
func (c Contest) Bars(placing store.Placing) bool {
	return slices.Contains(c.Barred.Schools, placing.SchoolID) && ArenaOf(placing.Board).Kind.Unit() != District
}

// Ladder returns the scores in an arena that can win.
func (c Contest) Ladder(arena Arena) scoring.Ladder {
	if len(c.Barred.Schools) == 0 {
		return c.League.Ladder(arena)
	}
	holders, d, query := map[int64]int64{}, c.table.directory, c.Query(arena)
	for _, group := range c.Placings(arena, nil) {
		if !c.Bars(group) {
			holders[group.Score]++
		}
	}
	if arena.Kind.Unit() == Student {
		holders = c.table.holders(query)
		for _, student := range c.Barred.Scores {
			if school := d.schoolByID[student.School]; school != nil && d.areaOf(query).holds(area{school.District, student.Division}) {
				holders[student.Score]--
			}
		}
	}
	maps.DeleteFunc(holders, func(_, count int64) bool { return count <= 0 }) // a live ledger may be ahead of its boards
	return scoring.NewLadder(holders)
}
