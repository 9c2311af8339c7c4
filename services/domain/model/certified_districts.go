package model

import "maps"

// CertifiedDistricts names every district that has had final results, by the number that identifies it in a printed certificate.
// Results know a district by its first school's ID, which can pass to another district while they are reopened. It is never modified.
type CertifiedDistricts map[int64]string

// renumbering is above any school's ID, and leaves room in a serial number.
const renumbering = 1 << 32

// Number returns the number of a district, given its first school.
func (c CertifiedDistricts) Number(name string, firstSchoolID int64) int64 {
	for number, certified := range c {
		if certified == name {
			return number
		}
	}
	for number := firstSchoolID; ; number += renumbering {
		if _, taken := c[number]; !taken {
			return number
		}
	}
}

// With adds the districts of a campaign's schools, and returns each number's first school too.
func (c CertifiedDistricts) With(schools []School) (CertifiedDistricts, map[int64]int64) {
	first := map[string]int64{}
	for _, school := range schools {
		if id, found := first[school.District]; school.District != "" && (!found || school.ID < id) {
			first[school.District] = school.ID
		}
	}
	all, schoolIDs := CertifiedDistricts{}, map[int64]int64{}
	maps.Copy(all, c)
	for name, id := range first {
		number := c.Number(name, id)
		all[number], schoolIDs[number] = name, id
	}
	return all, schoolIDs
}

// Renamed keeps a district's number under its new name. A former district of that name keeps its number from being used again.
func (c CertifiedDistricts) Renamed(was, now string) CertifiedDistricts {
	renamed := maps.Clone(c)
	for number, name := range c {
		switch name {
		case was:
			renamed[number] = now
		case now:
			renamed[number] = ""
		}
	}
	return renamed
}
