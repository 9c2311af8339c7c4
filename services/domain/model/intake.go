package model

import (
	"cmp"
	"slices"

	"daka/services/platform/civil"
)

// Intake says how many of a group's students count from which day. Its steps are in order of day, and are never modified.
// Classes, schools, final results and reports store it as JSON.
type Intake []IntakeStep

// IntakeStep is the students who count from one day. Day 0 comes before any campaign's first.
type IntakeStep struct {
	From     civil.Day `json:"from"`
	Students int64     `json:"students"`
}

func compareSteps(a, b IntakeStep) int { return cmp.Compare(a.From, b.From) }

// IntakeOf returns the intake of the given steps, which it sorts and joins in place.
func IntakeOf(steps ...IntakeStep) Intake {
	slices.SortFunc(steps, compareSteps)
	joined := steps[:0]
	for _, step := range steps {
		if last := len(joined) - 1; last >= 0 && joined[last].From == step.From {
			joined[last].Students += step.Students
		} else {
			joined = append(joined, step)
		}
	}
	return slices.Clip(slices.DeleteFunc(joined, func(step IntakeStep) bool { return step.Students == 0 }))
}

// By counts the students who are enrolled by the end of a day.
func (in Intake) By(day civil.Day) (students int64) {
	for _, step := range in {
		if step.From > day {
			break
		}
		students += step.Students
	}
	return students
}

// After counts the students who aren't yet enrolled at the end of a day.
func (in Intake) After(day civil.Day) int64 { return in.Total() - in.By(day) }

// Total counts all the students.
func (in Intake) Total() (students int64) {
	for _, step := range in {
		students += step.Students
	}
	return students
}

// Plus returns the intake of two groups together.
func (in Intake) Plus(other Intake) Intake {
	if len(other) == 0 {
		return in
	}
	return IntakeOf(slices.Concat(in, other)...)
}

// Minus returns by how much the intake exceeds another on each day.
func (in Intake) Minus(other Intake) Intake {
	steps := slices.Clone(in)
	for _, step := range other {
		steps = append(steps, IntakeStep{From: step.From, Students: -step.Students})
	}
	return IntakeOf(steps...)
}

// Among returns the intake of a group of the given size, in which all but these students count from the first day.
func (in Intake) Among(size int64) Intake { return in.Plus(Intake{{Students: size - in.Total()}}) }

// AtLeast returns the intake that has, on each day, the larger of the two sizes.
func (in Intake) AtLeast(least Intake) Intake {
	if len(least) == 0 {
		return in
	}
	steps := slices.Concat(in, least)
	slices.SortFunc(steps, compareSteps)
	var before int64
	for i, step := range steps {
		size := max(in.By(step.From), least.By(step.From))
		steps[i].Students, before = size-before, size
	}
	return IntakeOf(steps...)
}

// Beyond is like Minus, but never falls below zero.
func (in Intake) Beyond(other Intake) Intake { return in.AtLeast(other).Minus(other) }

// AtMost returns the intake that has, on each day, the smaller of the two sizes.
func (in Intake) AtMost(most Intake) Intake { return in.Minus(in.Beyond(most)) }
