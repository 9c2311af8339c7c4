package report

import (
	"daka/services/domain/model"
	"daka/services/domain/privacy"
	"daka/services/platform/civil"
)

// Table is one part of a report. Its name, and those of its columns, are keys of messages.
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

// Label says what a row is about. One of its parts is set, unless it is a pool of groups.
type Label struct {
	Figure      string   // the name of a figure, which has a definition
	Names       []string // of districts, schools, divisions or a prize; an empty one stands for none
	Grades      []int
	First, Last civil.Day
	Run         int
	Badge       model.Badge

	Board  string // beside the name of an award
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
	Hidden // it would give a Few away
)

// Cell is one figure.
type Cell struct {
	Form  Form
	Value float64
}

func count(n int64) Cell { return Cell{Form: Count, Value: float64(n)} }

// heads is a count of students.
func heads(students int64) Cell {
	if privacy.Few(students) {
		return Cell{Form: Few}
	}
	return count(students)
}

// covered returns counts of students whose total the reader knows, with enough of them hidden that no Few can be worked out.
// It hides none before the index from. If that wouldn't do, it returns false.
func covered(counts []int64, from int) (cells []Cell, ok bool) {
	for _, students := range counts {
		cells = append(cells, heads(students))
	}
	hidden, ok := privacy.Cover(counts, from)
	for i := 0; i < len(hidden) && ok; i++ {
		cells[hidden[i]] = Cell{Form: Hidden}
	}
	return cells, ok
}

func percent(part, whole int64) Cell {
	if whole == 0 {
		return Cell{}
	}
	return Cell{Form: Percent, Value: 100 * float64(part) / float64(whole)}
}

// shareOfHeads is percent for students.
func shareOfHeads(part, whole int64) Cell {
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

// pooled joins each group that is too small to its neighbour. Merely left out, it could be worked out from the total.
func pooled[Group any](groups []Group, size func(Group) int64) (pools [][]Group) {
	var waiting []Group
	var students int64
	for _, group := range groups {
		if size(group) == 0 {
			continue
		}
		if waiting, students = append(waiting, group), students+size(group); students >= privacy.SmallestGroup {
			pools, waiting, students = append(pools, waiting), nil, 0
		}
	}
	if len(pools) > 0 {
		pools[len(pools)-1] = append(pools[len(pools)-1], waiting...)
	}
	return pools
}
