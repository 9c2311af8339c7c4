package store

import (
	"context"
	"errors"
)

// Edit says what a transaction changed. This file alone knows which derived data that outdates.
// Entries need none: ledger.Append marks their students.
type Edit struct {
	pages    bool    // the campaign's revision: cached pages, tasks, names, surveys, and results that staff have seen
	roster   bool    // its roster's revision: the directory of classes and enrolments, and imports that were planned
	boards   bool    // every standing and seal
	students []int64 // their standings and seals
	school   int64   // the district and division in the standings of its students,
	class    int64   // or only in those of this class
	at       int64
}

// ContentEdit is a change to what pages say, other than scores: a public name, a task, a locked enrolment, the results.
func ContentEdit() Edit { return Edit{pages: true} }

// RosterEdit is a change to who is in which class.
func RosterEdit() Edit { return Edit{roster: true} }

// SchoolsEdit is a change to the schools or classes themselves.
func SchoolsEdit() Edit { return Edit{pages: true, roster: true} }

// ScoresEdit says that some students were moved, merged, disqualified or reinstated.
func ScoresEdit(at int64, studentIDs ...int64) Edit { return Edit{students: studentIDs, at: at} }

// GroupingEdit says that a school has another district or, with a class, that this has another grade.
func GroupingEdit(at, schoolID, classID int64) Edit {
	return Edit{school: schoolID, class: classID, at: at}
}

// HistoryEdit is a change to more scores than are worth marking one by one.
func HistoryEdit() Edit { return Edit{boards: true} }

func deletionEdit(at, studentID int64) Edit {
	return Edit{pages: true, roster: true, students: []int64{studentID}, at: at}
}

// Edited makes every server drop what an edit of a campaign outdates. One that raises a revision also locks the campaign.
func (tx *Tx) Edited(ctx context.Context, campaignID int64, e Edit) (err error) {
	run := func(needed bool, statement string, args ...any) {
		if needed {
			err = errors.Join(err, tx.exec(ctx, statement, args...))
		}
	}
	run(e.roster, `UPDATE campaigns SET roster_revision = roster_revision + 1 WHERE id = $1`, campaignID)
	run(e.pages, `UPDATE campaigns SET revision = revision + 1 WHERE id = $1`, campaignID)
	run(e.boards, `UPDATE board_states SET requests = requests + 1 WHERE campaign_id = $1`, campaignID)
	run(e.school != 0, `
		INSERT INTO changes (campaign_id, student_id, at, from_day)
		SELECT campaign_id, id, CAST($3 AS BIGINT), CAST($4 AS INTEGER) FROM students
		WHERE school_id = $1 AND (class_id = $2 OR $2 = 0)`, e.school, e.class, e.at, int64(NoEntries))
	changes := make([]ChangeMarker, len(e.students))
	for i, id := range e.students {
		changes[i].StudentID = id
	}
	return errors.Join(err, tx.Mark(ctx, campaignID, e.at, changes...))
}
