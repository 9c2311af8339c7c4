package rankings

import (
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/storage/boardstore"
)

// ledgerTail is what a standing keeps of a ledger, so that neither a check-in nor midnight must read it all.
type ledgerTail struct {
	runningTotals scoring.RunningTotals
	entries       []scoring.Entry // of the days after the carry
	attended      []byte          // as Attendance.Days
}

// firstHeldBack returns the earliest day after the carry that has an entry from after the cut-off.
func (r ledgerTail) firstHeldBack(cutoff scoring.Cutoff) (civil.Day, bool) {
	for _, entry := range r.entries {
		if entry.StoredAt >= cutoff.StoredBefore && entry.Day > r.runningTotals.Through {
			return entry.Day, true
		}
	}
	return 0, false
}

func (r ledgerTail) encode() []byte {
	const usualRunningTotals, usualEntry = 16, 13
	c := r.runningTotals
	packed := boardstore.Pack(make([]byte, 0, usualRunningTotals+usualEntry*len(r.entries)+len(r.attended)),
		int64(c.Through), int64(c.Run), int64(c.CheckedDays),
		c.Overall.Credits, c.Overall.Days, c.Week.Credits, c.Week.Days, c.Month.Credits, c.Month.Days, int64(len(r.entries)))
	for _, e := range r.entries {
		var byHand int64
		if e.ByHand {
			byHand = 1
		}
		packed = boardstore.Pack(packed, int64(e.Day-c.Through), int64(e.Seq), int64(e.Kind), e.Score, int64(e.Voids), e.StoredAt, byHand)
	}
	return append(packed, r.attended...)
}

func decodeLedgerTail(packed []byte) (r ledgerTail, err error) {
	u := boardstore.Unpacker{Rest: packed}
	r.runningTotals = scoring.RunningTotals{
		Through: civil.Day(u.Number()), Run: int(u.Number()), CheckedDays: int(u.Number()), Overall: u.Sum(), Week: u.Sum(), Month: u.Sum(),
	}
	r.entries = make([]scoring.Entry, u.Length())
	for i := range r.entries {
		r.entries[i] = scoring.Entry{
			Day: r.runningTotals.Through + civil.Day(u.Number()), Seq: int(u.Number()), Kind: scoring.EntryKind(u.Number()),
			Score: u.Number(), Voids: int(u.Number()), StoredAt: u.Number(), ByHand: u.Number() == 1,
		}
	}
	r.attended = u.Rest
	return r, u.Err
}
