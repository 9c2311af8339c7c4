package onboarding

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/storage/store"
)

func (p *Plan) planSchools(ctx context.Context, q store.Queries, campaignID int64, known map[string]model.NamedSchool, rows []row) error {
	schools := p.placeSchools(campaignID, known, rows)
	var lines []Line
	var firstRows []row
	// Rows without a login are one line if they have the same school and name, or if they only repeat the school.
	lineOf, listed := map[[2]string]int{}, map[string]bool{}
	for i, r := range rows {
		school := schools[i]
		key := [2]string{"", r.login}
		if r.login == "" {
			key = [2]string{school.Name, r.name}
		}
		switch at, seen := lineOf[key]; {
		case seen && lines[at].School.Name != school.Name:
			p.fail(r, "launch_two_schools", "Email", r.login, "School", lines[at].School.Name)
		case seen && model.IsMobile(r.login) && r.name != "" && lines[at].Name != "" && !normalize.Same(r.name, lines[at].Name):
			p.fail(r, "launch_two_teachers", "Email", r.login, "Name", lines[at].Name)
		case seen:
			lines[at].join(r.reach)
		case r.login != "" || len(r.numbers) > 0 || !listed[school.Name]:
			lineOf[key], listed[school.Name] = len(lines), true
			was := known[normalize.Folded(school.Name)].District
			lines = append(lines, Line{School: *school, WasDistrict: was, Name: r.name, Login: r.login, reach: r.reach})
			firstRows = append(firstRows, r)
		}
	}
	return p.addLines(ctx, q, model.Scope{CampaignID: campaignID}, lines, firstRows)
}

// placeSchools returns each row's school as it will be after the import, and fills p.added and p.regrouped. A row without a district
// keeps the stored district.
func (p *Plan) placeSchools(campaignID int64, known map[string]model.NamedSchool, rows []row) []*model.School {
	districts := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(known)) {
		districts[normalize.Folded(known[name].District)] = known[name].District
	}
	var distinct []*model.School
	schools := make([]*model.School, len(rows))
	byName := map[string]*model.School{}
	stated := map[*model.School]bool{} // an earlier row gave the school a district
	for i, r := range rows {
		stored := known[normalize.Folded(r.school)]
		name := normalize.Folded(cmp.Or(stored.Name, r.school))
		if byName[name] == nil {
			school := cmp.Or(stored.School, model.School{CampaignID: campaignID, Name: r.school})
			byName[name] = &school
			distinct = append(distinct, &school)
		}
		school := byName[name]
		district := cmp.Or(districts[normalize.Folded(r.district)], r.district)
		schools[i] = school
		switch {
		case district == "", stored.Closed != "": // a merged school's district doesn't apply to the school that absorbed it
		case stated[school] && school.District != district:
			p.fail(r, "roster_two_districts", "School", school.Name, "Value", district, "Other", school.District)
		default:
			school.District = district
			stated[school] = true
			districts[normalize.Folded(district)] = district
		}
	}
	for _, school := range distinct {
		if school.ID == 0 {
			p.added = append(p.added, *school)
		} else if school.District != known[normalize.Folded(school.Name)].District {
			p.regrouped = append(p.regrouped, *school)
		}
	}
	return schools
}
