package store

import (
	"context"
	"fmt"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// ParticipantsBySchool counts each school's students who checked in on any of the days first to last, going by the entries stored
// before an instant. It leaves the disqualified out, and counts a granted day only if withGranted is set.
func (q Queries) ParticipantsBySchool(
	ctx context.Context, campaignID int64, first, last civil.Day, storedBefore int64, withGranted bool,
) (map[int64]int64, error) {
	among := `s.campaign_id = $1`
	if first == last { // the index of arrivals spares reading everyone's ledger for a quiet day
		among = `s.id IN (SELECT student_id FROM entries WHERE campaign_id = $1 AND day = $2)`
	}
	source := fmt.Sprintf(`a.source <> %d`, model.FromGrant)
	if withGranted {
		source = `TRUE`
	}
	counts := map[int64]int64{}
	return counts, each(ctx, q, intPair, func(row [2]int64) error {
		counts[row[0]] = row[1]
		return nil
	}, `SELECT s.school_id, count(*) FROM students s WHERE `+among+` AND NOT s.disqualified AND EXISTS (
		SELECT 1 FROM entries a
		WHERE a.student_id = s.id AND a.day BETWEEN $2 AND $3 AND a.kind = $5 AND `+source+` AND a.stored_at < $4 AND NOT EXISTS (
		    SELECT 1 FROM entries v WHERE v.student_id = s.id AND v.day = a.day AND v.kind = $6 AND v.voids = a.seq AND v.stored_at < $4))
		GROUP BY s.school_id`, campaignID, int64(first), int64(last), storedBefore, int64(scoring.Attempt), int64(scoring.Void))
}

// OwnAndGranted counts each school's students who checked in on a day, and those who have it only because it was granted. Like
// ParticipantsBySchool, it goes by the entries stored before an instant, and leaves the disqualified out.
func (q Queries) OwnAndGranted(
	ctx context.Context, campaignID int64, day civil.Day, storedBefore int64,
) (own, granted map[int64]int64, err error) {
	own, granted = map[int64]int64{}, map[int64]int64{}
	fields := func(row *[3]int64) []any { return []any{&row[0], &row[1], &row[2]} }
	return own, granted, each(ctx, q, fields, func(row [3]int64) error {
		own[row[0]], granted[row[0]] = row[1], row[2]-row[1]
		return nil
	}, `SELECT s.school_id, count(DISTINCT CASE WHEN a.source <> $6 THEN s.id END), count(DISTINCT s.id)
		FROM entries a CROSS JOIN students s
		WHERE a.campaign_id = $1 AND a.day = $2 AND a.kind = $4 AND a.stored_at < $3 AND s.id = a.student_id AND NOT s.disqualified
		  AND NOT EXISTS (
		    SELECT 1 FROM entries v WHERE v.student_id = s.id AND v.day = a.day AND v.kind = $5 AND v.voids = a.seq AND v.stored_at < $3)
		GROUP BY s.school_id`, campaignID, int64(day), storedBefore, int64(scoring.Attempt), int64(scoring.Void), int64(model.FromGrant))
}
