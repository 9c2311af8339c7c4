package rankings

import (
	"context"

	"daka/services/domain/model"
	"daka/services/domain/privacy"
	"daka/services/domain/scoring"
	"daka/services/storage/boardstore"
)

// This file turns students and groups into public rows. privacy.Rule decides which names a row may show.

func (v View) studentRows(ctx context.Context, t *table, members []boardstore.Member, histogram scoring.Histogram) ([]Row, error) {
	if v.campaign.Final() {
		return v.finalRows(ctx, t.directory, members, histogram)
	}
	students, err := v.reader.db.Shared.Listings(ctx, idsOf(members))
	if err != nil {
		return nil, err
	}
	return t.directory.listedRows(members, histogram, students), nil
}

func (d *directory) listedRows(members []boardstore.Member, histogram scoring.Histogram, students map[int64]model.BoardListing) []Row {
	rows := make([]Row, 0, len(members))
	var removed []int64
	for _, member := range members {
		// SQL knows of a deletion or disqualification before the board store does. Skip the row, and move the lower ranks up.
		student, listed := students[member.ID]
		if !listed {
			removed = append(removed, member.Score)
			continue
		}
		row := Row{ID: member.ID, Rank: histogram.Rank(member.Score), Score: member.Score}
		class, known := d.classes[student.ClassID] // a class that is newer than the directory may be alone in its division
		row.Name, row.School = d.rule.Show(privacy.Child{
			Name: student.Name, PublicName: known, SchoolID: student.SchoolID, School: student.School, Division: class.division,
		})
		for _, score := range removed {
			if score > member.Score {
				row.Rank--
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// finalRows keeps the row of a deleted student, without a name, so that no rank moves.
func (v View) finalRows(ctx context.Context, d *directory, members []boardstore.Member, histogram scoring.Histogram) ([]Row, error) {
	placed, err := v.reader.db.PlacingsByID(ctx, v.campaign.ResultsID, string(Students), idsOf(members)...)
	if err != nil {
		return nil, err
	}
	var rows []Row
	for _, member := range members {
		if p, found := placed[member.ID]; found {
			row := d.placedRow(p)
			row.Rank = histogram.Rank(member.Score)
			row.Score = member.Score
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// PublicRow returns a placing as public pages may show it.
func (o OverallBoards) PublicRow(p model.NamedPlacing) Row {
	row := o.table.directory.placedRow(p)
	if ParseAwardBoard(p.Board).Kind.Unit() == Class && !o.classes().namesClass(p.Placing) {
		row.Name, row.School = "", ""
	}
	return row
}

// WithholdsDistrict reports whether a district is too small to be named in public.
func (o OverallBoards) WithholdsDistrict(name string) bool {
	return o.table.directory.small[area{district: name}]
}

func (d *directory) placedRow(p model.NamedPlacing) Row {
	row, awardBoard := Row{ID: p.MemberID, Rank: p.Rank, Score: p.Score}, ParseAwardBoard(p.Board)
	if awardBoard.By == ByDays {
		row.Score = int64(p.Days)
	}
	var division int
	if awardBoard.By == model.ByDivision {
		division = int(awardBoard.Group)
	}
	switch awardBoard.Kind.Unit() {
	case Student:
		row.Name, row.School = d.rule.Show(privacy.Child{
			Name: p.Name, PublicName: p.PublicName, SchoolID: p.SchoolID, School: p.School, Division: p.Division,
		})
	case District:
		if !d.small[area{district: p.District, division: division}] {
			row.Name = p.District
		}
	default:
		row.Name, row.School = d.groupNames(p.SchoolID, p.School, p.Label, division)
	}
	return row
}

// groupNames returns the public Name and School for a school's row, or for a class's row if class isn't empty.
func (d *directory) groupNames(schoolID int64, school, class string, division int) (name, ofSchool string) {
	if !d.rule.NamesSchoolIn(schoolID, division) {
		school = ""
	}
	if class == "" {
		return school, ""
	}
	return class, school
}

// publicRows returns the first rows of a board of groups.
func (t *table) publicRows(query Query, count int) []Row {
	d, ranked, unit := t.directory, t.shownRanking(query), query.Kind.Unit()
	rows := ranked.rows(query.Kind, count)
	if query.InSchool {
		return rows
	}
	division := d.areaOf(query).division
	for i, group := range ranked.groups[:len(rows)] {
		switch {
		case unit == School:
			rows[i].Name, rows[i].School = d.groupNames(group.school.SchoolID, group.school.School, "", division)
		case unit == Class:
			rows[i].Name, rows[i].School = d.groupNames(group.school.SchoolID, group.school.School, group.name, division)
		case d.small[area{district: group.name, division: division}]:
			rows[i].Name = ""
		}
	}
	return rows
}

// Withholds reports whether a row's school or district is too small to be named.
func (r Row) Withholds(unit Unit) bool {
	if unit == School || unit == District {
		return r.Name == ""
	}
	return r.School == "" && !r.UnnamedClass(unit)
}

// UnnamedClass reports whether a row is a class that judges picked, and that is too small to be named.
func (r Row) UnnamedClass(unit Unit) bool { return unit == Class && r.Name == "" }
