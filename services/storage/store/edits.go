package store

import "context"

// Edit says what a transaction changed. Only this file knows which derived data each change outdates. New entries need no Edit,
// because ledger.Append adds their change markers.
type Edit struct {
	pages     bool    // raises Revision, which outdates cached pages, tasks, names, precomputed results and previews of results
	roster    bool    // raises RosterRevision, which outdates the directory of classes and enrolments, and planned imports
	notices   bool    // raises NoticeRevision, which outdates only the cached notices
	bulletins bool    // raises BulletinRevision, which outdates the pages of bulletins
	boards    bool    // requests a rebuild of all student scores and period snapshots
	students  []int64 // marks these students, whose scores and period snapshots are then refreshed
	school    int64   // marks this school's students, whose district or division changed
	class     int64   // narrows school to one class, unless it is 0
	at        int64   // the time for the change markers
}

// ContentEdit is a change to what pages say, other than scores: a public name, a task, a locked enrolment, the results.
func ContentEdit() Edit { return Edit{pages: true} }

// RosterEdit is a change to who is in which class.
func RosterEdit() Edit { return Edit{roster: true} }

// NoticeEdit is a change to a notice. Every school can write one, so it leaves the other caches alone.
func NoticeEdit() Edit { return Edit{notices: true} }

// SchoolsEdit is a change to the schools or classes themselves.
func SchoolsEdit() Edit { return Edit{pages: true, roster: true} }

// ScoresEdit says that some students were moved, merged, disqualified or reinstated.
func ScoresEdit(at int64, studentIDs ...int64) Edit { return Edit{students: studentIDs, at: at} }

// GroupingEdit says that a school's district changed or, if classID isn't 0, that the class's grade changed.
func GroupingEdit(at, schoolID, classID int64) Edit {
	return Edit{school: schoolID, class: classID, at: at}
}

// HistoryEdit is a change to more scores than are worth marking one by one.
func HistoryEdit() Edit { return Edit{boards: true} }

func deletionEdit(at, studentID int64) Edit {
	return Edit{pages: true, roster: true, students: []int64{studentID}, at: at}
}

// Edited records an edit of a campaign, so that every server drops what it outdates.
// An edit that raises a revision also locks the campaign.
func (tx *Tx) Edited(ctx context.Context, campaignID int64, e Edit) error {
	if e.roster {
		if err := tx.exec(ctx, `UPDATE campaigns SET roster_revision = roster_revision + 1 WHERE id = $1`, campaignID); err != nil {
			return err
		}
	}
	if e.pages {
		if err := tx.exec(ctx, `UPDATE campaigns SET revision = revision + 1 WHERE id = $1`, campaignID); err != nil {
			return err
		}
	}
	if e.notices {
		if err := tx.exec(ctx, `UPDATE campaigns SET notice_revision = notice_revision + 1 WHERE id = $1`, campaignID); err != nil {
			return err
		}
	}
	if e.bulletins {
		if err := tx.exec(ctx, `UPDATE campaigns SET bulletin_revision = bulletin_revision + 1 WHERE id = $1`, campaignID); err != nil {
			return err
		}
	}
	if e.boards {
		if err := tx.exec(ctx, `UPDATE board_states SET requests = requests + 1 WHERE campaign_id = $1`, campaignID); err != nil {
			return err
		}
	}
	if e.school != 0 {
		err := tx.exec(ctx, `
			INSERT INTO changes (campaign_id, student_id, at, from_day)
			SELECT campaign_id, id, CAST($3 AS BIGINT), CAST($4 AS INTEGER) FROM students
			WHERE school_id = $1 AND (class_id = $2 OR $2 = 0)`, e.school, e.class, e.at, int64(NoEntries))
		if err != nil {
			return err
		}
	}
	markers := make([]ChangeMarker, len(e.students))
	for i, id := range e.students {
		markers[i].StudentID = id
	}
	return tx.AddChangeMarkers(ctx, campaignID, e.at, markers...)
}
