package rankings

import (
	"bytes"
	"context"
	"errors"
	"time"

	"daka/services/board"
	"daka/services/scoring"
	"daka/services/store"
)

const cachedAttendance = 1_000_000

var errOutdated = errors.New("the stored standings are out of date")

// Attendance says on which days one student checked in.
type Attendance struct {
	School int64
	Days   []byte // one bit per day, from the campaign's first
}

// On reports whether the student checked in so many days after the campaign's first.
func (a Attendance) On(offset int) bool {
	return offset/8 < len(a.Days) && a.Days[offset/8]&(1<<(offset%8)) != 0
}

// AttendanceOf takes in every stored entry, whatever cut-off the boards show, so statistics stay live.
// A disqualified student has no days.
func AttendanceOf(rules scoring.Rules, ledger store.Ledger) Attendance {
	attendance := Attendance{School: ledger.SchoolID}
	if ledger.Disqualified {
		return attendance
	}
	for rest := ledger.Entries; len(rest) > 0; {
		day, count := rest[0].Day, 1
		for count < len(rest) && rest[count].Day == day {
			count++
		}
		if rules.Includes(day) && scoring.HasCheckin(rest[:count]) {
			offset := int(day - rules.First)
			for len(attendance.Days) <= offset/8 {
				attendance.Days = append(attendance.Days, 0)
			}
			attendance.Days[offset/8] |= 1 << (offset % 8)
		}
		rest = rest[count:]
	}
	return attendance
}

// Attendance returns the days of every student who has checked in, and the moment that they hold for.
// The slice is shared, and never changes.
func (r *Reader) Attendance(ctx context.Context, campaign *store.Campaign) ([]Attendance, time.Time, error) {
	if !r.Reachable() {
		return nil, time.Time{}, delayed(errUnreachable)
	}
	v, err := r.fetch(ctx, campaign.ID)
	if err != nil {
		return nil, time.Time{}, delayed(err)
	}
	// Under other rules, the bits may count from another day.
	if stored := basisOf(v.Head); stored.Format != standingFormat || stored.Rules != campaign.Fingerprint() {
		return nil, time.Time{}, delayed(errOutdated)
	}
	latest := edition{generation: v.Generation, sequence: v.Sequence}
	students, err := r.attendance.At(ctx, campaign.ID, latest, func(ctx context.Context) (students []Attendance, err error) {
		err = r.boards.EachStanding(ctx, v.Head, func(_ int64, standing board.Standing) {
			if len(standing.Extra) > 0 {
				students = append(students, Attendance{standing.School, bytes.Clone(standing.Extra)})
			}
		})
		return students, err
	})
	if err != nil {
		return nil, time.Time{}, delayed(err)
	}
	return students, v.AsOf, nil
}
