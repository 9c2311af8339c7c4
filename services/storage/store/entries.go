package store

import (
	"context"
	"math"
	"slices"

	"daka/services/domain/model"
	"daka/services/platform/civil"
)

func entryFields(e *model.Entry) []any {
	return []any{
		intColumn(&e.StudentID), intColumn(&e.Day), intColumn(&e.Seq), intColumn(&e.Kind), intColumn(&e.Score), intColumn(&e.Voids),
		intColumn(&e.StoredAt), intColumn(&e.Source), intColumn(&e.Arrival), intColumn(&e.RightAnswers),
		intColumn(&e.MadeAt), intColumn(&e.StaffID), &e.Reason, &e.Answers, intColumn(&e.AdmissionID),
	}
}

const selectEntries = `
	SELECT student_id, day, seq, kind, score, voids, stored_at, source, arrival, right_answers, made_at, staff_id, reason, answers,
	       admission_id
	FROM entries`

// Entries returns the whole ledgers of some students, by student, day and sequence.
func (q Queries) Entries(ctx context.Context, studentIDs ...int64) ([]model.Entry, error) {
	return q.EntriesBetween(ctx, studentIDs, allDays, math.MaxInt32)
}

// EntriesBetween is Entries for the days first to last.
func (q Queries) EntriesBetween(ctx context.Context, studentIDs []int64, first, last civil.Day) ([]model.Entry, error) {
	return all(ctx, q, entryFields,
		selectEntries+` WHERE student_id`+q.dialect.in("$1")+` AND day BETWEEN $2 AND $3
		ORDER BY student_id, day, seq`,
		q.dialect.list(studentIDs), first, last)
}

// AddEntries appends to the ledger. The primary key (student, day, sequence) refuses a second entry in the same place, and keeps a
// student's entries together on disk. Clustering by day instead didn't reliably speed up check-ins.
func (tx *Tx) AddEntries(ctx context.Context, campaignID int64, entries []model.Entry) error {
	columns := "campaign_id, student_id, day, seq, kind, score, voids, stored_at, made_at, source, arrival, staff_id, reason, admission_id"
	// A batch of plain taps leaves out the two columns for answers.
	answered := slices.ContainsFunc(entries, func(e model.Entry) bool { return e.Answers != "" })
	if answered {
		columns += ", right_answers, answers"
	}
	return insertAll(ctx, tx, `INSERT INTO entries (`+columns+`)`, entries, func(e model.Entry) []any {
		values := []any{
			campaignID, e.StudentID, int64(e.Day), int64(e.Seq), int64(e.Kind), e.Score, int64(e.Voids),
			e.StoredAt, e.MadeAt, int64(e.Source), int64(e.Arrival), e.StaffID, e.Reason, e.AdmissionID,
		}
		if answered {
			return append(values, int64(e.RightAnswers), e.Answers)
		}
		return values
	})
}

// TakeArrivals reserves the day's next count arrival numbers, and returns the first.
func (tx *Tx) TakeArrivals(ctx context.Context, campaignID int64, day civil.Day, count int) (int, error) {
	latest, err := one(ctx, tx.Queries, singleColumn[int], `
		INSERT INTO arrivals (campaign_id, day, latest) VALUES ($1, $2, $3)
		ON CONFLICT (campaign_id, day) DO UPDATE SET latest = arrivals.latest + excluded.latest
		RETURNING latest`, campaignID, day, count)
	if err != nil {
		return 0, err
	}
	return latest - count + 1, nil
}

// CountArrivals returns how many check-ins a campaign has had.
func (q Queries) CountArrivals(ctx context.Context, campaignID int64) (int64, error) {
	return one(ctx, q, singleColumn[int64], `SELECT coalesce(sum(latest), 0) FROM arrivals WHERE campaign_id = $1`, campaignID)
}

// DaysWithBadArrivals lists the days whose counter is behind the ledger, or that gave a number twice.
func (q Queries) DaysWithBadArrivals(ctx context.Context, campaignID int64) ([]civil.Day, error) {
	return all(ctx, q, singleColumn[civil.Day], `
		SELECT e.day
		FROM students s
		CROSS JOIN entries e
		LEFT JOIN arrivals a ON a.campaign_id = s.campaign_id AND a.day = e.day
		WHERE s.campaign_id = $1 AND e.student_id = s.id AND e.arrival > 0
		GROUP BY e.day
		HAVING max(e.arrival) > coalesce(max(a.latest), 0) OR count(DISTINCT e.arrival) < count(*)
		ORDER BY e.day`, campaignID)
}

// EntryAuthors returns, by id, the masked logins of the staff who made a student's entries.
func (q Queries) EntryAuthors(ctx context.Context, studentID int64) (map[int64]string, error) {
	authors := map[int64]string{}
	err := each(ctx, q, func(s *model.Staff) []any { return []any{&s.ID, &s.Login} }, func(s model.Staff) error {
		authors[s.ID] = model.MaskedLogin(s.Login)
		return nil
	}, `SELECT id, email FROM staff WHERE id IN (SELECT staff_id FROM entries WHERE student_id = $1)`, studentID)
	return authors, err
}

// ArrivedStudents lists the students who checked in on a day, even if the check-in was voided since.
func (q Queries) ArrivedStudents(ctx context.Context, campaignID int64, day civil.Day) ([]int64, error) {
	ids, err := all(ctx, q, singleColumn[int64], `SELECT student_id FROM entries WHERE campaign_id = $1 AND day = $2 AND arrival > 0`,
		campaignID, int64(day))
	if err != nil {
		return nil, err
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}
