package store

import (
	"context"

	"daka/services/domain/model"
)

// Grants lists one account's grants.
func (q Queries) Grants(ctx context.Context, staffID int64) ([]model.Grant, error) {
	return all(ctx, q, func(g *model.Grant) []any { return []any{&g.CampaignID, &g.SchoolID, &g.Class} }, `
		SELECT schools.campaign_id, g.school_id, coalesce(classes.label, '')
		FROM grants g JOIN schools ON schools.id = g.school_id LEFT JOIN classes ON classes.id = g.class_id
		WHERE g.staff_id = $1`+grantOrder, staffID)
}

// grantOrder puts a coordinator's grant first, and then classes by grade and number.
const grantOrder = ` ORDER BY g.school_id, g.class_id IS NOT NULL, classes.grade = 0, classes.grade, classes.number, classes.label`

// AddGrant gives an account a class or a school, unless it has that grant already.
func (tx *Tx) AddGrant(ctx context.Context, staffID int64, grant model.Grant) (err error) {
	var classID any
	if grant.Class != "" {
		if classID, err = tx.ensureClass(ctx, grant.SchoolID, grant.Class); err != nil {
			return err
		}
	}
	return tx.exec(ctx, `INSERT INTO grants (staff_id, school_id, class_id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		staffID, grant.SchoolID, classID)
}

// SchoolRoles returns the accounts' school roles, by account ID.
func (q Queries) SchoolRoles(ctx context.Context, accounts ...model.Staff) (map[int64][]model.SchoolRole, error) {
	type row struct {
		model.SchoolRole
		class string
	}
	rowFields := func(r *row) []any {
		return []any{&r.StaffID, &r.CampaignID, &r.CampaignSlug, &r.CampaignTitle, &r.SchoolID, &r.School, &r.class}
	}
	roles := map[int64][]model.SchoolRole{}
	return roles, each(ctx, q, rowFields, func(r row) error {
		held := roles[r.StaffID]
		switch last := len(held) - 1; {
		case last < 0 || held[last].SchoolID != r.SchoolID:
			if r.class != "" {
				r.Classes = []string{r.class}
			}
			roles[r.StaffID] = append(held, r.SchoolRole)
		case !held[last].Coordinates(): // a coordinator's grant comes first
			held[last].Classes = append(held[last].Classes, r.class)
		}
		return nil
	}, `SELECT g.staff_id, c.id, c.slug, c.title, s.id, s.name, coalesce(classes.label, '')
		FROM grants g JOIN schools s ON s.id = g.school_id JOIN campaigns c ON c.id = s.campaign_id
		LEFT JOIN classes ON classes.id = g.class_id
		WHERE g.staff_id`+q.dialect.in("$1")+grantOrder, q.dialect.list(idsOfStaff(accounts)))
}

func idsOfStaff(accounts []model.Staff) []int64 {
	ids := make([]int64, len(accounts))
	for i, account := range accounts {
		ids[i] = account.ID
	}
	return ids
}

// DropGrants removes an account's grant of one class or, if class is empty, all its grants in the school.
func (tx *Tx) DropGrants(ctx context.Context, staffID, schoolID int64, class string) error {
	return tx.exec(ctx, `
		DELETE FROM grants
		WHERE staff_id = $1 AND school_id = $2 AND ($3 = '' OR class_id = (SELECT id FROM classes WHERE school_id = $2 AND label = $3))`,
		staffID, schoolID, class)
}

// DropClasses takes some classes from a teacher who keeps others. Unlike AfterLostRole, it leaves the account's links working.
func (tx *Tx) DropClasses(ctx context.Context, staffID, schoolID int64, classes []string) error {
	for _, class := range classes {
		if err := tx.DropGrants(ctx, staffID, schoolID, class); err != nil {
			return err
		}
	}
	return tx.noteRolesLeft(ctx, staffID)
}
