package rankings

import (
	"bytes"
	"context"
	"errors"
	"slices"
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
	School  int64
	Days    []byte // one bit per day, from the campaign's first
	Granted []byte // those of Days that were only granted
}

// On reports whether the student checked in offset days after the campaign's first day.
func (a Attendance) On(offset int) bool { return hasBit(a.Days, offset) }

// GrantedOn reports whether On holds only because the day was granted.
func (a Attendance) GrantedOn(offset int) bool { return hasBit(a.Granted, offset) }

// AttendanceOf counts every stored entry, whatever cut-off the boards show, so statistics stay live. A disqualified student
// has no days.
func AttendanceOf(rules scoring.Rules, ledger model.Ledger) Attendance {
	if ledger.Disqualified {
		return Attendance{School: ledger.SchoolID}
	}
	return Attendance{School: ledger.SchoolID}.updated(rules, rules.First, ledger.Entries)
}

// updated returns a copy with the days from first on recomputed from entries.
func (a Attendance) updated(rules scoring.Rules, first civil.Day, entries []scoring.Entry) Attendance {
	a.Days, a.Granted = bitsBefore(a.Days, int(first-rules.First)), bitsBefore(a.Granted, int(first-rules.First))
	for len(entries) > 0 {
		day, count := entries[0].Day, 1
		for count < len(entries) && entries[count].Day == day {
			count++
		}
		switch offset := int(day - rules.First); {
		case !rules.Includes(day):
		case scoring.HasOwnCheckin(entries[:count]):
			a.Days = withBit(a.Days, offset)
		case scoring.HasCheckin(entries[:count]):
			a.Days, a.Granted = withBit(a.Days, offset), withBit(a.Granted, offset)
		}
		entries = entries[count:]
	}
	a.Days, a.Granted = bytes.TrimRight(a.Days, "\x00"), bytes.TrimRight(a.Granted, "\x00")
	return a
}

func hasBit(bits []byte, offset int) bool {
	return offset/8 < len(bits) && bits[offset/8]&(1<<(offset%8)) != 0
}

func withBit(bits []byte, offset int) []byte {
	for len(bits) <= offset/8 {
		bits = append(bits, 0)
	}
	bits[offset/8] |= 1 << (offset % 8)
	return bits
}

// bitsBefore returns a copy without the bits from offset on.
func bitsBefore(bits []byte, offset int) []byte {
	bits = bytes.Clone(bits[:min(len(bits), offset/8+1)])
	if offset/8 < len(bits) {
		bits[offset/8] &= 1<<(offset%8) - 1
	}
	return bits
}

// packed is the stored form. It is Days alone, which never ends in a zero byte; or else Days, Granted padded to the same length, and a
// zero byte.
func (a Attendance) packed() []byte {
	if len(a.Granted) == 0 {
		return a.Days
	}
	return slices.Concat(a.Days, a.Granted, make([]byte, len(a.Days)-len(a.Granted)+1))
}

func unpackAttendance(school int64, packed []byte) Attendance {
	if len(packed) == 0 || packed[len(packed)-1] != 0 {
		return Attendance{School: school, Days: packed}
	}
	half := len(packed) / 2
	return Attendance{School: school, Days: packed[:half], Granted: packed[half : 2*half]}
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
			students = append(students, unpackAttendance(stored.School, bytes.Clone(tail.attended)))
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
				students = append(students, unpackAttendance(school, days))
			}
		})
		return students, err
	})
}
