package model

import "slices"

// Grant gives a member of staff one class, or with an empty Class a whole school.
type Grant struct {
	CampaignID int64
	SchoolID   int64
	Class      string
}

// Scope is the part of one campaign that someone may see.
type Scope struct {
	CampaignID int64
	SchoolID   int64    // 0 for every school
	Classes    []string // nil for every class
}

// Holds reports whether a class lies in the scope.
func (s Scope) Holds(schoolID int64, class string) bool {
	return s.SchoolID == 0 || s.SchoolID == schoolID && (s.Classes == nil || slices.Contains(s.Classes, class))
}

// SchoolRole is all that one account was given in one school.
type SchoolRole struct {
	StaffID       int64
	CampaignID    int64
	CampaignSlug  string
	CampaignTitle string
	SchoolID      int64
	School        string
	Classes       []string // nil for a coordinator
}

// Coordinates reports whether the post covers the whole school.
func (p SchoolRole) Coordinates() bool { return p.Classes == nil }
