package model

import (
	"cmp"

	"daka/services/domain/normalize"
)

// School is one school in one campaign. A school that takes part in two campaigns has two records.
type School struct {
	ID          int64
	CampaignID  int64
	Name        string // unique in the campaign
	District    string // empty for none
	JoinVersion int64  // raising it replaces the school's join link
}

// NamedSchool is the school that a present or former name leads to.
type NamedSchool struct {
	School
	Closed string // the name that was looked up, if it belonged to a school that was merged into this one; otherwise empty
}

// FollowClass finds the class for a label that was given with this school name. For a school that was merged away, it prefers the
// class that the merge kept apart under that school's name.
func (s NamedSchool) FollowClass(classes Classes, label string) (Class, bool) {
	if s.Closed != "" {
		if apart, found := classes.Follow(normalize.ClassOfSchool(label, s.Closed)); found {
			return apart, true
		}
	}
	return classes.Follow(label)
}

// SchoolSize is a school with its number of students.
type SchoolSize struct {
	SchoolID int64
	School   string // its name
	District string
	Roster   int64 // the students on its roster
	Locked   int64 // the size that staff fixed, or 0 if Roster applies
	// LockedLate is those of Locked who count only from a later day.
	LockedLate Intake
	// KeptByGrade is the size that the lock keeps for the school's divisions. It is nil until a student leaves a class.
	KeptByGrade ByGrade
}

// Size returns the school's locked size, or else that of its roster.
func (e SchoolSize) Size() int64 { return cmp.Or(e.Locked, e.Roster) }

// Enrolment is a school's size as statistics count it.
type Enrolment struct {
	SchoolSize
	Enrolled int64 // Roster, less the disqualified students
}

// SchoolProgress says how far one school has come in launching a campaign.
type SchoolProgress struct {
	ID             int64
	Name, District string
	Accepted       bool // one of its coordinators can sign in
	Withheld       bool // SignedIn and CheckedIn are hidden from an observer, since the school is small enough to identify children
	Students       int64
	Enrolled       int64 // Students, less the disqualified
	SignedIn       int64 // students who have ever signed in
	CheckedIn      int64 // enrolled students who checked in on the day asked for
	Classes        int64 // classes that have students
	Printed        int64 // classes with students whose code slips were printed
}

// Headcount counts the students in a Scope, and how many of them have ever signed in, and have a guardian's consent.
type Headcount struct {
	Enrolled, SignedIn, Consented int64
}
