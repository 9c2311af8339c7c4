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
		SELECT schools.campaign_id, g.school_id, coalesce(classes.label, '')
		FROM grants g JOIN schools ON schools.id = g.school_id LEFT JOIN classes ON classes.id = g.class_id
		WHERE g.staff_id = $1`+grantOrder, staffID)
}

// grantOrder puts a coordinator's grant first, and then classes by grade and number.
const grantOrder = ` ORDER BY g.school_id, g.class_id IS NOT NULL, classes.grade = 0, classes.grade, classes.number, classes.label`

// AddGrant gives an account a class or a school, unless it has it.
func (tx *Tx) AddGrant(ctx context.Context, staffID int64, grant Grant) (err error) {
	var classID any
	if grant.Class != "" {
		if classID, err = tx.ensureClass(ctx, grant.SchoolID, grant.Class); err != nil {
			return err
		}
	}
	return tx.exec(ctx, `INSERT INTO grants (staff_id, school_id, class_id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		staffID, grant.SchoolID, classID)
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

// Post is all that one account was given in one school.
type Post struct {
	StaffID       int64
	CampaignID    int64
	CampaignSlug  string
	CampaignTitle string
	SchoolID      int64
	School        string
	Classes       []string // nil for a coordinator
}

// Coordinates reports whether the post covers the whole school.
func (p Post) Coordinates() bool { return p.Classes == nil }

// Posts returns the posts of each of the accounts.
func (q Queries) Posts(ctx context.Context, accounts ...Staff) (map[int64][]Post, error) {
	type row struct {
		Post
		class string
	}
	rowFields := func(r *row) []any {
		return []any{&r.StaffID, &r.CampaignID, &r.CampaignSlug, &r.CampaignTitle, &r.SchoolID, &r.School, &r.class}
	}
	posts := map[int64][]Post{}
	return posts, each(ctx, q, rowFields, func(r row) error {
		held := posts[r.StaffID]
		switch last := len(held) - 1; {
		case last < 0 || held[last].SchoolID != r.SchoolID:
			if r.class != "" {
				r.Classes = []string{r.class}
			}
			posts[r.StaffID] = append(held, r.Post)
		case !held[last].Coordinates(): // a coordinator's grant comes first
			held[last].Classes = append(held[last].Classes, r.class)
		}
		return nil
	}, `SELECT g.staff_id, c.id, c.slug, c.title, s.id, s.name, coalesce(classes.label, '')
		FROM grants g JOIN schools s ON s.id = g.school_id JOIN campaigns c ON c.id = s.campaign_id
		LEFT JOIN classes ON classes.id = g.class_id
		WHERE g.staff_id`+q.dialect.in("$1")+grantOrder, q.dialect.list(idsOfStaff(accounts)))
}

func idsOfStaff(accounts []Staff) []int64 {
	ids := make([]int64, len(accounts))
	for i, account := range accounts {
		ids[i] = account.ID
	}
	return ids
}

// DropGrants takes from an account one class of a school or, with an empty class, all it has there.
func (tx *Tx) DropGrants(ctx context.Context, staffID, schoolID int64, class string) error {
	return tx.exec(ctx, `
		DELETE FROM grants
		WHERE staff_id = $1 AND school_id = $2 AND ($3 = '' OR class_id = (SELECT id FROM classes WHERE school_id = $2 AND label = $3))`,
		staffID, schoolID, class)
}

// DropClasses takes some of a school's classes from an account that keeps others, and leaves its links working.
func (tx *Tx) DropClasses(ctx context.Context, staffID, schoolID int64, classes []string) error {
	for _, class := range classes {
		if err := tx.DropGrants(ctx, staffID, schoolID, class); err != nil {
			return err
		}
	}
	return tx.noteRolesLeft(ctx, staffID)
}
