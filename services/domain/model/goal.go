package model

import "cmp"

// Goal is the shared target that classes, schools and the city aim for. A target of 0 is worked out from the campaign's length.
type Goal struct {
	Measure GoalMeasure
	Each    int // the target for each enrolled student, from which those of classes and schools follow
	City    int // the whole city's target
}

// GoalMeasure is what a Goal counts.
type GoalMeasure string

// The measures of a goal.
const (
	NoGoal      GoalMeasure = "off"
	CheckinGoal GoalMeasure = "checkins"
	MinuteGoal  GoalMeasure = "minutes" // minutes of reading
)

// minutesEachDay is the reading that a goal expects of a child.
const minutesEachDay = 15

// GoalPerStudent returns what the goals expect of one student. The default is taking part on two days in three.
func (c *Campaign) GoalPerStudent() int64 {
	days := max(1, c.DaysInAll()*2/3)
	if c.Goal.Measure == MinuteGoal {
		return int64(cmp.Or(c.Goal.Each, days*min(minutesEachDay, c.ReadingCap)))
	}
	return int64(cmp.Or(c.Goal.Each, days))
}

// GoalOf returns the target of a class or a school with so many students.
func (c *Campaign) GoalOf(enrolled int64) int64 { return roundedTarget(enrolled * c.GoalPerStudent()) }

// CityGoal returns the city's target, if it has so many students.
func (c *Campaign) CityGoal(enrolled int64) int64 {
	return cmp.Or(int64(c.Goal.City), c.GoalOf(enrolled))
}

// roundedTarget rounds a target down to two significant digits, as a person setting one would.
func roundedTarget(target int64) int64 {
	if target < 100 {
		return target
	}
	return 10 * roundedTarget(target/10)
}
