package model

import (
	"fmt"
	"slices"
	"strconv"
)

// Division is a named range of grades with boards of its own. It is stored as JSON.
type Division struct {
	Name string `json:"name"`
	From int    `json:"from"` // the first grade
	To   int    `json:"to"`   // the last grade, included
}

// Overlaps reports whether two divisions share a grade.
func (d Division) Overlaps(other Division) bool { return d.From <= other.To && other.From <= d.To }

// Grades returns the range as staff type it, such as 1-3 or 7.
func (d Division) Grades() string {
	if d.From == d.To {
		return strconv.Itoa(d.From)
	}
	return fmt.Sprintf("%d-%d", d.From, d.To)
}

// Divisions are a campaign's divisions, sorted by grade. They are numbered from 1, and 0 stands for no division.
type Divisions []Division

// Of returns the number of the division that holds a grade, or 0.
func (all Divisions) Of(grade int) int {
	return 1 + slices.IndexFunc(all, func(d Division) bool { return d.From <= grade && grade <= d.To })
}

// Named returns the number of the division with a name, or 0.
func (all Divisions) Named(name string) int { return 1 + slices.Index(all.Names(), name) }

// Name returns the name of the division with a number, or "".
func (all Divisions) Name(number int) string {
	if number < 1 || number > len(all) {
		return ""
	}
	return all[number-1].Name
}

// Names lists the divisions' names.
func (all Divisions) Names() []string {
	names := make([]string, len(all))
	for i, division := range all {
		names[i] = division.Name
	}
	return names
}

// Grouping is a way to split the city's boards. The values are stored.
type Grouping string

// The groupings.
const (
	ByDistrict Grouping = "district"
	ByDivision Grouping = "division"
)

// GroupName is the name of a district or a division.
type GroupName struct {
	By   Grouping
	Name string
}
