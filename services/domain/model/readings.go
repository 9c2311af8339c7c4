package model

import "daka/services/platform/civil"

// Reading is what a student noted of one day.
type Reading struct {
	StudentID int64
	Day       civil.Day
	Title     string
	Minutes   int
}

// ClassOfSchool names a class. Without a label it stands for the school, and without both for the city.
type ClassOfSchool struct {
	SchoolID int64
	Label    string
}
