package store

import (
	"context"

	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// ParticipantsBySchool counts each school's students who checked in on any of the days first to last, going by the entries stored
// before an instant. As on the boards, a granted day counts, and the disqualified don't.
func (q Queries) ParticipantsBySchool(
	ctx context.Context, campaignID int64, first, last civil.Day, storedBefore int64,
) (map[int64]int64, error) {
	among := `s.campaign_id = $1`
	if first == last { // the index of arrivals spares reading everyone's ledger for a quiet day
		among = `s.id IN (SELECT student_id FROM entries WHERE campaign_id = $1 AND day = $2)`
	}
	counts := map[int64]int64{}
	return counts, each(ctx, q, intPair, func(row [2]int64) error {
		counts[row[0]] = row[1]
		return nil
	}, `SELECT s.school_id, count(*) FROM students s WHERE `+among+` AND NOT s.disqualified AND EXISTS (
		SELECT 1 FROM entries a
		WHERE a.student_id = s.id AND a.day BETWEEN $2 AND $3 AND a.kind = $5 AND a.stored_at < $4 AND NOT EXISTS (
		    SELECT 1 FROM entries v WHERE v.student_id = s.id AND v.day = a.day AND v.kind = $6 AND v.voids = a.seq AND v.stored_at < $4))
		GROUP BY s.school_id`, campaignID, int64(first), int64(last), storedBefore, int64(scoring.Attempt), int64(scoring.Void))
}
