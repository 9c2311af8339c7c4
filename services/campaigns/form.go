package campaigns

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"daka/services/input"
	"daka/services/scoring"
	"daka/services/store"
)

// DefaultAccent is vermilion.
const DefaultAccent = "c2301f"

// MaxBoardRows is the most rows that a board can be set to show.
const MaxBoardRows = 1000

const (
	maxDays         = 366
	maxCredits      = 10_000
	maxMinEnrolment = 10_000
	maxTitle        = 80
)

var slugPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,39}$`)

// Form is a campaign's settings as typed, by field name. Empty fields are errors, not defaults.
type Form map[string]string

// NewForm returns the default settings, without slug, title or dates.
func NewForm() Form {
	return Form{
		"zone": "Asia/Shanghai", "base_credits": "10", "bonus_every": "0", "bonus_credits": "0",
		"missed_day": string(scoring.Reset), "student_rows": "200", "school_rows": "100", "accent": "#" + DefaultAccent,
		"make_ups": "0", "joining": string(store.RosterOnly), "publishing": string(store.Live), "min_enrolment": "20",
		"divisions": "", "class_boards": string(store.ClassBoardsPublic),
		"kind": "", "checking_in": string(store.ByButton), "reading_cap": "0",
		"goal": string(store.CheckinGoal), "goal_each": "", "goal_city": "",
	}
}

// FormOf returns a campaign's settings.
func FormOf(c *store.Campaign) Form {
	excused := make([]string, len(c.Excused))
	for i, day := range c.Excused {
		excused[i] = day.String()
	}
	form := Form{
		"slug": c.Slug, "title": c.Title, "zone": c.Zone.String(), "start": c.First.String(), "end": c.Last.String(),
		"base_credits": strconv.FormatInt(c.BaseCredits, 10),
		"bonus_every":  strconv.Itoa(c.BonusEvery), "bonus_credits": strconv.FormatInt(c.BonusCredits, 10),
		"missed_day": string(c.MissedDay), "excused": strings.Join(excused, "\n"),
		"student_rows": strconv.Itoa(c.StudentRows), "school_rows": strconv.Itoa(c.SchoolRows),
		"accent": "#" + c.Accent, "make_ups": strconv.Itoa(c.MakeUps), "joining": string(c.Joining),
		"publishing": string(c.Publishing), "frozen_at": frozenAtText(c), "min_enrolment": strconv.Itoa(c.MinEnrolment),
		"divisions": divisionsText(c.Divisions), "class_boards": string(c.ClassBoards),
		"checking_in": string(c.CheckingIn), "reading_cap": strconv.Itoa(c.ReadingCap),
		"goal": string(c.Goal.Measure), "goal_each": unlessZero(c.Goal.Each), "goal_city": unlessZero(c.Goal.City),
	}
	if c.Opens != 0 {
		form["opens"] = c.Opens.String()
	}
	if c.Closes != scoring.EndOfDay {
		form["closes"] = c.Closes.String()
	}
	return form
}

// over returns c with the form's settings. A stored campaign keeps its slug, which is on slips
// and in other sites' pages.
func (f Form) over(before store.Campaign, now time.Time) (store.Campaign, error) {
	c, f := before, f.completed(&before)
	var check input.Checker
	if c.ID == 0 {
		if c.Slug = input.Narrow(f["slug"]); !slugPattern.MatchString(c.Slug) {
			check.Fail("slug", "bad_slug")
		}
	}
	c.Title = check.Required("title", f["title"], maxTitle)
	c.Zone = f.zone(&check)
	c.First, c.Last = f.window(&check)
	c.Opens, c.Closes = f.hours(&check)
	c.BaseCredits = int64(check.Number("base_credits", f["base_credits"], 1, maxCredits))
	c.BonusEvery, c.BonusCredits = f.bonus(&check)
	c.MissedDay = input.OneOf(&check, "missed_day", f["missed_day"], scoring.Reset, scoring.Keep)
	c.Excused = f.excused(&check)
	c.StudentRows = check.Number("student_rows", f["student_rows"], 1, MaxBoardRows)
	c.SchoolRows = check.Number("school_rows", f["school_rows"], 1, MaxBoardRows)
	c.Accent = f.accent(&check)
	c.MakeUps = check.Number("make_ups", f["make_ups"], 0, maxDays)
	c.Joining = input.OneOf(&check, "joining", f["joining"], store.RosterOnly, store.ByLink)
	c.MinEnrolment = check.Number("min_enrolment", f["min_enrolment"], 1, maxMinEnrolment)
	c.Publishing = input.OneOf(&check, "publishing", f["publishing"], store.Live, store.Daily, store.Frozen)
	c.FrozenAt = f.frozenAt(&check, &before, c.Zone, now)
	c.Divisions = parseDivisions(&check, f["divisions"])
	c.ClassBoards = input.OneOf(&check, "class_boards", f["class_boards"],
		store.ClassBoardsPublic, store.ClassBoardsInSchool, store.ClassBoardsOff)
	f.readMotivation(&check, &c)
	if c.ID != 0 && len(check.Problems) == 0 {
		follow(&before, &c, now)
	}
	switch {
	case len(check.Problems) > 0:
	case before.Final():
		refuseRuleChanges(&check, &before, &c, "results_final")
	case before.FrozenBy(now) && c.FrozenBy(now):
		refuseRuleChanges(&check, &before, &c, "frozen")
	case c.StageAt(now) == store.Provisional && c.Publishing != store.Live:
		check.Fail("publishing", "results_live")
	}
	return c, check.Problems.Err()
}

// laterFields are those that a program may be older than.
var laterFields = []string{"divisions", "class_boards", "checking_in", "reading_cap", "goal", "goal_each", "goal_city"}

// completed gives the later fields that were left out their stored values, or their defaults.
func (f Form) completed(before *store.Campaign) Form {
	known, whole := NewForm(), Form{}
	if before.ID != 0 {
		known = FormOf(before)
	}
	for _, field := range laterFields {
		whole[field] = known[field]
	}
	maps.Copy(whole, f)
	return whole
}

// follow gives new settings what they must remember of the old ones.
func follow(before, after *store.Campaign, now time.Time) {
	_, shown := before.PublishedCutoff(now)
	after.BeforeFreeze, after.ShownUntil = before.Pace(), shown.UnixMilli()
	if after.Publishing == store.Frozen {
		after.ShownUntil = min(after.ShownUntil, after.FrozenAt)
	}
	if today := before.Today(now); after.BaseCredits != before.BaseCredits && today > before.First {
		after.EarlierCredits = before.EarlierCredits.Ended(before.BaseCredits, today)
	}
	if after.Last != before.Last { // any provisional results were those of another campaign
		after.AppealUntil = 0
	}
}

func (f Form) zone(check *input.Checker) *time.Location {
	name := input.Narrow(f["zone"])
	zone, err := time.LoadLocation(name)
	// Go reads "" as UTC and "Local" as the server's zone, which must never decide the day.
	if err != nil || name == "" || name == "Local" {
		check.Fail("zone", "bad_zone", "Value", input.Excerpt(name))
	}
	return zone
}

func (f Form) window(check *input.Checker) (first, last scoring.Day) {
	known := len(check.Problems)
	first, last = check.Day("start", f["start"]), check.Day("end", f["end"])
	switch {
	case len(check.Problems) > known:
	case last < first:
		check.Fail("end", "end_before_start")
	case last-first >= maxDays:
		check.Fail("end", "window_too_long", "Max", maxDays)
	}
	return first, last
}

func (f Form) hours(check *input.Checker) (opens, closes scoring.TimeOfDay) {
	read := func(field string) scoring.TimeOfDay {
		text := input.Narrow(f[field])
		clock, ok := scoring.ParseTimeOfDay(text)
		if text != "" && !ok {
			check.Fail(field, "bad_clock")
		}
		return clock
	}
	if opens, closes = read("opens"), read("closes"); closes == 0 {
		closes = scoring.EndOfDay
	}
	if closes <= opens {
		check.Fail("closes", "closes_before_opens")
	}
	return opens, closes
}

func (f Form) bonus(check *input.Checker) (every int, credits int64) {
	known := len(check.Problems)
	every = check.Number("bonus_every", f["bonus_every"], 0, maxDays)
	credits = int64(check.Number("bonus_credits", f["bonus_credits"], 0, maxCredits))
	if len(check.Problems) == known && credits > 0 && every == 0 {
		check.Fail("bonus_every", "bonus_needs_days")
	}
	return every, credits
}

func (f Form) excused(check *input.Checker) []scoring.Day {
	var days []scoring.Day
	separator := func(r rune) bool { return strings.ContainsRune(" ,;、", r) }
	for date := range strings.FieldsFuncSeq(input.Narrow(f["excused"]), separator) {
		days = append(days, check.Day("excused", date))
	}
	if len(days) > maxDays {
		check.Fail("excused", "too_many_dates", "Max", maxDays)
	}
	slices.Sort(days)
	return slices.Compact(days)
}

func (f Form) accent(check *input.Checker) string {
	accent, ok := ParseAccent(f["accent"])
	if !ok {
		check.Fail("accent", "bad_accent")
	}
	return accent
}
