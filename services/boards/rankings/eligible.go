package rankings

import (
	"context"
	"errors"
	"maps"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/store"
)

// EligibleBoards is a league as the awards see it: without the schools that are barred from them, their classes and their students.
type EligibleBoards struct {
	OverallBoards
	Barred model.Barred
}

// Eligible finds out who is barred.
func (l OverallBoards) Eligible(ctx context.Context, q store.Queries) (c EligibleBoards, err error) {
	c.OverallBoards = l
	if campaign := l.table.campaign; campaign.Final() {
		c.Barred, err = q.ResultBarred(ctx, campaign.ResultsID)
		return c, err
	}
	c.Barred.Schools, err = q.BarredSchools(ctx, l.table.campaign.ID)
	for _, school := range c.Barred.Schools {
		students, studentsErr := l.StudentsOf(ctx, q, school)
		for _, student := range students {
			c.Barred.Scores = append(c.Barred.Scores, model.BarredScore{School: school, Division: student.Division, Score: student.Score})
		}
		err = errors.Join(err, studentsErr)
	}
	return c, err
}

// ScoredStudent is a student on the city's overall board, without their rank.
type ScoredStudent struct {
	model.Placing
	ClassID int64
}

// StudentsOf scores one school's students from their ledgers, to the league's cut-off.
func (l OverallBoards) StudentsOf(ctx context.Context, q store.Queries, schoolID int64) (students []ScoredStudent, err error) {
	campaign := l.table.campaign
	ledgers, err := q.SchoolLedgers(ctx, schoolID)
	for _, student := range ledgers {
		score := scoring.Evaluate(campaign.Rules, student.Entries, l.table.cutoff).Overall
		if score > 0 && !student.Disqualified && l.table.directory.schoolByID[schoolID] != nil {
			students = append(students, ScoredStudent{Placing: model.Placing{
				Board: string(Students), MemberID: student.StudentID, SchoolID: schoolID, Score: score,
				Division: campaign.Divisions.Of(student.Grade),
			}, ClassID: student.ClassID})
		}
	}
	return students, err
}

// Bars reports whether a placing can win nothing. A district's can, whatever its schools did.
func (c EligibleBoards) Bars(placing model.Placing) bool {
	return slices.Contains(c.Barred.Schools, placing.SchoolID) && ParseAwardBoard(placing.Board).Kind.Unit() != District
}

// Histogram returns the scores in an arena that can win.
func (c EligibleBoards) Histogram(awardBoard AwardBoard) scoring.Histogram {
	if len(c.Barred.Schools) == 0 {
		return c.OverallBoards.Histogram(awardBoard)
	}
	holders, d, query := map[int64]int64{}, c.table.directory, c.Query(awardBoard)
	for _, group := range c.Placings(awardBoard, nil) {
		if !c.Bars(group) {
			holders[group.Score]++
		}
	}
	if awardBoard.Kind.Unit() == Student {
		holders = c.table.holders(query)
		for _, student := range c.Barred.Scores {
			if school := d.schoolByID[student.School]; school != nil && d.areaOf(query).holds(area{
				district: school.District, division: student.Division,
			}) {
				holders[student.Score]--
			}
		}
	}
	maps.DeleteFunc(holders, func(_, count int64) bool { return count <= 0 }) // a live ledger may be ahead of its boards
	return scoring.NewHistogram(holders)
}
