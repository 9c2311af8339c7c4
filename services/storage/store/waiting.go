package store

import (
	"context"

	"daka/services/domain/model"
)

// CountWaitingClaims counts the claims in a scope that have yet to be handed over.
func (q Queries) CountWaitingClaims(ctx context.Context, scope model.Scope) (int64, error) {
	if scope.SchoolID == 0 {
		return one(ctx, q, singleColumn[int64], `SELECT count(c.student_id)`+claimTables+` WHERE r.campaign_id = $1 AND c.status = $2`,
			scope.CampaignID, string(model.ClaimWaiting))
	}
	where := ClaimFilter{Scope: scope, Status: model.ClaimWaiting}.where(q.dialect)
	return one(ctx, q.unprepared(), singleColumn[int64],
		`SELECT count(*) FROM claims c JOIN students s ON s.id = c.student_id`+schoolAndClass+where.text(), where.args...)
}

const schoolAndClass = ` JOIN schools ON schools.id = s.school_id JOIN classes ON classes.id = s.class_id`

// CountJoined counts the students in a scope who have come by a join link since a moment. Those whom staff approved need no
// second look.
func (q Queries) CountJoined(ctx context.Context, scope model.Scope, since int64) (int64, error) {
	type class struct {
		label  string
		joined int64
	}
	var joined int64
	err := each(ctx, q, func(c *class) []any { return []any{&c.label, &c.joined} }, func(c class) error {
		if scope.Holds(scope.SchoolID, c.label) {
			joined += c.joined
		}
		return nil
	}, `SELECT label, count(*) FROM schools CROSS JOIN classes CROSS JOIN students s
		WHERE schools.campaign_id = $1 AND (schools.id = $2 OR $2 = 0) AND classes.school_id = schools.id AND s.class_id = classes.id
		  AND s.joined_at <> 0 AND s.joined_at >= $3
		  AND NOT EXISTS (SELECT 1 FROM admissions WHERE child_id = s.child_id AND approved_at = s.joined_at)
		GROUP BY label`, scope.CampaignID, scope.SchoolID, since)
	return joined, err
}

// CountFailingEndpoints counts a campaign's endpoints that are gone, or have a delivery that failed and hasn't arrived since.
func (q Queries) CountFailingEndpoints(ctx context.Context, campaignID int64) (int64, error) {
	return one(ctx, q, singleColumn[int64], `
		SELECT count(*) FROM webhook_endpoints e WHERE campaign_id = $1 AND (gone OR EXISTS (
		    SELECT 1 FROM webhook_deliveries d
		    WHERE d.endpoint_id = e.id AND d.state IN ('pending', 'failed') AND (d.state = 'failed' OR d.failures > 0)))`, campaignID)
}
