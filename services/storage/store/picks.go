package store

import (
	"context"

	"daka/services/domain/model"
)

// Picks lists those whom judges picked for a campaign's awards, the latest first.
func (q Queries) Picks(ctx context.Context, campaignID int64) ([]model.Pick, error) {
	return all(ctx, q, func(p *model.Pick) []any {
		return []any{&p.ID, &p.TierID, &p.MemberID, &p.SchoolID, &p.School, &p.ClassID, &p.Class, &p.Grade, &p.Number, &p.Name, &p.Out}
	}, `
		SELECT p.id, p.tier_id, coalesce(p.student_id, p.class_id, p.school_id), schools.id, schools.name,
		       coalesce(c.id, 0), coalesce(c.label, ''), coalesce(c.grade, 0), coalesce(s.number, ''), coalesce(s.name, ''),
		       coalesce(s.disqualified, FALSE) OR (p.class_id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM students WHERE class_id = p.class_id))
		FROM tiers
		JOIN picks p ON p.tier_id = tiers.id
		LEFT JOIN students s ON s.id = p.student_id
		LEFT JOIN classes c ON c.id = coalesce(p.class_id, s.class_id)
		JOIN schools ON schools.id = coalesce(p.school_id, c.school_id)
		WHERE tiers.campaign_id = $1 ORDER BY p.id DESC`, campaignID)
}

// PicksOf lists the awards for which judges picked a student.
func (q Queries) PicksOf(ctx context.Context, studentID int64) ([]model.OwnPick, error) {
	return all(ctx, q, func(p *model.OwnPick) []any { return []any{&p.Award, &p.PickedAt} },
		`SELECT tiers.title, p.picked_at FROM picks p JOIN tiers ON tiers.id = p.tier_id WHERE p.student_id = $1 ORDER BY p.id`, studentID)
}

// CountPicks returns how many the judges picked for one award.
func (q Queries) CountPicks(ctx context.Context, tierID int64) (int64, error) {
	return one(ctx, q, singleColumn[int64], `SELECT count(*) FROM picks WHERE tier_id = $1`, tierID)
}

// Picked is the column of picks that names a kind of member.
type Picked string

// The kinds of member that judges can pick.
const (
	PickedStudent Picked = "student_id"
	PickedClass   Picked = "class_id"
	PickedSchool  Picked = "school_id"
)

// AddPick stores a pick, or returns ErrDuplicate if the award has it already.
func (tx *Tx) AddPick(ctx context.Context, tierID int64, column Picked, memberID, at int64) error {
	_, err := tx.insertID(ctx, `
		INSERT INTO picks (tier_id, `+string(column)+`, picked_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING id`,
		tierID, memberID, at)
	return err
}

// DeletePick removes a pick.
func (tx *Tx) DeletePick(ctx context.Context, id int64) error {
	return tx.exec(ctx, `DELETE FROM picks WHERE id = $1`, id)
}

// mergePicks hands one member's picks to the member that it is merged into. If both were picked for an award, one pick remains.
func (tx *Tx) mergePicks(ctx context.Context, column Picked, fromID, intoID int64) error {
	member := string(column)
	return tx.exec(ctx, `
		UPDATE picks SET `+member+` = $2
		WHERE `+member+` = $1 AND tier_id NOT IN (SELECT tier_id FROM picks WHERE `+member+` = $2)`, fromID, intoID)
}

// FoundClass returns a class of a campaign that has a label and students.
func (q Queries) FoundClass(ctx context.Context, campaignID, classID int64) (model.FoundClass, error) {
	return one(ctx, q, foundClassFields, selectFoundClasses+`
		WHERE schools.campaign_id = $1 AND classes.id = $2 AND classes.label <> ''
		  AND EXISTS (SELECT 1 FROM students WHERE class_id = classes.id)`, campaignID, classID)
}
