package model

import "daka/services/platform/civil"

// DayGrant is a day that staff made good for everyone in an area who didn't check in.
type DayGrant struct {
	ID, CampaignID int64
	Day            civil.Day
	Area
	Place   string // the area's name at the time; empty for the city
	Credits int64
	// Mark is the MadeAt of the grant's entries, by which a reversal finds them even after a merger. It falls on Day, since an import of
	// exported entries derives the day from it.
	Mark           int64
	Students       int64 // how many entries it has added
	Revision       int64 // rises when it is repeated or reversed
	Made, Reversed Attribution
}

// Stands reports whether the grant hasn't been reversed.
func (g DayGrant) Stands() bool { return g.Reversed.At == 0 }

// CountsAt reports whether the grant stood just before an instant, in Unix milliseconds.
func (g DayGrant) CountsAt(instant int64) bool {
	return g.Made.At < instant && (g.Stands() || g.Reversed.At >= instant)
}

// Gave reports whether an entry is one that the grant added.
func (g DayGrant) Gave(e Entry) bool { return e.IsGrant() && e.Day == g.Day && e.MadeAt == g.Mark }

// Area is a district, a school, or a class with its school. The zero Area is the whole city.
type Area struct {
	District          string
	SchoolID, ClassID int64
}

// IsCity reports whether the area is the whole city.
func (a Area) IsCity() bool { return a == Area{} }

// Grantee is a student whom a grant may reach.
type Grantee struct {
	ID           int64
	Disqualified bool
	CountsFrom   civil.Day // the day from which the student is enrolled
}
