package rankings

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/store"
)

// EligibleBoards is the overall boards as awards see them: without the barred schools, their classes and their students.
type EligibleBoards struct {
	OverallBoards
	Barred     model.Barred
	BarredDays []int // the checked-in days of each barred student, until the results are final
}

// Eligible loads the schools that are barred from awards, and their students' scores.
func (o OverallBoards) Eligible(ctx context.Context, q store.Queries) (EligibleBoards, error) {
	campaign := o.table.campaign
	if campaign.Final() {
		barred, err := q.ResultBarred(ctx, campaign.ResultsID)
		return EligibleBoards{OverallBoards: o, Barred: barred}, err
	}
	schools, err := q.BarredSchools(ctx, campaign.ID)
	if err != nil {
		return EligibleBoards{}, fmt.Errorf("loading barred schools: %w", err)
	}
	barred := model.Barred{Schools: schools}
	var days []int
	for _, school := range schools {
		students, err := o.StudentsOf(ctx, q, school)
		if err != nil {
			return EligibleBoards{}, fmt.Errorf("scoring barred school %d: %w", school, err)
		}
		for _, student := range students {
			days = append(days, student.Days)
			if student.Score > 0 {
				barred.Scores = append(barred.Scores, model.BarredScore{School: school, Division: student.Division, Score: student.Score})
			}
		}
	}
	return EligibleBoards{OverallBoards: o, Barred: barred, BarredDays: days}, nil
}

// ScoredStudent is a student who has credits or checked-in days, without their rank.
type ScoredStudent struct {
	model.Placing
	ClassID int64
}

// StudentsOf scores one school's students from their ledgers, up to the boards' cut-off.
func (o OverallBoards) StudentsOf(ctx context.Context, q store.Queries, schoolID int64) (students []ScoredStudent, err error) {
	campaign := o.table.campaign
	ledgers, err := q.SchoolLedgers(ctx, schoolID)
	if err != nil {
		return nil, err
	}
	for _, student := range ledgers {
		history := scoring.Evaluate(campaign.Rules, student.Entries, o.table.cutoff)
		if (history.Overall > 0 || history.CheckedDays > 0) && !student.Disqualified && o.table.directory.schoolByID[schoolID] != nil {
			students = append(students, ScoredStudent{Placing: model.Placing{
				Board: string(Students), MemberID: student.StudentID, SchoolID: schoolID, Score: history.Overall, Days: history.CheckedDays,
				Division: campaign.Divisions.Of(student.Grade),
			}, ClassID: student.ClassID})
		}
	}
	return students, nil
}

// Bars reports whether a placing is barred from awards. A district never is, whatever its schools did.
func (e EligibleBoards) Bars(placing model.Placing) bool {
	return slices.Contains(e.Barred.Schools, placing.SchoolID) && ParseAwardBoard(placing.Board).Kind.Unit() != District
}

// Histogram returns the scores on an award board that aren't barred.
func (e EligibleBoards) Histogram(awardBoard AwardBoard) scoring.Histogram {
	if len(e.Barred.Schools) == 0 {
		return e.OverallBoards.Histogram(awardBoard)
	}
	holders, d, query := map[int64]int64{}, e.table.directory, e.Query(awardBoard)
	for _, group := range e.Placings(awardBoard, nil) {
		if !e.Bars(group) {
			holders[group.Score]++
		}
	}
	if awardBoard.Kind.Unit() == Student {
		holders = e.table.holders(query)
		for _, student := range e.Barred.Scores {
			school := d.schoolByID[student.School]
			if school != nil && d.areaOf(query).holds(area{district: school.District, division: student.Division}) {
				holders[student.Score]--
			}
		}
	}
	maps.DeleteFunc(holders, func(_, count int64) bool { return count <= 0 }) // a live ledger may be ahead of its boards
	return scoring.NewHistogram(holders)
}
