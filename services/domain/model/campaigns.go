package model

import "daka/services/domain/scoring"

// Campaign is one campaign's settings.
type Campaign struct {
	ID    int64
	Slug  string
	Title string
	scoring.Rules
	StudentRows    int
	SchoolRows     int
	Accent         string // six hexadecimal digits
	MakeUps        int    // how many missed days a student may make up
	Joining        JoinMode
	Publishing     PublishingMode
	FrozenAt       int64
	MinEnrolment   int    // of a school on the per-student board
	MinNamedSchool int    // public pages name no school that has fewer students
	FrameOrigins   string // separated by spaces; empty for any
	Revision       int64
	RosterRevision int64
	Ending

	Divisions      Divisions
	ClassBoards    ClassBoards
	EarlierCredits Rates
	BeforeFreeze   PublishingMode // the mode until FrozenAt
	ShownUntil     int64          // the cut-off that readers had seen when the settings were last saved
	TieSalt        int64
	CopiedFrom     int64 // 0 unless it began as a copy

	Kind       CampaignKind
	CheckingIn CheckinMode
	ReadingCap int // minutes a day; 0 if no reading is noted
	Goal       Goal
	Branding   Branding
	Badges     []Badge // nil for the shipped ones
}

// JoinMode says how students get into a campaign.
type JoinMode string

// The ways of joining.
const (
	RosterOnly JoinMode = "roster"
	ByLink     JoinMode = "link"
)
