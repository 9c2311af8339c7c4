package model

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
