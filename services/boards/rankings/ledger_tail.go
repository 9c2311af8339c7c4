package rankings

import (
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/storage/boardstore"
)

// ledgerTail summarises a student's ledger, so that neither a check-in nor midnight has to read all of it. It is stored in
// StudentScores.Extra and in checkpoints; raise scoresFormat if its encoding changes.
type ledgerTail struct {
	runningTotals scoring.RunningTotals
	entries       []scoring.Entry // of the days after runningTotals.Through
	attended      []byte          // see Attendance.packed
}

// firstHeldBack returns the earliest day after the running totals that has an entry stored after the cut-off.
func (t ledgerTail) firstHeldBack(cutoff scoring.Cutoff) (civil.Day, bool) {
	for _, entry := range t.entries {
		if entry.StoredAt >= cutoff.StoredBefore && entry.Day > t.runningTotals.Through {
			return entry.Day, true
		}
	}
	return 0, false
}

// The flags of an encoded entry.
const (
	byHandFlag = 1 << iota
	grantedFlag
)

func (t ledgerTail) encode() []byte {
	const usualRunningTotals, usualEntry = 16, 13
	totals := t.runningTotals
	packed := boardstore.Pack(make([]byte, 0, usualRunningTotals+usualEntry*len(t.entries)+len(t.attended)),
		int64(totals.Through), int64(totals.Run), int64(totals.CheckedDays),
		totals.Overall.Credits, totals.Overall.Days, totals.Week.Credits, totals.Week.Days, totals.Month.Credits, totals.Month.Days,
		int64(len(t.entries)))
	for _, e := range t.entries {
		var flags int64
		if e.ByHand {
			flags |= byHandFlag
		}
		if e.Granted {
			flags |= grantedFlag
		}
		packed = boardstore.Pack(packed, int64(e.Day-totals.Through), int64(e.Seq), int64(e.Kind), e.Score, int64(e.Voids), e.StoredAt, flags)
	}
	return append(packed, t.attended...)
}

func decodeLedgerTail(packed []byte) (t ledgerTail, err error) {
	u := boardstore.Unpacker{Rest: packed}
	t.runningTotals = scoring.RunningTotals{
		Through: civil.Day(u.Number()), Run: int(u.Number()), CheckedDays: int(u.Number()), Overall: u.Sum(), Week: u.Sum(), Month: u.Sum(),
	}
	t.entries = make([]scoring.Entry, u.Length())
	for i := range t.entries {
		t.entries[i] = scoring.Entry{
			Day: t.runningTotals.Through + civil.Day(u.Number()), Seq: int(u.Number()), Kind: scoring.EntryKind(u.Number()),
			Score: u.Number(), Voids: int(u.Number()), StoredAt: u.Number(),
		}
		flags := u.Number()
		t.entries[i].ByHand, t.entries[i].Granted = flags&byHandFlag != 0, flags&grantedFlag != 0
	}
	t.attended = u.Rest
	return t, u.Err
}
