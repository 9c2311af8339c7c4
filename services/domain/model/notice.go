package model

import "daka/services/platform/civil"

// Notice is a short text that families or staff see on their first page, from one day to another.
type Notice struct {
	ID, CampaignID int64
	Audience       NoticeAudience
	NoticePlace
	First, Last civil.Day
	Wording     string // plain text, whose lines are paragraphs
	BySchool    bool   // a coordinator wrote it, rather than the campaign office
	Withdrawn   bool
}

// NoticeAudience says who reads a notice. The values are stored.
type NoticeAudience string

// The audiences of a notice.
const (
	ForFamilies NoticeAudience = "families"
	ForStaff    NoticeAudience = "staff"
)

// NoticePlace is a school, or else a district, or else the whole city.
type NoticePlace struct {
	District string
	SchoolID int64
	School   string // the school's present name
}

// NoticeState says whether a notice shows.
type NoticeState string

// The states of a notice.
const (
	NoticeComing    NoticeState = "coming"
	NoticeShowing   NoticeState = "showing"
	NoticeOver      NoticeState = "over"
	NoticeWithdrawn NoticeState = "withdrawn"
)

// StateOn returns the notice's state on a day.
func (n Notice) StateOn(day civil.Day) NoticeState {
	switch {
	case n.Withdrawn:
		return NoticeWithdrawn
	case day < n.First:
		return NoticeComing
	case day > n.Last:
		return NoticeOver
	default:
		return NoticeShowing
	}
}
