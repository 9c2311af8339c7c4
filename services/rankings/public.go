package rankings

import (
	"context"
	"slices"
	"strings"
	"time"

	"daka/services/board"
	"daka/services/problem"
	"daka/services/scoring"
)

// Kind says who is ranked on a board.
type Kind string

// The kinds of board.
const (
	Students   Kind = "students"
	Schools    Kind = "schools"
	PerStudent Kind = "per-student" // schools, by their sum divided by their enrolment
)

// Kinds lists every kind in the order that pages show them.
func Kinds() []Kind { return []Kind{Students, Schools, PerStudent} }

// Credits returns one of this kind's scores in credits: an int64, or for PerStudent a float64.
func (k Kind) Credits(score int64) any {
	if k == PerStudent {
		return float64(score) / hundredths
	}
	return score
}

// ParseKind reads a board's name.
func ParseKind(text string) (Kind, error) {
	if slices.Contains(Kinds(), Kind(text)) {
		return Kind(text), nil
	}
	return "", problem.New(problem.NotFound, "no_board")
}

// Query chooses a public board.
type Query struct {
	Kind     Kind
	Period   scoring.Period
	District string // empty for all
}

// Row is one line of a board. It holds nothing that may not be public.
type Row struct {
	ID     int64
	Rank   int64
	Name   string // a school's name, a student's masked name, or empty for "A student"
	School string
	Score  int64 // on the PerStudent board, in hundredths
}

// Board is the top of one ranking. It is shared, and never changes.
type Board struct {
	Query
	Version   Version
	Current   scoring.Day
	AsOf      time.Time
	Total     int64
	MoreTied  int64 // how many share the last rank shown, but aren't shown
	Rows      []Row
	Districts []string // that the board can be narrowed to
}

// Version is equal for two boards of one query only if they are the same.
type Version struct {
	edition   edition
	revisions revisions
	consents  consents // zero if it names no child
}

type boardKey struct {
	campaign int64
	query    Query
}

// Board returns a public board. While a store is away it returns the last one, whose students
// are unnamed unless their names are sure to be public still.
func (v View) Board(ctx context.Context, query Query) (*Board, error) {
	if query.Kind != Students {
		return v.board(ctx, query, consents{})
	}
	now := v.reader.consents(ctx, v.campaign.ID)
	if !now.known {
		if last, found := v.reader.public.Last(boardKey{v.campaign.ID, query}); found {
			return last.under(now), nil // and don't wait for the database again
		}
	}
	board, err := v.board(ctx, query, now)
	if err != nil {
		return nil, err
	}
	// It may have been seconds in coming, if the database hangs.
	return board.under(v.reader.consents(ctx, v.campaign.ID)), nil
}

func (v View) board(ctx context.Context, query Query, now consents) (*Board, error) {
	d, err := v.reader.directory(ctx, v.campaign)
	if err != nil {
		return nil, err
	}
	if err := d.check(query.District); err != nil {
		return nil, err
	}
	var t *table
	if query.Kind == Students && query.District != "" {
		t, err = v.districtTable(ctx, d, query.District, query.Period)
	} else {
		t, err = v.table(ctx, query.Period.String())
	}
	if err != nil {
		return nil, err
	}
	version := Version{t.edition, d.revisions, now}
	return v.reader.public.AtOrBefore(ctx, boardKey{v.campaign.ID, query}, version, func(ctx context.Context) (*Board, error) {
		result := &Board{Query: query, Version: version, Current: v.Current(), AsOf: t.asOf, Districts: d.districts}
		ladder := t.students
		if query.Kind == Students {
			result.Rows, err = v.studentRows(ctx, t.leaders[:min(len(t.leaders), v.campaign.StudentRows)], ladder)
		} else {
			result.Rows, ladder = rankSchools(query.Kind, v.campaign, d.in(query.District), t.sums)
			result.Rows = result.Rows[:min(len(result.Rows), v.campaign.SchoolRows)]
		}
		result.Total = ladder.Total()
		if shown := len(result.Rows); shown > 0 {
			result.MoreTied = ladder.AtLeast(result.Rows[shown-1].Score) - int64(shown)
		}
		return result, err
	})
}

func (v View) studentRows(ctx context.Context, members []board.Member, ladder scoring.Ladder) ([]Row, error) {
	if v.campaign.Final() {
		return v.finalRows(ctx, members, ladder)
	}
	students, err := v.reader.db.Shared.Listings(ctx, idsOf(members))
	rows := make([]Row, 0, len(members))
	var removed []int64
	for _, member := range members {
		// SQL knows of a deletion or disqualification before the store does, or while it is away.
		student, listed := students[member.ID]
		if !listed {
			removed = append(removed, member.Score)
			continue
		}
		row := Row{member.ID, ladder.Rank(member.Score), Mask(student.Name), student.School, member.Score}
		for _, score := range removed {
			if score > member.Score {
				row.Rank--
			}
		}
		rows = append(rows, row)
	}
	return rows, err
}

// Mask hides the middle of a name: 张* or 张*丰. No name stays none.
func Mask(name string) string {
	switch letters := []rune(name); len(letters) {
	case 0:
		return ""
	case 1:
		return "*"
	case 2:
		return string(letters[0]) + "*"
	default:
		return string(letters[0]) + strings.Repeat("*", min(len(letters)-2, 2)) + string(letters[len(letters)-1])
	}
}
