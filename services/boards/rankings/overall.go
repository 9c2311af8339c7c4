package rankings

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/boardstore"
)

// AwardBoard is an overall board on which awards are won: the city's, or that of one district or division.
type AwardBoard struct {
	Kind  Kind
	By    model.Grouping // empty for the city
	Group int64          // a division's number, or a district's id; 0 for each of them
}

// String gives students, students/district or students/district/12, as tiers, placings and draws store it.
func (a AwardBoard) String() string {
	switch {
	case a.By == "":
		return string(a.Kind)
	case a.Group == 0:
		return string(a.Kind) + "/" + string(a.By)
	default:
		return fmt.Sprintf("%s/%s/%d", a.Kind, a.By, a.Group)
	}
}

// ParseAwardBoard reads what String wrote.
func ParseAwardBoard(text string) AwardBoard {
	kind, rest, _ := strings.Cut(text, "/")
	by, number, _ := strings.Cut(rest, "/")
	group, _ := strconv.ParseInt(cmp.Or(number, "0"), 10, 64) // String wrote it
	return AwardBoard{Kind: Kind(kind), By: model.Grouping(by), Group: group}
}

// OverallBoards is all the overall boards at one moment.
type OverallBoards struct{ table *table }

// OverallBoards returns the view's overall boards.
func (v View) OverallBoards(ctx context.Context) (OverallBoards, error) {
	t, err := v.table(ctx, string(scoring.Overall))
	return OverallBoards{table: t}, err
}

// Histograms returns the scores on each of the city's overall boards.
func (v View) Histograms(ctx context.Context) (map[Kind]scoring.Histogram, error) {
	league, err := v.OverallBoards(ctx)
	if err != nil {
		return nil, err
	}
	return league.histograms(), nil
}

func (l OverallBoards) histograms() map[Kind]scoring.Histogram {
	histograms := map[Kind]scoring.Histogram{}
	for _, kind := range Kinds() {
		histograms[kind] = l.Histogram(AwardBoard{Kind: kind})
	}
	return histograms
}

// Each lists the arenas that one without a group stands for.
func (l OverallBoards) Each(of AwardBoard) (awardBoards []AwardBoard) {
	switch d := l.table.directory; of.By {
	case model.ByDistrict:
		for _, district := range d.districts {
			awardBoards = append(awardBoards, AwardBoard{Kind: of.Kind, By: of.By, Group: d.districtIDs[district]})
		}
	case model.ByDivision:
		for number := range int64(len(d.divisions)) {
			awardBoards = append(awardBoards, AwardBoard{Kind: of.Kind, By: of.By, Group: number + 1})
		}
	default:
		awardBoards = append(awardBoards, of)
	}
	return awardBoards
}

// Query returns the public board of an arena.
func (l OverallBoards) Query(awardBoard AwardBoard) Query {
	query := Query{Kind: awardBoard.Kind, Period: scoring.Period{Span: scoring.Overall}}
	if d := l.table.directory; awardBoard.By == model.ByDivision {
		query.Division = d.divisions.Name(int(awardBoard.Group))
	} else if school := d.schoolByID[awardBoard.Group]; school != nil {
		query.District = school.District
	}
	return query
}

// Histogram returns the scores in an arena.
func (l OverallBoards) Histogram(awardBoard AwardBoard) scoring.Histogram {
	return l.table.ranking(l.Query(awardBoard)).histogram
}

// Order returns that of equals.
func (l OverallBoards) Order() boardstore.TieOrder { return l.table.order }

// Placings ranks everyone in an arena. Students it takes from their placings in the city.
func (l OverallBoards) Placings(awardBoard AwardBoard, city []model.Placing) (placings []model.Placing) {
	d, query, name := l.table.directory, l.Query(awardBoard), awardBoard.String()
	ranked, wanted := l.table.ranking(query), d.areaOf(query)
	for _, group := range ranked.groups {
		placing := model.Placing{
			Board: name, MemberID: group.ID, SchoolID: group.school.SchoolID, Rank: ranked.histogram.Rank(group.Score), Score: group.Score,
		}
		if awardBoard.Kind.Unit() == Class {
			placing.Label = group.name
		}
		placings = append(placings, placing)
	}
	if awardBoard.Kind.Unit() != Student {
		return placings
	}
	for _, student := range city {
		if student.Board != string(Students) || !wanted.holds(area{
			district: d.schoolByID[student.SchoolID].District, division: student.Division,
		}) {
			continue
		}
		if student.Board, student.Rank = name, ranked.histogram.Rank(student.Score); awardBoard.By != "" {
			student.Finisher, student.Attended = false, ""
		}
		placings = append(placings, student)
	}
	return placings
}
