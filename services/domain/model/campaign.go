package model

import (
	"slices"

	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// Campaign is one check-in campaign: its dates, scoring rules and settings. Every server keeps all campaigns in memory.
type Campaign struct {
	ID    int64
	Slug  string // names the campaign in addresses; unique
	Title string

	Draft    bool // only its staff see it, and no family or partner can check in, until it is published
	Archived bool // it has ended and is off the lists, but its addresses work
	Deleting bool // it was deleted, and its data is still being removed

	// Rules decide which days count, and what they pay.
	scoring.Rules

	StudentRows    int    // how many rows a board of students shows
	SchoolRows     int    // how many rows a board of schools shows
	Accent         string // the accent colour, as six hexadecimal digits
	MakeUps        int    // how many missed days a student may make up
	Joining        JoinMode
	SignUp         bool // families can ask to join from the front page
	Publishing     PublishingMode
	FrozenAt       int64 // when the boards freeze, which may be in the future; 0 unless Publishing is PublishFrozen
	Bulletins      BulletinMode
	MinEnrolment   int    // the fewest students that a school needs to be on the per-student board
	MinNamedSchool int    // public pages name no school that has fewer students
	FrameOrigins   string // the sites that may frame the embeds, separated by spaces; empty for any

	// Revision rises with every edit that outdates cached pages, and RosterRevision with every change of who is in which class.
	// Caches are keyed by them: see store.Edit.
	Revision       int64
	RosterRevision int64
	NoticeRevision int64 // rises with every edit of a notice; 0 if there has never been one
	// BulletinRevision rises whenever a bulletin is published or withdrawn.
	BulletinRevision int64

	Ending

	Divisions      Divisions
	Audiences      Audiences
	EarlierCredits Rates          // what a check-in paid before BaseCredits was changed
	BeforeFreeze   PublishingMode // the mode that applies until FrozenAt
	ShownUntil     int64          // the cut-off that readers had seen when the settings were last saved, in Unix milliseconds
	TieSalt        int64          // seeds the tie-break hash, which orders equal scores
	CopiedFrom     int64          // the ID of the campaign that this one was copied from, or 0

	Kind       CampaignKind
	CheckingIn CheckinMode
	ReadingCap int // the most minutes of reading that a student may note in a day; 0 if the campaign has no readings
	Goal       Goal
	Look       Look
	Branding   Branding
	Badges     []Badge // nil for the default badges
	Peak       Peak
}

// Peak holds the highest values that a campaign had between its start and the last change of its settings.
// What children earned under those values stays theirs.
type Peak struct {
	Days       int // see Campaign.DaysInAll
	ReadingCap int
}

// Listed reports whether the home page may show the campaign.
func (c *Campaign) Listed() bool { return !c.Draft && !c.Archived }

// HasHadReading reports whether children may have noted readings, even if they no longer can.
func (c *Campaign) HasHadReading() bool { return c.ReadingCap > 0 || c.Peak.ReadingCap > 0 }

// JoinMode says how students get into a campaign.
type JoinMode string

// The join modes.
const (
	RosterOnly JoinMode = "roster" // only staff add students
	ByLink     JoinMode = "link"   // families may also join through their school's link
)

// CampaignKind is the preset that a campaign was started from. It is empty for a campaign that began with the bare defaults.
type CampaignKind string

// The kinds of campaign.
const (
	DailyKind   CampaignKind = "daily"
	ReadingKind CampaignKind = "reading"
	QuizKind    CampaignKind = "quiz"
)

// Look is the picture that grows with a child's days.
type Look string

// The looks.
const (
	PlumTree     Look = "tree"
	BookMountain Look = "mountain"
	KoiPond      Look = "koi"
	Kites        Look = "kites"
)

// Looks lists the looks, the default first.
func Looks() []Look { return []Look{PlumTree, BookMountain, KoiPond, Kites} }

// CheckinMode says how a family checks in on a day that has a task.
type CheckinMode string

// The check-in modes.
const (
	ByButton CheckinMode = "button" // the button checks the student in
	ByTask   CheckinMode = "task"   // the student must do the task
)

// Rate is what a check-in paid before staff changed the base credits. It is stored as JSON.
type Rate struct {
	Until   civil.Day `json:"until"` // the last day that paid Credits
	Credits int64     `json:"credits"`
}

// Rates are a campaign's earlier base credits, the oldest first.
type Rates []Rate

// Ended returns the rates after the base credits were changed from credits on a day. That day already pays the new amount.
func (all Rates) Ended(credits int64, on civil.Day) Rates {
	if len(all) > 0 && all[len(all)-1].Until >= on-1 {
		return all
	}
	return append(slices.Clip(all), Rate{Until: on - 1, Credits: credits})
}

// CreditsOn returns the base credits that a day paid.
func (c *Campaign) CreditsOn(day civil.Day) int64 {
	for _, rate := range c.EarlierCredits {
		if day <= rate.Until {
			return rate.Credits
		}
	}
	return c.BaseCredits
}
