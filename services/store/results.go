package store

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"fmt"
)

// StartResults returns the id of a new snapshot, which counts for nothing until a campaign names it.
func (tx *Tx) StartResults(ctx context.Context, campaignID, at int64) (int64, error) {
	return tx.insertID(ctx, `INSERT INTO results (campaign_id, made_at) VALUES ($1, $2) RETURNING id`, campaignID, at)
}

// ResultTable is one period's boards in a snapshot.
type ResultTable struct {
	Slot    string
	Leaders [][2]int64      // id and score, in order
	Holders map[int64]int64 // how many students hold each score
	Schools map[int64]int64 // each school's sum
}

func resultTableFields(t *ResultTable) []any {
	return []any{&t.Slot, jsonColumn{&t.Leaders}, jsonColumn{&t.Holders}, jsonColumn{&t.Schools}}
}

// AddResultTable adds to a snapshot.
func (tx *Tx) AddResultTable(ctx context.Context, resultsID int64, t ResultTable) error {
	return tx.exec(ctx, `INSERT INTO result_tables (slot, leaders, holders, schools, results_id) VALUES ($1, $2, $3, $4, $5)`,
		append(resultTableFields(&t), resultsID)...)
}

// ResultTable reads one table of a snapshot.
func (q Queries) ResultTable(ctx context.Context, resultsID int64, slot string) (ResultTable, error) {
	return one(ctx, q, resultTableFields,
		`SELECT slot, leaders, holders, schools FROM result_tables WHERE results_id = $1 AND slot = $2`, resultsID, slot)
}

// Placing is where a student or a school ended on an overall board.
type Placing struct {
	Board    string
	MemberID int64
	SchoolID int64
	Rank     int64 // 0 for none
	Score    int64
	Days     int // that a student checked in
	Finisher bool
	TierID   int64 // 0 for none
}

// AddPlacings adds to a snapshot.
func (tx *Tx) AddPlacings(ctx context.Context, resultsID int64, placings []Placing) error {
	const insert = `INSERT INTO placings (results_id, board, member_id, school_id, rank, score, days, finisher, tier_id)`
	return insertAll(ctx, tx, insert, placings, func(p Placing) []any {
		return []any{resultsID, p.Board, p.MemberID, p.SchoolID, p.Rank, p.Score, p.Days, p.Finisher, p.TierID}
	})
}

// Placed is a placing with the names that go with it now. Those of a school or a deleted student are empty.
type Placed struct {
	Placing
	School, Award       string
	Class, Number, Name string
	PublicName          bool
}

const selectPlaced = `
	SELECT p.board, p.member_id, p.school_id, p.rank, p.score, p.days, p.finisher, p.tier_id,
	       schools.name, coalesce(tiers.title, ''),
	       coalesce(classes.label, ''), coalesce(s.number, ''), coalesce(s.name, ''), coalesce(s.public_name, FALSE)
	FROM placings p
	CROSS JOIN schools
	LEFT JOIN tiers ON tiers.id = p.tier_id
	LEFT JOIN students s ON p.board = 'students' AND s.id = p.member_id
	LEFT JOIN classes ON classes.id = s.class_id
	WHERE schools.id = p.school_id AND p.results_id = $1`

func placedFields(p *Placed) []any {
	return []any{
		&p.Board, &p.MemberID, &p.SchoolID, &p.Rank, &p.Score, &p.Days, &p.Finisher, &p.TierID,
		&p.School, &p.Award, &p.Class, &p.Number, &p.Name, &p.PublicName,
	}
}

// PlacedByID returns the placings of those of the members that have one.
func (q Queries) PlacedByID(ctx context.Context, resultsID int64, board string, ids ...int64) (map[int64]Placed, error) {
	placed := make(map[int64]Placed, len(ids))
	err := each(ctx, q, placedFields, func(p Placed) error {
		placed[p.MemberID] = p
		return nil
	}, selectPlaced+` AND p.board = $2 AND p.member_id`+q.dialect.in("$3"), resultsID, board, q.dialect.list(ids))
	return placed, err
}

// EachRanked visits one whole board of a snapshot, in order.
func (q Queries) EachRanked(ctx context.Context, resultsID int64, board string, visit func(Placed) error) error {
	return each(ctx, q, placedFields, visit,
		selectPlaced+` AND p.board = $2 AND p.rank > 0 ORDER BY p.rank, p.member_id`, resultsID, board)
}

// EachHonoured visits the winners and finishers of one school, or with 0 of all, by school and class.
func (q Queries) EachHonoured(ctx context.Context, resultsID, schoolID int64, visit func(Placed) error) error {
	return each(ctx, q, placedFields, visit, selectPlaced+`
		AND (p.tier_id > 0 OR p.finisher) AND (p.school_id = $2 OR $2 = 0)
		ORDER BY p.school_id, coalesce(classes.label, ''), p.rank = 0, p.rank, p.member_id, p.board`, resultsID, schoolID)
}

// Winners lists a tier's first winners.
func (q Queries) Winners(ctx context.Context, resultsID, tierID int64, limit int) ([]Placed, error) {
	return all(ctx, q, placedFields,
		selectPlaced+` AND p.tier_id > 0 AND p.tier_id = $2 ORDER BY p.rank, p.member_id LIMIT $3`, resultsID, tierID, limit)
}

// SetWinners notes how many won a tier, which outlasts a purge.
func (tx *Tx) SetWinners(ctx context.Context, tierID, winners int64) error {
	return tx.exec(ctx, `UPDATE tiers SET winners = $1 WHERE id = $2`, winners, tierID)
}

// PurgePlacings deletes some of the students' placings in a campaign's snapshots, and reports whether there were any.
func (tx *Tx) PurgePlacings(ctx context.Context, campaignID int64, limit int) (bool, error) {
	return tx.affects(ctx, `
		DELETE FROM placings WHERE (results_id, board, member_id) IN (
		    SELECT results_id, board, member_id FROM placings
		    WHERE results_id IN (SELECT id FROM results WHERE campaign_id = $1) AND board = 'students' LIMIT $2)`,
		campaignID, limit)
}

// PurgeLeaders empties the student boards of a campaign's snapshots. Their counts and school sums stay.
func (tx *Tx) PurgeLeaders(ctx context.Context, campaignID int64) error {
	return tx.exec(ctx, `
		UPDATE result_tables SET leaders = '[]' WHERE results_id IN (SELECT id FROM results WHERE campaign_id = $1)`, campaignID)
}

type jsonColumn struct{ target any }

func (c jsonColumn) Value() (driver.Value, error) {
	text, err := json.Marshal(c.target)
	return string(text), err
}

func (c jsonColumn) Scan(source any) error { return json.Unmarshal(fmt.Append(nil, source), c.target) }
