package report

import (
	"math"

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
	Few    // fewer than privacy.SmallestGroup
	Hidden // a share or an average of a Few
)

// Cell is one figure. Where the exact figure would give a Few away, it is a range from Value to Value+Spread.
type Cell struct {
	Form   Form
	Value  float64
	Spread float64 // infinite if the range has no upper limit
}

func count(n privacy.Range) Cell {
	if n.High == privacy.Unbounded {
		return Cell{Form: Count, Value: float64(n.Low), Spread: math.Inf(1)}
	}
	return Cell{Form: Count, Value: float64(n.Low), Spread: float64(n.High - n.Low)}
}

// headcount returns the cell for a number of students, which is Few if the number is too small to show.
func headcount(students privacy.Range) Cell {
	if students.Few() {
		return Cell{Form: Few}
	}
	return count(students)
}

func percent(part, whole privacy.Range) Cell {
	if whole.High == 0 {
		return Cell{}
	}
	low, high := 100*float64(part.Low)/float64(whole.High), min(100*float64(part.High)/float64(max(whole.Low, 1)), 100)
	return Cell{Form: Percent, Value: low, Spread: max(high-low, 0)}
}

// percentOfStudents is percent for numbers of students. It is Hidden if either number is too small to show.
func percentOfStudents(part, whole privacy.Range) Cell {
	if part.Few() || whole.Few() {
		return Cell{Form: Hidden}
	}
	return percent(part, whole)
}

func average(sum, students privacy.Range) Cell {
	switch {
	case students.High == 0:
		return Cell{}
	case students.Few():
		return Cell{Form: Hidden}
	default:
		low, high := float64(sum.Low)/float64(students.High), float64(sum.High)/float64(max(students.Low, 1))
		return Cell{Form: Average, Value: low, Spread: high - low}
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
