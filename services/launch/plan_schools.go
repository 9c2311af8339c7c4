package launch

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"daka/services/spelling"
	"daka/services/store"
)

func (p *Plan) planSchools(ctx context.Context, q store.Queries, campaignID int64, known map[string]store.NamedSchool, rows []row) error {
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
		line := Line{School: *school, WasDistrict: known[spelling.Folded(school.Name)].District, Name: r.name, Email: r.email}
		if err := p.add(ctx, q, r, line); err != nil {
			return err
		}
	}
	return p.planWithdrawals(ctx, q, store.Scope{CampaignID: campaignID})
}

// placeSchools returns each row's school as it will be. A row without a district leaves the stored one.
func (p *Plan) placeSchools(campaignID int64, known map[string]store.NamedSchool, rows []row) []*store.School {
	districts := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(known)) {
		districts[spelling.Folded(known[name].District)] = known[name].District
	}
	var distinct []*store.School
	schools, byName, stated := make([]*store.School, len(rows)), map[string]*store.School{}, map[*store.School]bool{}
	for i, r := range rows {
		stored := known[spelling.Folded(r.school)]
		name := spelling.Folded(cmp.Or(stored.Name, r.school))
		if byName[name] == nil {
			school := cmp.Or(stored.School, store.School{CampaignID: campaignID, Name: r.school})
			byName[name], distinct = &school, append(distinct, &school)
		}
		school, district := byName[name], cmp.Or(districts[spelling.Folded(r.district)], r.district)
		switch schools[i] = school; {
		case district == "", stored.Closed != "": // whose district says nothing of the school that remains
		case stated[school] && school.District != district:
			p.fail(r, "roster_two_districts", "School", school.Name, "Value", district, "Other", school.District)
		default:
			school.District, stated[school], districts[spelling.Folded(district)] = district, true, district
		}
	}
	for _, school := range distinct {
		if school.ID == 0 {
			p.added = append(p.added, *school)
		} else if school.District != known[spelling.Folded(school.Name)].District {
			p.regrouped = append(p.regrouped, *school)
		}
	}
	return schools
}
