package store

import (
	"context"

	"daka/services/domain/model"
)

const (
	claimColumns = `SELECT c.id, c.reward_id, c.student_id, r.title, c.seq, c.code, c.cost, c.status, c.claimed_at, c.settled_at,
		CASE WHEN r.min_days < c.min_days THEN r.min_days ELSE c.min_days END,
		CASE WHEN r.min_run < c.min_run THEN r.min_run ELSE c.min_run END`
	claimTables = ` FROM claims c JOIN rewards r ON r.id = c.reward_id`

	selectClaimLines = claimColumns + `, schools.name, classes.label, s.number, s.name, s.disqualified` + claimTables + `
		JOIN students s ON s.id = c.student_id JOIN schools ON schools.id = s.school_id JOIN classes ON classes.id = s.class_id`
)

func claimFields(c *model.Claim) []any {
	return []any{
		&c.ID, &c.RewardID, &c.StudentID, &c.Reward, &c.Seq, &c.Code, &c.Cost, &c.Status, &c.ClaimedAt, &c.SettledAt, &c.MinDays, &c.MinRun,
	}
}

func claimLineFields(l *model.ClaimLine) []any {
	return append(claimFields(&l.Claim), &l.School, &l.Class, &l.Number, &l.Name, &l.Disqualified)
}

// ClaimsOf lists a student's claims, the latest first.
func (q Queries) ClaimsOf(ctx context.Context, studentID int64) ([]model.Claim, error) {
	claims, err := q.ClaimsByStudent(ctx, []int64{studentID})
	if err != nil {
		return nil, err
	}
	return claims[studentID], nil
}

// ClaimsByStudent is ClaimsOf for several students, by student ID.
func (q Queries) ClaimsByStudent(ctx context.Context, studentIDs []int64) (map[int64][]model.Claim, error) {
	claims, err := all(ctx, q, claimFields,
		claimColumns+claimTables+` WHERE c.student_id`+q.dialect.in("$1")+` ORDER BY c.student_id, c.id DESC`, q.dialect.list(studentIDs))
	if err != nil {
		return nil, err
	}
	return groupSorted(claims, func(c model.Claim) int64 { return c.StudentID }), nil
}

// StudentsAwaitingPickUp returns up to limit students who have a waiting claim.
func (q Queries) StudentsAwaitingPickUp(ctx context.Context, campaignID int64, limit int) ([]model.Student, error) {
	return all(ctx, q, studentFields, selectStudents+`
		WHERE s.id IN (SELECT c.student_id`+claimTables+` WHERE r.campaign_id = $1 AND c.status = $2)
		ORDER BY s.id LIMIT $3`, campaignID, string(model.ClaimWaiting), limit)
}

// Claim finds one of a campaign's claims, unless its student is deleted.
func (q Queries) Claim(ctx context.Context, campaignID, id int64) (model.ClaimLine, error) {
	return one(ctx, q, claimLineFields, selectClaimLines+` WHERE r.campaign_id = $1 AND c.id = $2`, campaignID, id)
}

// ClaimFilter narrows the claims in a scope. Any other field matches everything if it is zero.
type ClaimFilter struct {
	Scope  model.Scope
	Status model.ClaimStatus
	Code   string
	IDs    []int64      // an empty list that isn't nil matches nothing
	Words  []SearchWord // as in a search for students
}

func (f ClaimFilter) where(d *dialect) *whereClause {
	where := new(whereClause)
	where.addScope(f.Scope)
	addIfSet(where, "c.status = ", string(f.Status))
	addIfSet(where, "c.code = ", f.Code)
	if f.IDs != nil {
		where.conditions = append(where.conditions, "c.id"+d.in(where.bind(d.list(f.IDs))))
	}
	for _, word := range f.Words {
		where.addWord(d, word)
	}
	return where
}

// FindClaims returns one page of claims, the latest first.
func (q Queries) FindClaims(ctx context.Context, filter ClaimFilter, page int) (model.Paged[model.ClaimLine], error) {
	where := filter.where(q.dialect)
	query := selectClaimLines + where.text() + " ORDER BY c.id DESC" + where.page(page)
	return paged(ctx, q.unprepared(), page, claimLineFields, query, where.args...)
}

// EachClaim visits claims, grouped by school and class.
func (q Queries) EachClaim(ctx context.Context, filter ClaimFilter, visit func(model.ClaimLine) error) error {
	where := filter.where(q.dialect)
	query := selectClaimLines + where.text() + " ORDER BY s.school_id, classes.label, s.id, c.id"
	return each(ctx, q.unprepared(), claimLineFields, visit, query, where.args...)
}

// AddClaim stores a new claim and returns its id, or ErrDuplicate if its code is taken.
func (tx *Tx) AddClaim(ctx context.Context, c model.Claim, admissionID int64) (int64, error) {
	return tx.insertID(ctx, `
		INSERT INTO claims (reward_id, student_id, seq, code, cost, status, claimed_at, min_days, min_run, admission_id)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (code) DO NOTHING RETURNING id`,
		c.RewardID, c.StudentID, c.Seq, c.Code, c.Cost, string(c.Status), c.ClaimedAt, c.MinDays, c.MinRun, admissionID)
}

// SettleClaim marks a claim as handed over or cancelled. The caller holds its student's lock.
func (tx *Tx) SettleClaim(ctx context.Context, id int64, status model.ClaimStatus, at int64) error {
	return tx.exec(ctx, `UPDATE claims SET status = $1, settled_at = $2 WHERE id = $3`, string(status), at, id)
}
