package store

import (
	"context"
	"math"
	"slices"

	"daka/services/scoring"
)

// Source says how an entry reached the ledger. The values are stored.
type Source int

// The sources of entries.
const (
	FromTap        Source = 1
	FromImport     Source = 2
	FromMakeUp     Source = 3
	FromTeacher    Source = 4 // recorded for a child without a phone
	FromCorrection Source = 5
	FromTask       Source = 6
	FromPartner    Source = 7
	FromRemarking  Source = 8 // replaces a task's attempt after its key was corrected
	FromRuling     Source = 9 // voids a class's entries, or puts them back
)

var sourceNames = map[Source]string{
	FromTap: "student", FromImport: "import", FromMakeUp: "make_up", FromTeacher: "teacher",
	FromCorrection: "correction", FromTask: "task", FromPartner: "partner", FromRemarking: "remarking",
	FromRuling: "review",
}

// Name is how exports and downloads give the source.
func (s Source) Name() string { return sourceNames[s] }

func (s Source) byHand() bool {
	return s == FromMakeUp || s == FromTeacher || s == FromCorrection || s == FromRuling
}

// Entry is one line of the ledger.
type Entry struct {
	scoring.Entry
	StudentID int64
	MadeAt    int64 // when the attempt was made, which for an import is before it was stored
	Source    Source
	Arrival   int
	StaffID   int64
	Reason    string

	RightAnswers int
	Answers      string // an AnswerSheet, if it is an attempt at a task
}

// Origin returns the source of the entry in a student's ledger that this one stands in for, or else its own.
func (e Entry) Origin(ledger []Entry) Source {
	if e.Source == FromRemarking || e.Source == FromRuling {
		for _, first := range ledger {
			if first.Day == e.Day && first.Kind == e.Kind && first.MadeAt == e.MadeAt {
				return first.Source
			}
		}
	}
	return e.Source
}

func entryFields(e *Entry) []any {
	return []any{
		whole(&e.StudentID), whole(&e.Day), whole(&e.Seq), whole(&e.Kind), whole(&e.Score), whole(&e.Voids), whole(&e.StoredAt),
		whole(&e.Source), whole(&e.Arrival), whole(&e.RightAnswers),
		whole(&e.MadeAt), whole(&e.StaffID), &e.Reason, &e.Answers,
	}
}

const selectEntries = `
	SELECT student_id, day, seq, kind, score, voids, stored_at, source, arrival, right_answers, made_at, staff_id, reason, answers
	FROM entries`

// Entries returns the whole ledgers of some students, by student, day and sequence.
func (q Queries) Entries(ctx context.Context, studentIDs ...int64) ([]Entry, error) {
	return q.EntriesBetween(ctx, studentIDs, allDays, math.MaxInt32)
}

// EntriesBetween is Entries for the days first to last.
func (q Queries) EntriesBetween(ctx context.Context, studentIDs []int64, first, last scoring.Day) ([]Entry, error) {
	return all(ctx, q, entryFields,
		selectEntries+` WHERE student_id`+q.dialect.in("$1")+` AND day BETWEEN $2 AND $3
		ORDER BY student_id, day, seq`,
		q.dialect.list(studentIDs), first, last)
}

// Scored strips entries to what scoring needs.
func Scored(entries []Entry) []scoring.Entry {
	scored := make([]scoring.Entry, len(entries))
	for i, entry := range entries {
		scored[i] = entry.Entry
		scored[i].ByHand = entry.Source.byHand()
	}
	return scored
}

// Voids returns the voids among entries. A loop that asks VoidedIn of these alone stays linear on a day of many attempts.
func Voids(entries []Entry) (voids []scoring.Entry) {
	for _, entry := range entries {
		if entry.Kind == scoring.Void {
			voids = append(voids, entry.Entry)
		}
	}
	return voids
}

// AddEntries appends to the ledger. Its primary key refuses a second entry in the same place.
func (tx *Tx) AddEntries(ctx context.Context, campaignID int64, entries []Entry) error {
	columns := "campaign_id, student_id, day, seq, kind, score, voids, stored_at, made_at, source, arrival, staff_id, reason"
	answered := slices.ContainsFunc(entries, func(e Entry) bool { return e.Answers != "" }) // plain taps are spared two values each
	if answered {
		columns += ", right_answers, answers"
	}
	return insertAll(ctx, tx, `INSERT INTO entries (`+columns+`)`, entries, func(e Entry) []any {
		values := []any{
			campaignID, e.StudentID, int64(e.Day), int64(e.Seq), int64(e.Kind), e.Score, int64(e.Voids),
			e.StoredAt, e.MadeAt, int64(e.Source), int64(e.Arrival), e.StaffID, e.Reason,
		}
		if answered {
			return append(values, int64(e.RightAnswers), e.Answers)
		}
		return values
	})
}

// TakeArrivals reserves the day's next count arrival numbers, and returns the first.
func (tx *Tx) TakeArrivals(ctx context.Context, campaignID int64, day scoring.Day, count int) (int, error) {
	latest, err := one(ctx, tx.Queries, itself[int], `
		INSERT INTO arrivals (campaign_id, day, latest) VALUES ($1, $2, $3)
		ON CONFLICT (campaign_id, day) DO UPDATE SET latest = arrivals.latest + excluded.latest
		RETURNING latest`, campaignID, day, count)
	return latest - count + 1, err
}

// CountArrivals returns how many check-ins a campaign has had.
func (q Queries) CountArrivals(ctx context.Context, campaignID int64) (int64, error) {
	return one(ctx, q, itself[int64], `SELECT coalesce(sum(latest), 0) FROM arrivals WHERE campaign_id = $1`, campaignID)
}

// DaysWithBadArrivals lists the days whose counter is behind the ledger, or that gave a number twice.
func (q Queries) DaysWithBadArrivals(ctx context.Context, campaignID int64) ([]scoring.Day, error) {
	return all(ctx, q, itself[scoring.Day], `
		SELECT e.day
		FROM students s
		CROSS JOIN entries e
		LEFT JOIN arrivals a ON a.campaign_id = s.campaign_id AND a.day = e.day
		WHERE s.campaign_id = $1 AND e.student_id = s.id AND e.arrival > 0
		GROUP BY e.day
		HAVING max(e.arrival) > coalesce(max(a.latest), 0) OR count(DISTINCT e.arrival) < count(*)
		ORDER BY e.day`, campaignID)
}
