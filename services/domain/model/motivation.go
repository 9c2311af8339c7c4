package model

// CampaignKind is what a campaign was started as. It is empty for one that was started from the bare defaults.
type CampaignKind string

// The kinds of campaign.
const (
	DailyKind   CampaignKind = "daily"
	ReadingKind CampaignKind = "reading"
	QuizKind    CampaignKind = "quiz"
)

// CheckinMode says how a family checks in on a day that has a task.
type CheckinMode string

// The ways of checking in.
const (
	ByButton CheckinMode = "button"
	ByTask   CheckinMode = "task"
)

// GoalMeasure is what the shared goals count.
type GoalMeasure string

// The measures of a goal.
const (
	NoGoal      GoalMeasure = "off"
	CheckinGoal GoalMeasure = "checkins"
	MinuteGoal  GoalMeasure = "minutes"
)

// Goal is what classes, schools and the city aim for. A target of 0 is worked out from the campaign's length.
type Goal struct {
	Measure GoalMeasure
	Each    int // for each enrolled student
	City    int
}

// Badge is earned by reaching Need in a measure. Without a name of its own, it has its motif's in the reader's language.
type Badge struct {
	Name    string `json:"name,omitempty"`
	Motif   string `json:"motif"`
	Measure string `json:"measure"`
	Need    int    `json:"need"`
}
