package store

import (
	"context"

	"daka/services/domain/model"
)

// AddPlacings adds placings to a set of results. If a placing exists, only its days attended are replaced.
func (tx *Tx) AddPlacings(ctx context.Context, resultsID int64, placings []model.Placing) error {
	const insert = `
		INSERT INTO placings (results_id, board, member_id, school_id, rank, score, days, finisher, tier_id, division, label, attended)`
	const orElse = ` ON CONFLICT (results_id, board, member_id) DO UPDATE SET attended = excluded.attended`
	return insertAllOr(ctx, tx, insert, orElse, placings, func(p model.Placing) []any {
		return []any{
			resultsID, p.Board, p.MemberID, p.SchoolID, p.Rank, p.Score, p.Days, p.Finisher, p.TierID, p.Division, p.Label, []byte(p.Attended),
		}
	})
}

// EachAttendance visits the school and the days attended of each student in a set of results, except deleted students.
func (q Queries) EachAttendance(ctx context.Context, resultsID int64, visit func(school int64, days []byte)) error {
	type row struct {
		school int64
		days   []byte
	}
	return each(ctx, q, func(r *row) []any { return []any{intColumn(&r.school), &r.days} }, func(r row) error {
		visit(r.school, r.days)
		return nil
	}, `SELECT school_id, attended FROM placings
		WHERE results_id = $1 AND board = 'students' AND EXISTS (SELECT 1 FROM students WHERE id = member_id)`, resultsID)
}

func (tx *Tx) forgetAttendance(ctx context.Context, s model.Student) error {
	return tx.exec(ctx, `
		UPDATE placings SET attended = NULL
		WHERE results_id IN (SELECT id FROM results WHERE campaign_id = $1) AND board = 'students' AND member_id = $2`, s.CampaignID, s.ID)
}

const selectNamedPlacings = `
	SELECT p.board, p.member_id, p.school_id, p.rank, p.score, p.days, p.finisher, p.tier_id, p.division, p.label,
	       schools.name, schools.district, coalesce(tiers.title, ''),
	       coalesce(classes.label, p.label), coalesce(s.number, ''), coalesce(s.name, ''), coalesce(s.public_name, FALSE)
	FROM placings p
	CROSS JOIN schools
	LEFT JOIN tiers ON tiers.id = p.tier_id
	LEFT JOIN students s ON p.board LIKE 'students%' AND s.id = p.member_id
	LEFT JOIN classes ON classes.id = s.class_id
	WHERE schools.id = p.school_id AND p.results_id = $1`

func namedPlacingFields(p *model.NamedPlacing) []any {
	return []any{
		&p.Board, &p.MemberID, &p.SchoolID, &p.Rank, &p.Score, &p.Days, &p.Finisher, &p.TierID, &p.Division, &p.Label,
		&p.School, &p.District, &p.Award, &p.Class, &p.Number, &p.Name, &p.PublicName,
	}
}

// PlacingsByID returns the members' placings on one board, by member ID. It skips members who have none.
func (q Queries) PlacingsByID(ctx context.Context, resultsID int64, board string, ids ...int64) (map[int64]model.NamedPlacing, error) {
	placed := make(map[int64]model.NamedPlacing, len(ids))
	err := each(ctx, q, namedPlacingFields, func(p model.NamedPlacing) error {
		placed[p.MemberID] = p
		return nil
	}, selectNamedPlacings+` AND p.board = $2 AND p.member_id`+q.dialect.in("$3"), resultsID, board, q.dialect.list(ids))
	return placed, err
}

// EachRanked visits one whole board of a set of results, in order of rank.
func (q Queries) EachRanked(ctx context.Context, resultsID int64, board string, visit func(model.NamedPlacing) error) error {
	return each(ctx, q, namedPlacingFields, visit,
		selectNamedPlacings+` AND p.board = $2 AND p.rank > 0 ORDER BY p.rank, p.member_id`, resultsID, board)
}

// EachPlacing visits every placing in a set of results, in no order.
func (q Queries) EachPlacing(ctx context.Context, resultsID int64, visit func(model.NamedPlacing) error) error {
	return each(ctx, q, namedPlacingFields, visit, selectNamedPlacings, resultsID)
}

// EachHonoured visits a school's winners and finishers, by school and class. A schoolID of 0 means all schools.
func (q Queries) EachHonoured(ctx context.Context, resultsID, schoolID int64, visit func(model.NamedPlacing) error) error {
	return each(ctx, q, namedPlacingFields, visit, selectNamedPlacings+`
		AND (p.tier_id > 0 OR p.finisher) AND (p.school_id = $2 OR $2 = 0)
		ORDER BY p.school_id, coalesce(classes.label, p.label), p.rank = 0, p.rank, p.member_id, p.board`, resultsID, schoolID)
}

// WonBy lists the awards won under a member ID on any board. A student and a school may have the same ID, so check each Board.
func (q Queries) WonBy(ctx context.Context, resultsID, memberID int64) ([]model.NamedPlacing, error) {
	return all(ctx, q, namedPlacingFields, selectNamedPlacings+` AND p.tier_id > 0 AND p.member_id = $2 ORDER BY p.tier_id`,
		resultsID, memberID)
}

// TierPlacings returns the board, member, school, score and days of all of a tier's winners.
func (q Queries) TierPlacings(ctx context.Context, resultsID, tierID int64) ([]model.Placing, error) {
	return all(ctx, q, func(p *model.Placing) []any {
		return []any{&p.Board, intColumn(&p.MemberID), intColumn(&p.SchoolID), intColumn(&p.Score), &p.Days}
	}, `SELECT board, member_id, school_id, score, days FROM placings WHERE results_id = $1 AND tier_id > 0 AND tier_id = $2`,
		resultsID, tierID)
}

// SetWinners stores how many won a tier. This count outlasts a purge.
func (tx *Tx) SetWinners(ctx context.Context, tierID, winners int64) error {
	return tx.exec(ctx, `UPDATE tiers SET winners = $1 WHERE id = $2`, winners, tierID)
}

// PurgePlacings deletes up to limit students' placings from all of a campaign's results, and reports whether there were any.
func (tx *Tx) PurgePlacings(ctx context.Context, campaignID int64, limit int) (bool, error) {
	return tx.affects(ctx, `
		DELETE FROM placings WHERE (results_id, board, member_id) IN (
		    SELECT results_id, board, member_id FROM placings
		    WHERE results_id IN (SELECT id FROM results WHERE campaign_id = $1) AND board LIKE 'students%' LIMIT $2)`,
		campaignID, limit)
}
