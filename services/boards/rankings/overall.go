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
	By    model.Grouping // empty for the city; see also ByDays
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
type OverallBoards struct {
	table *table
	ended *table // if set, classes are ranked from it
}

// OverallBoards returns the view's overall boards.
func (v View) OverallBoards(ctx context.Context) (OverallBoards, error) {
	t, err := v.table(ctx, string(scoring.Overall))
	return OverallBoards{table: t}, err
}

// PublicOverallBoards is like OverallBoards, but ranks classes as their public boards do.
func (v View) PublicOverallBoards(ctx context.Context) (OverallBoards, error) {
	boards, err := v.OverallBoards(ctx)
	if err != nil {
		return boards, err
	}
	boards.ended, err = v.table(ctx, endedSlot(v.campaign, scoring.Period{Span: scoring.Overall}))
	return boards, err
}

// classes returns the table that classes are ranked from.
func (o OverallBoards) classes() *table { return cmp.Or(o.ended, o.table) }

func (o OverallBoards) ranking(query Query) ranking {
	if query.WaitsForMidnight() {
		return o.classes().ranking(query)
	}
	return o.table.ranking(query)
}

func (o OverallBoards) histograms() map[Kind]scoring.Histogram {
	histograms := map[Kind]scoring.Histogram{}
	for _, kind := range Kinds() {
		histograms[kind] = o.Histogram(AwardBoard{Kind: kind})
	}
	return histograms
}

// Each expands an award board without a Group into one for each district or division.
func (o OverallBoards) Each(of AwardBoard) (awardBoards []AwardBoard) {
	switch d := o.table.directory; of.By {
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

// Query returns the query for an award board's public page.
func (o OverallBoards) Query(awardBoard AwardBoard) Query {
	query := Query{Kind: awardBoard.Kind, Period: scoring.Period{Span: scoring.Overall}}
	if d := o.table.directory; awardBoard.By == model.ByDivision {
		query.Division = d.divisions.Name(int(awardBoard.Group))
	} else if school := d.schoolByID[awardBoard.Group]; school != nil && awardBoard.By == model.ByDistrict {
		query.District = school.District
	}
	return query
}

// Histogram returns the scores on an award board.
func (o OverallBoards) Histogram(awardBoard AwardBoard) scoring.Histogram {
	return o.ranking(o.Query(awardBoard)).histogram
}

// Order returns the order of ties.
func (o OverallBoards) Order() boardstore.TieOrder { return o.table.order }

// Placings ranks everyone on an award board. The boards don't list all students, so it takes them from city, their city-wide
// placings.
func (o OverallBoards) Placings(awardBoard AwardBoard, city []model.Placing) (placings []model.Placing) {
	d, query, name := o.table.directory, o.Query(awardBoard), awardBoard.String()
	ranked, wanted := o.ranking(query), d.areaOf(query)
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
		if student.Board != string(Students) {
			continue
		}
		if !wanted.holds(area{district: d.schoolByID[student.SchoolID].District, division: student.Division}) {
			continue
		}
		student.Board = name
		student.Rank = ranked.histogram.Rank(student.Score)
		if awardBoard.By != "" { // only the city-wide placing records these
			student.Finisher = false
			student.Attended = ""
		}
		placings = append(placings, student)
	}
	return placings
}
