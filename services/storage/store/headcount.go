package store

import (
	"context"

	"daka/services/domain/model"
)

// Headcount counts the students in a scope.
func (q Queries) Headcount(ctx context.Context, scope model.Scope) (model.Headcount, error) {
	type class struct {
		name string
		model.Headcount
	}
	where, id := `campaign_id = $1`, scope.CampaignID
	if scope.SchoolID != 0 {
		where, id = `school_id = $1`, scope.SchoolID
	}
	classes, err := all(ctx, q, func(c *class) []any { return []any{&c.name, &c.Enrolled, &c.SignedIn, &c.Consented} }, `
		SELECT (SELECT label FROM classes WHERE id = class_id), count(*), count(nullif(signed_in_at, 0)), count(nullif(consented_at, 0))
		FROM students WHERE `+where+` GROUP BY class_id`, id)
	if err != nil {
		return model.Headcount{}, err
	}
	var total model.Headcount
	for _, c := range classes {
		if scope.Holds(scope.SchoolID, c.name) {
			total.Enrolled += c.Enrolled
			total.SignedIn += c.SignedIn
			total.Consented += c.Consented
		}
	}
	return total, nil
}
