package rankings

import (
	"context"
	"slices"
	"time"

	"daka/services/access"
	"daka/services/board"
	"daka/services/imports"
	"daka/services/ledger"
	"daka/services/scoring"
	"daka/services/sheet"
	"daka/services/store"
)

var studentColumns = []any{"rank", "school", "class", "student_no", "name", "score"}

// Exporter writes whole boards. It works from the ledger or the final results, so it needs no
// board store and is never behind.
type Exporter struct {
	DB      *store.DB
	Imports *imports.Service
	Now     func() time.Time
}

// Export writes one whole board, with full names.
func (e *Exporter) Export(
	ctx context.Context, actor access.Actor, campaign *store.Campaign, kind Kind, periodName string,
	out sheet.Writer, progress ledger.Progress,
) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	cutoff, _ := campaign.PublishedCutoff(e.Now())
	period, err := ParsePeriod(campaign, periodName, campaign.Nearest(cutoff.Current))
	if err != nil {
		return err
	}
	if err := e.DB.Audit(ctx, actor.Did(e.Now(), "export_board", campaign.ID, string(kind)+" "+period.String())); err != nil {
		return err
	}
	return e.Imports.Snapshot(ctx, func(q store.Queries) error {
		if campaign.Final() && (kind != Students || period.Span == scoring.Overall) {
			return writeFinal(ctx, q, campaign, kind, period, out)
		}
		scores, sums, err := scoreLedger(ctx, q, campaign, cutoff, period, progress)
		if err != nil {
			return err
		}
		if kind == Students {
			return writeStudents(ctx, q, campaign, period, scores, out)
		}
		return writeSchools(ctx, q, campaign, kind, sums, out)
	})
}

func writeFinal(ctx context.Context, q store.Queries, campaign *store.Campaign, kind Kind, period scoring.Period, out sheet.Writer) error {
	if kind != Students {
		table, err := q.ResultTable(ctx, campaign.ResultsID, period.String())
		if err != nil {
			return err
		}
		return writeSchools(ctx, q, campaign, kind, table.Schools, out)
	}
	out.Row(studentColumns...)
	return q.EachRanked(ctx, campaign.ResultsID, string(kind), func(p store.Placed) error {
		out.Row(p.Rank, p.School, p.Class, p.Number, p.Name, p.Score)
		return nil
	})
}

func writeSchools(ctx context.Context, q store.Queries, campaign *store.Campaign, kind Kind, sums map[int64]int64, out sheet.Writer) error {
	schools, err := q.SchoolSizes(ctx, campaign.ID)
	if err != nil {
		return err
	}
	rows, _ := rankSchools(kind, campaign, schools, sums)
	out.Row("rank", "school", "score")
	for _, row := range rows {
		out.Row(row.Rank, row.Name, kind.Credits(row.Score))
	}
	return nil
}

// scoreLedger returns each student's score, and each school's sum.
func scoreLedger(
	ctx context.Context, q store.Queries, campaign *store.Campaign, cutoff scoring.Cutoff, period scoring.Period,
	progress ledger.Progress,
) (scores, sums map[int64]int64, err error) {
	scores, sums = map[int64]int64{}, map[int64]int64{}
	err = ledger.Scan(ctx, q, campaign.ID, progress, func(ledgers []store.Ledger) error {
		for _, student := range ledgers {
			if !student.Disqualified {
				scores[student.StudentID] = scoring.Evaluate(campaign.Rules, student.Entries, cutoff).Score(period)
				sums[student.SchoolID] += scores[student.StudentID]
			}
		}
		return nil
	})
	return scores, sums, err
}

func writeStudents(
	ctx context.Context, q store.Queries, campaign *store.Campaign, period scoring.Period, scores map[int64]int64, out sheet.Writer,
) error {
	var members []board.Member
	var ladder scoring.Ladder
	if campaign.Final() { // a deletion has left the ledger, but moves no rank
		table, err := q.ResultTable(ctx, campaign.ResultsID, period.String())
		if err != nil {
			return err
		}
		for _, leader := range table.Leaders {
			if _, kept := scores[leader[0]]; kept {
				scores[leader[0]] = leader[1]
			}
		}
		members, ladder = membersOf(scores), scoring.NewLadder(table.Holders)
	} else {
		members = membersOf(scores)
		ladder = ladderOf(members)
	}
	out.Row(studentColumns...)
	for batch := range slices.Chunk(members, refreshBatch) {
		students, err := q.StudentsByID(ctx, idsOf(batch))
		if err != nil {
			return err
		}
		for _, member := range batch {
			s := students[member.ID]
			out.Row(ladder.Rank(member.Score), s.School, s.Class, s.Number, s.Name, member.Score)
		}
	}
	return nil
}
