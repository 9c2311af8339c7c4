package rankings

import (
	"context"
	"errors"
	"time"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// Row is one line of a board. It holds nothing that may not be public.
type Row struct {
	ID     int64
	Rank   int64
	Name   string // a group's name or a student's masked name; empty for "A student" or "A small school"
	School string // of a student or a class; empty for "A small school"
	Score  int64  // in hundredths, if the kind is Fractional
}

// Board is the top of one ranking. It is shared, and never changes.
type Board struct {
	Query
	Version    Version
	Current    civil.Day
	AsOf       time.Time
	Midnight   time.Time // up to which it counts, if it leaves today out
	Total      int64
	MoreTied   int64 // how many share the last rank shown, but aren't shown
	Rows       []Row
	Districts  []string // that the board can be narrowed to
	SchoolName string   // of the query's School

	schools map[int64]int64 // how many schools those who hold each score come from
}

// CountedTo returns the moment that the board's scores hold for.
func (b *Board) CountedTo() time.Time {
	if b.Midnight.IsZero() {
		return b.AsOf
	}
	return b.Midnight
}

// Top returns the board cut to so many rows, or with 0 as it is.
func (b *Board) Top(rows int) *Board {
	if rows == 0 || rows >= len(b.Rows) {
		return b
	}
	top := *b
	top.Rows = b.Rows[:rows]
	for _, row := range b.Rows[rows:] {
		if row.Score != top.Rows[rows-1].Score {
			top.MoreTied -= b.MoreTied
			break
		}
		top.MoreTied++
	}
	return &top
}

// Tie is those who share a board's last rank.
type Tie struct {
	Rank, Score, Count int64
	Schools            int64 // that they come from; 0 unless they are students or classes
}

// Overflow returns the tie that has more members than the board has rows left for, if there is one.
func (b *Board) Overflow() (Tie, bool) {
	if b.MoreTied == 0 || len(b.Rows) == 0 {
		return Tie{}, false
	}
	last := b.Rows[len(b.Rows)-1]
	return Tie{Rank: last.Rank, Score: last.Score, Count: countTied(b.Rows) + b.MoreTied, Schools: b.schools[last.Score]}, true
}

// Version is what a cache of pages goes by. It is equal for two boards of one query only if they are the same.
type Version struct {
	scores   scoresStamp
	campaign campaignStamp
	consents consents // zero if it names no child
}

type boardKey struct {
	campaign int64
	query    Query
}

// Board returns a public board. While a store is away it returns the last one, whose students
// are unnamed unless their names are sure to be public still.
func (v View) Board(ctx context.Context, query Query) (*Board, error) {
	if err := query.Kind.Hidden(v.campaign); err != nil {
		return nil, err
	}
	if query.InSchool = false; query.Kind.Unit() != Student {
		return v.board(ctx, query, consents{})
	}
	now := v.reader.consents(ctx, v.campaign.ID)
	if !now.known {
		if last, found := v.reader.public.Last(boardKey{campaign: v.campaign.ID, query: query}); found {
			return last.under(now), v.admit(last.AsOf) // and don't wait for the database again
		}
	}
	board, err := v.board(ctx, query, now)
	if err != nil {
		return nil, err
	}
	// It may have been seconds in coming, if the database hangs.
	return board.under(v.reader.consents(ctx, v.campaign.ID)), nil
}

// SchoolsClasses returns the live board of one school's classes, for someone who belongs to that school.
func (v View) SchoolsClasses(ctx context.Context, schoolID int64, period scoring.Period, division string) (*Board, error) {
	if v.campaign.ClassBoards == model.ClassBoardsOff {
		return nil, Classes.Hidden(v.campaign)
	}
	return v.board(ctx, Query{Kind: Classes, Period: period, Division: division, School: schoolID, InSchool: true}, consents{})
}

var errPartial = errors.New("these final results have yet to be parted by class and district")

func (v View) board(ctx context.Context, query Query, now consents) (*Board, error) {
	t, query, err := v.tableFor(ctx, query)
	if err != nil {
		return nil, err
	}
	if t.directory.partial && needsParts(query) {
		return nil, delayed(errPartial)
	}
	version := Version{scores: t.scores, campaign: t.directory.version.campaignStamp, consents: now}
	board, err := v.reader.public.AtOrBefore(ctx, boardKey{
		campaign: v.campaign.ID, query: query,
	}, version, func(ctx context.Context) (*Board, error) {
		result, err := v.topOf(ctx, t, query)
		result.Version = version
		return result, err
	})
	if err != nil {
		return nil, err
	}
	return board, v.admit(board.AsOf)
}

func (v View) topOf(ctx context.Context, t *table, query Query) (result *Board, err error) {
	ranked, count := t.ranking(query), query.Kind.Rows(v.campaign)
	result = &Board{
		Query: query, Current: v.CurrentOn(query), AsOf: t.asOf, Midnight: t.midnight,
		Districts: t.directory.districts, Total: ranked.histogram.Total(),
	}
	if query.School != 0 {
		result.SchoolName, count = t.directory.schoolByID[query.School].School, len(ranked.groups)
	}
	if query.Kind.Unit() == Student {
		result.Rows, err = v.studentRows(ctx, t, t.leaders(query, count), ranked.histogram)
	} else {
		result.Rows = t.publicRows(query, count)
	}
	if shown := len(result.Rows); shown > 0 {
		last := result.Rows[shown-1].Score
		result.MoreTied, result.schools = ranked.histogram.AtLeast(last)-int64(shown), t.schoolsByScore(query, last)
	}
	return result, err
}
