package rosters

import "daka/services/domain/normalize"

// District is a school whose district an import sets.
type District struct {
	School, Was, Now string
}

// planDistricts plans each school's district. It refuses two districts for one school name, since those may be two different schools.
func (p *planner) planDistricts(rows []Row) {
	first, varies := map[string]Row{}, map[string]bool{}
	var schools []string
	for _, row := range rows {
		switch earlier, seen := first[row.School]; {
		case row.district == "":
		case !seen:
			first[row.School] = row
			schools = append(schools, row.School)
		case !varies[row.School] && !normalize.Same(earlier.district, row.district):
			varies[row.School] = true
			if row.schoolStated { // in a list without a school column, the district is where each child lives
				p.fail(row, "roster_two_districts", "School", row.School, "Value", row.district, "Other", earlier.district)
			}
		}
	}
	for _, school := range schools {
		stored, now := p.index.schools[normalize.Folded(school)], first[school].district
		if !varies[school] && !normalize.Same(stored.District, now) {
			p.Districts = append(p.Districts, District{School: school, Was: stored.District, Now: now})
			p.regroups = p.regroups || stored.ID != 0
		}
	}
}
