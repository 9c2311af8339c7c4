package model

import "slices"

// Grant gives a staff account one class to teach, or a whole school to coordinate.
type Grant struct {
	CampaignID int64
	SchoolID   int64
	Class      string // the class's label; empty for the whole school
}

// SchoolRole sums up one account's grants in one school: it is the school's coordinator, or a teacher of some classes.
type SchoolRole struct {
	StaffID       int64
	CampaignID    int64
	CampaignSlug  string
	CampaignTitle string
	SchoolID      int64
	School        string
	Classes       []string // the labels of a teacher's classes; nil for a coordinator
}

// Coordinates reports whether the role covers the whole school.
func (p SchoolRole) Coordinates() bool { return p.Classes == nil }

// CampaignRole is a role in a whole campaign that gives no access to any child's data. The values are stored.
type CampaignRole string

// The campaign roles.
const (
	Editor   CampaignRole = "editor"   // edits the tasks, the front page and the badges
	Observer CampaignRole = "observer" // sees one district's figures
)

// RoleAssignment gives one account a CampaignRole in one campaign.
type RoleAssignment struct {
	StaffID, CampaignID         int64
	CampaignSlug, CampaignTitle string
	Role                        CampaignRole
	District                    string // the district that an observer sees; empty for an editor
}

// Scope is the part of one campaign that someone may see.
type Scope struct {
	CampaignID int64
	SchoolID   int64    // 0 for every school
	Classes    []string // labels; nil for every class
}

// Holds reports whether a class lies in the scope.
func (s Scope) Holds(schoolID int64, class string) bool {
	return s.SchoolID == 0 || s.SchoolID == schoolID && (s.Classes == nil || slices.Contains(s.Classes, class))
}
