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
	schoolOf, listed := map[string]string{}, map[string]bool{}
	for i, r := range rows {
		school := schools[i]
		switch earlier := schoolOf[r.email]; {
		case r.email == "" && listed[school.Name], r.email != "" && earlier == school.Name:
			continue
		case r.email != "" && earlier != "":
			p.fail(r, "launch_two_schools", "Email", r.email, "School", earlier)
		case r.email != "":
			schoolOf[r.email] = school.Name
		}
		listed[school.Name] = true
		line := Line{School: *school, WasDistrict: known[normalize.Folded(school.Name)].District, Name: r.name, Email: r.email}
		if err := p.add(ctx, q, r, line); err != nil {
			return err
		}
	}
	return p.planWithdrawals(ctx, q, model.Scope{CampaignID: campaignID})
}

// placeSchools returns each row's school as it will be. A row without a district leaves the stored one.
func (p *Plan) placeSchools(campaignID int64, known map[string]model.NamedSchool, rows []row) []*model.School {
	districts := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(known)) {
		districts[normalize.Folded(known[name].District)] = known[name].District
	}
	var distinct []*model.School
	schools, byName, stated := make([]*model.School, len(rows)), map[string]*model.School{}, map[*model.School]bool{}
	for i, r := range rows {
		stored := known[normalize.Folded(r.school)]
		name := normalize.Folded(cmp.Or(stored.Name, r.school))
		if byName[name] == nil {
			school := cmp.Or(stored.School, model.School{CampaignID: campaignID, Name: r.school})
			byName[name], distinct = &school, append(distinct, &school)
		}
		school, district := byName[name], cmp.Or(districts[normalize.Folded(r.district)], r.district)
		switch schools[i] = school; {
		case district == "", stored.Closed != "": // whose district says nothing of the school that remains
		case stated[school] && school.District != district:
			p.fail(r, "roster_two_districts", "School", school.Name, "Value", district, "Other", school.District)
		default:
			school.District, stated[school], districts[normalize.Folded(district)] = district, true, district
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
