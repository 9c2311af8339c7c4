package rankings

import (
	"context"
	"strings"
	"time"

	"daka/services/board"
	"daka/services/problem"
	"daka/services/scoring"
	"daka/services/store"
)

// Kind says who is ranked on a board.
type Kind string

// The kinds of board.
const (
	Students Kind = "students"
	Schools  Kind = "schools"
)

// Kinds lists every kind in the order that pages show them.
func Kinds() []Kind { return []Kind{Students, Schools} }

// ParseKind reads a board's name.
func ParseKind(text string) (Kind, error) {
	for _, kind := range Kinds() {
		if string(kind) == text {
			return kind, nil
		}
	}
	return "", problem.New(problem.NotFound, "no_board")
}

// Query chooses a public board.
type Query struct {
	Kind   Kind
	Period scoring.Period
}

// Row is one line of a board. It holds nothing that may not be public.
type Row struct {
	ID     int64
	Rank   int64
	Name   string // a school's name, a student's masked name, or empty for "A student"
	School string
	Score  int64
}

// Board is the top of one ranking. It is shared, and never changes.
type Board struct {
	Query
	Version  Version
	Current  scoring.Day
	AsOf     time.Time
	Total    int64
	MoreTied int64 // how many share the last rank shown, but aren't shown
	Rows     []Row
}

// Version is equal for two boards of one query only if they are the same.
type Version struct {
	edition  edition
	revision int64
}

type boardKey struct {
	campaign int64
	query    Query
}

// Board returns a public board.
func (v View) Board(ctx context.Context, query Query) (*Board, error) {
	t, err := v.table(ctx, query.Period.String())
	if err != nil {
		return nil, err
	}
	version := Version{t.edition, v.campaign.Revision}
	return v.reader.public.Get(boardKey{v.campaign.ID, query}, version, func() (*Board, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*storeTimeout)
		defer cancel()
		result := &Board{Query: query, Version: version, Current: v.Current(), AsOf: t.asOf}
		ladder := t.students
		if query.Kind == Students {
			leaders := t.leaders[:min(len(t.leaders), v.campaign.StudentRows)]
			result.Rows, err = v.studentRows(ctx, leaders, ladder)
		} else {
			result.Rows, ladder, err = v.schoolRows(ctx, t)
		}
		result.Total = ladder.Total()
		if shown := len(result.Rows); shown > 0 {
			result.MoreTied = ladder.AtLeast(result.Rows[shown-1].Score) - int64(shown)
		}
		return result, err
	})
}

func (v View) studentRows(ctx context.Context, members []board.Member, ladder scoring.Ladder) ([]Row, error) {
	students, err := v.reader.db.StudentsByID(ctx, idsOf(members))
	rows := make([]Row, 0, len(members))
	var removed []int64
	for _, member := range members {
		// SQL knows of a deletion or disqualification before the store does, or while it is away.
		student, exists := students[member.ID]
		if !exists || student.Disqualified {
			removed = append(removed, member.Score)
			continue
		}
		row := Row{member.ID, ladder.Rank(member.Score), PublicName(student), student.School, member.Score}
		for _, score := range removed {
			if score > member.Score {
				row.Rank--
			}
		}
		rows = append(rows, row)
	}
	return rows, err
}

func (v View) schoolRows(ctx context.Context, t *table) ([]Row, scoring.Ladder, error) {
	schools, err := v.reader.db.Schools(ctx, v.campaign.ID)
	rows, ladder := rankSchools(schools, t.sums)
	return rows[:min(len(rows), v.campaign.SchoolRows)], ladder, err
}

func rankSchools(schools []store.School, sums map[int64]int64) ([]Row, scoring.Ladder) {
	names, scores := map[int64]string{}, map[int64]int64{}
	for _, school := range schools {
		names[school.ID], scores[school.ID] = school.Name, sums[school.ID]
	}
	members := membersOf(scores)
	ladder := ladderOf(members)
	rows := make([]Row, len(members))
	for i, member := range members {
		rows[i] = Row{ID: member.ID, Rank: ladder.Rank(member.Score), Name: names[member.ID], Score: member.Score}
	}
	return rows, ladder
}

// PublicName returns what boards may show of a student's name, which may be nothing.
func PublicName(student store.Student) string {
	if !student.PublicName {
		return ""
	}
	return Mask(student.Name)
}

// Mask hides the middle of a name: 张* or 张*丰.
func Mask(name string) string {
	switch letters := []rune(name); len(letters) {
	case 0, 1:
		return "*"
	case 2:
		return string(letters[0]) + "*"
	default:
		return string(letters[0]) + strings.Repeat("*", min(len(letters)-2, 2)) + string(letters[len(letters)-1])
	}
}
