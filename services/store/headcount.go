package store

import "context"

// Headcount says how far some students have come.
type Headcount struct {
	Enrolled, SignedIn, Consented int64
}

// Headcount counts the students in a scope.
func (q Queries) Headcount(ctx context.Context, scope Scope) (Headcount, error) {
	type class struct {
		name string
		Headcount
	}
	where, id := `campaign_id = $1`, scope.CampaignID
	if scope.SchoolID != 0 {
		where, id = `school_id = $1`, scope.SchoolID
	}
	classes, err := all(ctx, q, func(c *class) []any { return []any{&c.name, &c.Enrolled, &c.SignedIn, &c.Consented} }, `
		SELECT (SELECT label FROM classes WHERE id = class_id), count(*), count(nullif(signed_in_at, 0)), count(nullif(consented_at, 0))
		FROM students WHERE `+where+` GROUP BY class_id`, id)
	var total Headcount
	for _, c := range classes {
		if scope.Holds(scope.SchoolID, c.name) {
			total = Headcount{total.Enrolled + c.Enrolled, total.SignedIn + c.SignedIn, total.Consented + c.Consented}
		}
	}
	return total, err
}
