package rankings

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"daka/services/board"
	"daka/services/scoring"
	"daka/services/store"
)

// Arena is an overall board on which awards are won: the city's, or that of one district or division.
type Arena struct {
	Kind  Kind
	By    store.Grouping // empty for the city
	Group int64          // a division's number, or a district's id; 0 for each of them
}

// String gives students, students/district or students/district/12, as tiers, placings and draws store it.
func (a Arena) String() string {
	switch {
	case a.By == "":
		return string(a.Kind)
	case a.Group == 0:
		return string(a.Kind) + "/" + string(a.By)
	default:
		return fmt.Sprintf("%s/%s/%d", a.Kind, a.By, a.Group)
	}
}

// ArenaOf reads what String wrote.
func ArenaOf(text string) Arena {
	kind, rest, _ := strings.Cut(text, "/")
	by, number, _ := strings.Cut(rest, "/")
	group, _ := strconv.ParseInt(cmp.Or(number, "0"), 10, 64) // String wrote it
	return Arena{Kind(kind), store.Grouping(by), group}
}

// League is all the overall boards at one moment.
type League struct{ table *table }

// League returns the view's overall boards.
func (v View) League(ctx context.Context) (League, error) {
	t, err := v.table(ctx, string(scoring.Overall))
	return League{t}, err
}

// Ladders returns the scores on each of the city's overall boards.
func (v View) Ladders(ctx context.Context) (map[Kind]scoring.Ladder, error) {
	league, err := v.League(ctx)
	if err != nil {
		return nil, err
	}
	return league.ladders(), nil
}

func (l League) ladders() map[Kind]scoring.Ladder {
	ladders := map[Kind]scoring.Ladder{}
	for _, kind := range Kinds() {
		ladders[kind] = l.Ladder(Arena{Kind: kind})
	}
	return ladders
}

// Each lists the arenas that one without a group stands for.
func (l League) Each(of Arena) (arenas []Arena) {
	switch d := l.table.directory; of.By {
	case store.ByDistrict:
		for _, district := range d.districts {
			arenas = append(arenas, Arena{of.Kind, of.By, d.districtIDs[district]})
		}
	case store.ByDivision:
		for number := range int64(len(d.divisions)) {
			arenas = append(arenas, Arena{of.Kind, of.By, number + 1})
		}
	default:
		arenas = append(arenas, of)
	}
	return arenas
}

// Query returns the public board of an arena.
func (l League) Query(arena Arena) Query {
	query := Query{Kind: arena.Kind, Period: scoring.Period{Span: scoring.Overall}}
	if d := l.table.directory; arena.By == store.ByDivision {
		query.Division = d.divisions.Name(int(arena.Group))
	} else if school := d.schoolByID[arena.Group]; school != nil {
		query.District = school.District
	}
	return query
}

// Ladder returns the scores in an arena.
func (l League) Ladder(arena Arena) scoring.Ladder { return l.table.ranking(l.Query(arena)).ladder }

// Order returns that of equals.
func (l League) Order() board.Order { return l.table.order }

// Placings ranks everyone in an arena. Students it takes from their placings in the city.
func (l League) Placings(arena Arena, city []store.Placing) (placings []store.Placing) {
	d, query, name := l.table.directory, l.Query(arena), arena.String()
	ranked, wanted := l.table.ranking(query), d.areaOf(query)
	for _, group := range ranked.groups {
		placing := store.Placing{
			Board: name, MemberID: group.ID, SchoolID: group.school.SchoolID, Rank: ranked.ladder.Rank(group.Score), Score: group.Score,
		}
		if arena.Kind.Unit() == Class {
			placing.Label = group.name
		}
		placings = append(placings, placing)
	}
	if arena.Kind.Unit() != Student {
		return placings
	}
	for _, student := range city {
		if student.Board != string(Students) || !wanted.holds(area{d.schoolByID[student.SchoolID].District, student.Division}) {
			continue
		}
		if student.Board, student.Rank = name, ranked.ladder.Rank(student.Score); arena.By != "" {
			student.Finisher, student.Attended = false, ""
		}
		placings = append(placings, student)
	}
	return placings
}
