package store

import (
	"context"
	"slices"
)

// Grant gives a member of staff one class, or with an empty Class a whole school.
type Grant struct {
	CampaignID int64
	SchoolID   int64
	Class      string
}

// Grants lists what one account was given.
func (q Queries) Grants(ctx context.Context, staffID int64) ([]Grant, error) {
	return all(ctx, q, func(g *Grant) []any { return []any{&g.CampaignID, &g.SchoolID, &g.Class} }, `
		SELECT schools.campaign_id, grants.school_id, grants.class
		FROM grants JOIN schools ON schools.id = grants.school_id
		WHERE grants.staff_id = $1
		ORDER BY grants.school_id, grants.class`, staffID)
}

// AddGrant gives an account a class or a school, unless it has it.
func (tx *Tx) AddGrant(ctx context.Context, staffID int64, grant Grant) error {
	return tx.exec(ctx, `INSERT INTO grants (staff_id, school_id, class) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		staffID, grant.SchoolID, grant.Class)
}

// Scope is the part of one campaign that someone may see.
type Scope struct {
	CampaignID int64
	SchoolID   int64    // 0 for every school
	Classes    []string // nil for every class
}

// Holds reports whether a class lies in the scope.
func (s Scope) Holds(schoolID int64, class string) bool {
	return s.SchoolID == 0 || s.SchoolID == schoolID && (s.Classes == nil || slices.Contains(s.Classes, class))
}
