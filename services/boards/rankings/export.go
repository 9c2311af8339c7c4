package rankings

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"daka/services/core/access"
	"daka/services/core/bulk"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

// columns lists each unit's export columns between the rank and the score.
var columns = map[Unit][]any{
	Student: {"school", "class", "student_no", "name"}, Class: {"school", "class"}, School: {"school"}, District: {"district"},
}

// Exporter writes whole boards. It reads the ledger or the final results, so it needs no board store and never lags.
type Exporter struct {
	DB   *store.DB
	Bulk *bulk.Service
	Now  func() time.Time
}

// ExportRequest asks for one whole board.
type ExportRequest struct {
	Kind               Kind
	Period             string // a name or an alias
	District, Division string
	AllColumns         bool // adds the as_of column
}

// Cutoff returns the moment up to which an export made now would count.
func (e *Exporter) Cutoff(campaign *model.Campaign) time.Time {
	if campaign.Final() {
		return time.UnixMilli(campaign.FinalAt).In(campaign.Zone)
	}
	_, asOf := campaign.PublishedCutoff(e.Now())
	return asOf.In(campaign.Zone)
}

// Export is Write for a board of the whole city.
func (e *Exporter) Export(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, kind Kind, periodName string,
	out sheet.Writer, progress ledger.Progress,
) error {
	return e.Write(ctx, actor, campaign, ExportRequest{Kind: kind, Period: periodName}, out, progress)
}

// Write writes one whole board, with full names. Tied members are in order of ID.
func (e *Exporter) Write(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, asked ExportRequest, out sheet.Writer, progress ledger.Progress,
) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	x := export{campaign: campaign, out: out, progress: progress}
	x.cutoff, _ = campaign.PublishedCutoff(e.Now())
	period, err := ParsePeriod(campaign, asked.Period, campaign.Nearest(x.cutoff.Current))
	if err != nil {
		return err
	}
	x.query = Query{Kind: asked.Kind, Period: period, District: asked.District, Division: asked.Division}
	if x.query != x.query.Fitted() {
		return problem.New(problem.Invalid, "districts_unsplit")
	}
	if asked.AllColumns {
		x.asOf = e.Cutoff(campaign).Format(time.RFC3339)
	}
	if campaign.Final() && needsParts(x.query) {
		if err := upgradeResults(ctx, e.DB, campaign); err != nil {
			return err
		}
	}
	detail := strings.Join(strings.Fields(fmt.Sprintln(asked.Kind, period, asked.District, asked.Division)), " ")
	if err := e.DB.Audit(ctx, actor.AuditEntry(e.Now(), "export_board", campaign.ID, detail)); err != nil {
		return err
	}
	return e.Bulk.Read(ctx, func(q store.Queries) error { return x.write(ctx, q) })
}

type export struct {
	campaign *model.Campaign
	query    Query
	cutoff   scoring.Cutoff
	asOf     string // empty to leave the column out
	out      sheet.Writer
	progress ledger.Progress
}

func (x export) row(rank, score, asOf any, names ...any) {
	cells := append(append([]any{rank}, names...), score)
	if x.asOf != "" {
		cells = append(cells, asOf)
	}
	x.out.Row(cells...)
}

func (x export) write(ctx context.Context, q store.Queries) error {
	d, err := loadDirectory(ctx, q, x.campaign, directoryVersion{storedBefore: x.cutoff.StoredBefore})
	if err != nil {
		return err
	}
	if x.query, err = d.resolve(x.query); err != nil {
		return err
	}
	unit := x.query.Kind.Unit()
	slot := x.query.Period.String()
	final := x.campaign.Final()
	placed := final && x.query.Period.Span == scoring.Overall // the final results hold a placing for each student
	var parts boardstore.Parts
	var scores map[int64]int64
	if !final || unit == Student && !placed {
		if parts, scores, err = x.scoreLedger(ctx, q, d.areaOf(x.query)); err != nil {
			return fmt.Errorf("scoring the ledger: %w", err)
		}
	}
	if final { // rank by the stored table: a deleted student is gone from the ledger, but must move no rank
		if parts, _, err = finalParts(ctx, q, x.campaign, slot); err != nil {
			return fmt.Errorf("loading the final results: %w", err)
		}
	}
	t := newTable(x.campaign, d, slot, slotParts{Parts: parts, cutoff: x.cutoff})
	ranked := t.ranking(x.query)
	x.row("rank", "score", "as_of", columns[unit]...)
	for _, row := range ranked.rows(x.query.Kind, len(ranked.groups)) {
		names := []any{row.School, row.Name}
		x.row(row.Rank, x.query.Kind.Credits(row.Score), x.asOf, names[len(names)-len(columns[unit]):]...)
	}
	switch {
	case unit != Student:
		return nil
	case placed:
		return q.EachRanked(ctx, x.campaign.ResultsID, string(Students), func(p model.NamedPlacing) error {
			if d.areaOf(x.query).holds(area{district: p.District, division: p.Division}) {
				x.row(ranked.histogram.Rank(p.Score), p.Score, x.asOf, p.School, p.Class, p.Number, p.Name)
			}
			return nil
		})
	default:
		return x.writeStudents(ctx, q, t, scores)
	}
}

// scoreLedger returns the period's table, without leaders, and the score of each student in an area.
func (x export) scoreLedger(ctx context.Context, q store.Queries, wanted area) (boardstore.Parts, map[int64]int64, error) {
	rules, count, scores := x.campaign.Rules, boardstore.NewCount(0, 0), map[int64]int64{}
	err := ledger.Scan(ctx, q, x.campaign.ID, x.progress, func(ledgers []model.Ledger) error {
		for _, student := range ledgers {
			if onNoBoard(student) || !wanted.holds(area{district: student.District, division: x.campaign.Divisions.Of(student.Grade)}) {
				continue
			}
			sum := scoring.Evaluate(rules, student.Entries, x.cutoff).Sum(rules, x.query.Period)
			member := emptyScores(x.campaign, student)
			count.Add(student.StudentID, member.Part, member.Group(), sum)
			scores[student.StudentID] = sum.Credits
		}
		return nil
	})
	return count.Parts(), scores, err
}

func (x export) writeStudents(ctx context.Context, q store.Queries, t *table, scores map[int64]int64) error {
	for part := range t.partsIn(x.query) {
		for _, leader := range part.Leaders { // only final results have leaders here, and they override the ledger
			if _, exists := scores[leader.ID]; exists {
				scores[leader.ID] = leader.Score
			}
		}
	}
	var members []boardstore.Member
	for id, score := range scores {
		if score > 0 {
			members = append(members, boardstore.Member{ID: id, Score: score})
		}
	}
	slices.SortFunc(members, boardstore.Compare)
	histogram := t.ranking(x.query).histogram
	for batch := range slices.Chunk(members, refreshBatch) {
		students, err := q.StudentsByID(ctx, idsOf(batch))
		if err != nil {
			return err
		}
		for _, member := range batch {
			s := students[member.ID]
			x.row(histogram.Rank(member.Score), member.Score, x.asOf, s.School, s.Class, s.Number, s.Name)
		}
	}
	return nil
}
