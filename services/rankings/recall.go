package rankings

import (
	"daka/services/board"
	"daka/services/scoring"
)

// recall is what a standing keeps of a ledger, so that neither a check-in nor midnight must read it all.
type recall struct {
	carry    scoring.Carry
	entries  []scoring.Entry // of the days after the carry
	attended []byte          // as Attendance.Days
}

// firstHeldBack returns the earliest day after the carry that has an entry from after the cut-off.
func (r recall) firstHeldBack(cutoff scoring.Cutoff) (scoring.Day, bool) {
	for _, entry := range r.entries {
		if entry.StoredAt >= cutoff.StoredBefore && entry.Day > r.carry.Through {
			return entry.Day, true
		}
	}
	return 0, false
}

func (r recall) encode() []byte {
	const usualCarry, usualEntry = 16, 13
	c := r.carry
	packed := board.Pack(make([]byte, 0, usualCarry+usualEntry*len(r.entries)+len(r.attended)),
		int64(c.Through), int64(c.Run), int64(c.CheckedDays),
		c.Overall.Credits, c.Overall.Days, c.Week.Credits, c.Week.Days, c.Month.Credits, c.Month.Days, int64(len(r.entries)))
	for _, e := range r.entries {
		var byHand int64
		if e.ByHand {
			byHand = 1
		}
		packed = board.Pack(packed, int64(e.Day-c.Through), int64(e.Seq), int64(e.Kind), e.Score, int64(e.Voids), e.StoredAt, byHand)
	}
	return append(packed, r.attended...)
}

func decodeRecall(packed []byte) (r recall, err error) {
	u := board.Unpacker{Rest: packed}
	r.carry = scoring.Carry{
		Through: scoring.Day(u.Number()), Run: int(u.Number()), CheckedDays: int(u.Number()), Overall: u.Sum(), Week: u.Sum(), Month: u.Sum(),
	}
	r.entries = make([]scoring.Entry, u.Length())
	for i := range r.entries {
		r.entries[i] = scoring.Entry{
			Day: r.carry.Through + scoring.Day(u.Number()), Seq: int(u.Number()), Kind: scoring.EntryKind(u.Number()),
			Score: u.Number(), Voids: int(u.Number()), StoredAt: u.Number(), ByHand: u.Number() == 1,
		}
	}
	r.attended = u.Rest
	return r, u.Err
}
