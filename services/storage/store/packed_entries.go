package store

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// Passing a value through the driver costs more than finding it. So when many ledgers are read, the database packs each entry
// into a few numbers, and sends one row of texts per student. That takes 40% less time, and speeds a rebuild up by 4 to 16%.

// entryDetail says how many of the packed numbers a read takes.
type entryDetail int

const (
	forScoring entryDetail = 2 // a scoring.Entry, and Source
	forPages   entryDetail = 3 // and Arrival and RightAnswers
	withTimes  entryDetail = 4 // and MadeAt
)

const (
	dayBits, kindBits      = 18, 2 // days fit until the year 2687
	seqBits                = 21    // leaves room for StoredAt until 2109
	sourceBits, answerBits = 6, 14
)

// packedNumbers are the SQL expressions that pack an entry. Only a void has voids, and it has no score, so those two share their bits.
var packedNumbers = [withTimes]string{
	fmt.Sprintf(`(CAST(score + voids AS BIGINT) << %d) + (source << %d) + (kind << %d) + day`,
		sourceBits+kindBits+dayBits, kindBits+dayBits, dayBits),
	fmt.Sprintf(`(stored_at << %d) + seq`, seqBits),
	fmt.Sprintf(`(CAST(arrival AS BIGINT) << %d) + right_answers`, answerBits),
	`made_at`,
}

func split(number int64, bits int) (high, low int64) { return number >> bits, number & (1<<bits - 1) }

func unpack(studentID int64, numbers [withTimes]int64) model.Entry {
	rest, day := split(numbers[0], dayBits)
	rest, kind := split(rest, kindBits)
	score, source := split(rest, sourceBits)
	storedAt, seq := split(numbers[1], seqBits)
	arrival, right := split(numbers[2], answerBits)
	e := model.Entry{
		Entry:     scoring.Entry{Day: civil.Day(day), Seq: int(seq), Kind: scoring.EntryKind(kind), Score: score, StoredAt: storedAt},
		StudentID: studentID, MadeAt: numbers[3], Source: model.EntrySource(source), Arrival: int(arrival), RightAnswers: int(right),
	}
	if e.Kind == scoring.Void {
		e.Score, e.Voids = 0, int(score)
	}
	return e
}

const allDays civil.Day = math.MinInt32

// eachLedger visits the students' entries from the day first on, in order of student ID. It skips students without such entries. Visit
// must not keep the slice.
func (q Queries) eachLedger(ctx context.Context, studentIDs []int64, first civil.Day, wanted entryDetail, visit func([]model.Entry)) error {
	type row struct {
		studentID int64
		texts     [withTimes]string
	}
	query := `SELECT student_id`
	for _, number := range packedNumbers[:wanted] {
		query += `, ` + fmt.Sprintf(q.dialect.concat, number)
	}
	query += ` FROM entries WHERE student_id` + q.dialect.in("$1") + ` AND day >= $2 GROUP BY student_id ORDER BY student_id`
	var ledger []model.Entry
	return each(ctx, q, func(r *row) []any {
		return []any{intColumn(&r.studentID), &r.texts[0], &r.texts[1], &r.texts[2], &r.texts[3]}[:1+wanted]
	}, func(r row) (err error) {
		for ledger = ledger[:0]; r.texts[0] != ""; {
			var numbers [withTimes]int64
			for i := range wanted {
				var digits string
				digits, r.texts[i], _ = strings.Cut(r.texts[i], " ")
				if numbers[i], err = strconv.ParseInt(digits, 10, 64); err != nil {
					return err
				}
			}
			ledger = append(ledger, unpack(r.studentID, numbers))
		}
		// Neither database promises an order within an aggregate, and asking for one costs more than this.
		slices.SortFunc(ledger, func(a, b model.Entry) int { return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Seq, b.Seq)) })
		visit(ledger)
		return nil
	}, query, q.dialect.list(studentIDs), int64(first))
}

func (q Queries) ledgersByStudent(ctx context.Context, studentIDs []int64, wanted entryDetail) (map[int64][]model.Entry, error) {
	ledgers := make(map[int64][]model.Entry, len(studentIDs))
	return ledgers, q.eachLedger(ctx, studentIDs, allDays, wanted, func(ledger []model.Entry) {
		ledgers[ledger[0].StudentID] = slices.Clone(ledger)
	})
}

// TimedEntries returns some students' ledgers without StaffID, Reason and Answers.
func (q Queries) TimedEntries(ctx context.Context, studentIDs []int64) (map[int64][]model.Entry, error) {
	return q.ledgersByStudent(ctx, studentIDs, withTimes)
}

func (q Queries) entriesByStudent(ctx context.Context, studentIDs []int64) (map[int64][]model.Entry, error) {
	return q.ledgersByStudent(ctx, studentIDs, forPages)
}
