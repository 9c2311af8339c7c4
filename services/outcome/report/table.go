package report

import (
	"daka/services/domain/model"
	"daka/services/domain/privacy"
	"daka/services/platform/civil"
)

// Table is one part of a report. Its name and its columns' names are message keys.
type Table struct {
	Name    string
	Columns []string // after the labels
	Rows    []Row
}

// Row is one line of a table.
type Row struct {
	Label
	Cells []Cell
}

// Label says what a row is about. One field is set, unless the row pools several groups.
type Label struct {
	Figure      string   // the name of a figure, which has a definition
	Names       []string // names of districts, schools, divisions or a prize; "" means none
	Grades      []int
	First, Last civil.Day
	Run         int
	Badge       model.Badge

	Board  string // shown beside the name of an award
	Within string // the division of a row of small groups
}

// Form says how a cell is shown.
type Form int

// The forms of a cell.
const (
	Blank Form = iota
	Count
	Percent
	Average
	Few    // more than none, and fewer than privacy.SmallestGroup
	Hidden // showing it would reveal a Few
)

// Cell is one figure.
type Cell struct {
	Form  Form
	Value float64
}

func count(n int64) Cell { return Cell{Form: Count, Value: float64(n)} }

// headcount returns the cell for a number of students, which is Few if the number is too small to show.
func headcount(students int64) Cell {
	if privacy.Few(students) {
		return Cell{Form: Few}
	}
	return count(students)
}

// covered returns cells for counts of students whose total the reader knows, hiding enough of them that no Few can be derived. It hides
// none before the index from, and returns false if that isn't enough.
func covered(counts []int64, from int) (cells []Cell, ok bool) {
	for _, students := range counts {
		cells = append(cells, headcount(students))
	}
	hidden, ok := privacy.Cover(counts, from)
	if !ok {
		return cells, false
	}
	for _, index := range hidden {
		cells[index] = Cell{Form: Hidden}
	}
	return cells, true
}

func percent(part, whole int64) Cell {
	if whole == 0 {
		return Cell{}
	}
	return Cell{Form: Percent, Value: 100 * float64(part) / float64(whole)}
}

// percentOfStudents is percent for numbers of students. It is Hidden if either number is too small to show.
func percentOfStudents(part, whole int64) Cell {
	if privacy.Few(part) || privacy.Few(whole) {
		return Cell{Form: Hidden}
	}
	return percent(part, whole)
}

func average(sum, students int64) Cell {
	switch {
	case students == 0:
		return Cell{}
	case privacy.Few(students):
		return Cell{Form: Hidden}
	default:
		return Cell{Form: Average, Value: float64(sum) / float64(students)}
	}
}

// pooled merges each group that is too small with its neighbour. If the group were only left out, it could be derived from the total.
func pooled[Group any](groups []Group, size func(Group) int64) (pools [][]Group) {
	var waiting []Group
	var students int64
	for _, group := range groups {
		if size(group) == 0 {
			continue
		}
		waiting = append(waiting, group)
		students += size(group)
		if students >= privacy.SmallestGroup {
			pools = append(pools, waiting)
			waiting, students = nil, 0
		}
	}
	if len(pools) > 0 {
		pools[len(pools)-1] = append(pools[len(pools)-1], waiting...)
	}
	return pools
}
