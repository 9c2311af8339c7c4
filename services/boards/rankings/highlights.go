package rankings

import (
	"context"

	"daka/services/domain/scoring"
)

// Highlights are the public overall boards that have the most to say. Each is nil if there is none.
type Highlights struct {
	First, Second *Board
	// Quiet is a board that is worth a sentence but not its rows: the students', if a tie fills it. Without a First, it is any
	// board that a tie fills, or else one that is empty.
	Quiet *Board
}

// Highlights chooses the boards for a front page, cut to the given number of rows. Students lead if their scores differ.
// Otherwise the schools' participation does.
func (v View) Highlights(ctx context.Context, rows int) (chosen Highlights, err error) {
	var passedOver []*Board
	for _, kind := range []Kind{Students, Participation, Schools, PerStudent, Classes, Districts} {
		besideStudents := chosen.First != nil && chosen.First.Kind == Students
		if !kind.Public(v.campaign) || kind == Participation && besideStudents && Schools.Public(v.campaign) {
			continue
		}
		whole, err := v.Board(ctx, Query{Kind: kind, Period: scoring.Period{Span: scoring.Overall}})
		if err != nil {
			return Highlights{}, err
		}
		board := whole.Top(rows)
		if _, tied := board.FillingTie(); tied || len(board.Rows) == 0 {
			passedOver = append(passedOver, board)
			continue
		}
		if chosen.First != nil {
			chosen.Second = board
			break
		}
		chosen.First = board
	}
	for _, board := range passedOver {
		if len(board.Rows) > 0 && (board.Kind == Students || chosen.First == nil) {
			chosen.Quiet = board
			return chosen, nil
		}
	}
	if chosen.First == nil && len(passedOver) > 0 {
		chosen.Quiet = passedOver[0]
	}
	return chosen, nil
}

// Versions returns the cache key for a page that shows the highlights.
func (h Highlights) Versions() (versions [3]Version) {
	for i, board := range []*Board{h.First, h.Second, h.Quiet} {
		if board != nil {
			versions[i] = board.Version
		}
	}
	return versions
}
