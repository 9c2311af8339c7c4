package rankings

import (
	"bytes"
	"context"
	"errors"
	"time"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/storage/boardstore"
)

const cachedAttendance = 1_000_000

var errOutdated = errors.New("the stored scores are out of date")

// Attendance says on which days one student checked in.
type Attendance struct {
	School int64
	Days   []byte // one bit per day, from the campaign's first
}

// On reports whether the student checked in offset days after the campaign's first day.
func (a Attendance) On(offset int) bool {
	return offset/8 < len(a.Days) && a.Days[offset/8]&(1<<(offset%8)) != 0
}

// AttendanceOf counts every stored entry, whatever cut-off the boards show, so statistics stay live. A disqualified student
// has no days.
func AttendanceOf(rules scoring.Rules, ledger model.Ledger) Attendance {
	if ledger.Disqualified {
		return Attendance{School: ledger.SchoolID}
	}
	return Attendance{School: ledger.SchoolID, Days: updateAttended(rules, nil, rules.First, ledger.Entries)}
}

// updateAttended returns a copy of the bitmap before, with the days from first on recomputed from entries.
func updateAttended(rules scoring.Rules, before []byte, first civil.Day, entries []scoring.Entry) []byte {
	tail := int(first - rules.First)
	days := bytes.Clone(before[:min(len(before), tail/8+1)])
	if tail/8 < len(days) {
		days[tail/8] &= 1<<(tail%8) - 1
	}
	for len(entries) > 0 {
		day, count := entries[0].Day, 1
		for count < len(entries) && entries[count].Day == day {
			count++
		}
		if rules.Includes(day) && scoring.HasCheckin(entries[:count]) {
			offset := int(day - rules.First)
			for len(days) <= offset/8 {
				days = append(days, 0)
			}
			days[offset/8] |= 1 << (offset % 8)
		}
		entries = entries[count:]
	}
	return bytes.TrimRight(days, "\x00")
}

// Attendance returns the days of every student who has checked in, and the moment that they are correct as of. The slice is
// shared: don't modify it.
func (r *Reader) Attendance(ctx context.Context, campaign *model.Campaign) ([]Attendance, time.Time, error) {
	if campaign.Final() {
		students, err := r.finalAttendance(ctx, campaign)
		return students, time.UnixMilli(campaign.FinalAt), err
	}
	if !r.Reachable() {
		return nil, time.Time{}, delayed(errUnreachable)
	}
	now := r.now()
	backlog, err := r.db.Backlog(ctx, campaign.ID)
	if err != nil {
		return nil, time.Time{}, err
	}
	v, err := r.fetch(ctx, campaign.ID)
	if err != nil {
		return nil, time.Time{}, delayed(err)
	}
	// Under other rules, the bits may count from another day.
	if v.Rules != campaign.Fingerprint() {
		return nil, time.Time{}, delayed(errOutdated)
	}
	latest := scoresStamp{generation: v.Generation, sequence: v.Sequence}
	students, err := r.attendance.At(ctx, campaign.ID, latest, func(ctx context.Context) ([]Attendance, error) {
		return r.loadAttendance(ctx, v.Head)
	})
	if err != nil {
		return nil, time.Time{}, delayed(err)
	}
	if v.Cutoff.Live() {
		return students, v.AsOf, nil
	}
	return students, now.Add(-backlog.Lag(now)), nil // attendance isn't held back as the scores are
}

// loadAttendance reads the days attended from every student's ledger tail in the board store.
func (r *Reader) loadAttendance(ctx context.Context, head boardstore.Head) ([]Attendance, error) {
	var students []Attendance
	var decodeErr error
	err := r.boards.EachStudent(ctx, head, func(_ int64, stored boardstore.StudentScores) {
		tail, err := decodeLedgerTail(stored.Extra)
		if err != nil {
			decodeErr = err
			return
		}
		if len(tail.attended) > 0 {
			students = append(students, Attendance{School: stored.School, Days: bytes.Clone(tail.attended)})
		}
	})
	if err != nil {
		return nil, err
	}
	return students, decodeErr
}

func (r *Reader) finalAttendance(ctx context.Context, campaign *model.Campaign) ([]Attendance, error) {
	d, err := r.directoryNow(ctx, campaign)
	if err != nil {
		return nil, err
	}
	if d.partial {
		return nil, delayed(errPartial)
	}
	// A deletion raises the roster's revision.
	latest := scoresStamp{generation: -campaign.ResultsID, sequence: campaign.RosterRevision}
	return r.attendance.At(ctx, campaign.ID, latest, func(ctx context.Context) (students []Attendance, err error) {
		err = r.db.EachAttendance(ctx, campaign.ResultsID, func(school int64, days []byte) {
			if len(days) > 0 {
				students = append(students, Attendance{School: school, Days: days})
			}
		})
		return students, err
	})
}
