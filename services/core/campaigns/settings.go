package campaigns

import (
	"cmp"
	"strconv"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/input"
)

const (
	maxDays         = 366
	maxCredits      = 10_000
	maxMinEnrolment = 10_000
	maxMinNamed     = 100
	maxReadingCap   = 600
	maxGoalEach     = 100_000
	maxGoalCity     = 2_000_000_000
)

// Field is how the settings page asks for one setting. Its label is the message field.NAME, and a choice's NAME.CHOICE.
type Field struct {
	Name     string
	Input    string // a type of <input>, or textarea; empty if it has Choices
	Choices  []string
	Least    int // of a number
	Optional bool
	Rule     bool // it can't change while boards are frozen or results final
}

// Section is some fields under the message of a key.
type Section struct {
	Title  string
	Fields []Field
}

// lockedWhenFrozen says when a setting may change.
type lockedWhenFrozen bool

const (
	// A rule can move a score or a rank, and so stays as it is while boards are frozen or results final.
	rule   lockedWhenFrozen = true
	always lockedWhenFrozen = false
)

// setting is all that there is to say of one.
type setting struct {
	Field
	standing lockedWhenFrozen
	preset   string // in a new campaign
	show     func(*model.Campaign) string
	read     func(*reading) // which may use the settings before it
}

type section struct {
	title    string
	settings []setting
}

// sections describes each setting once. The defaults, the page, the checks, the preview and the audit log all go by it.
var sections = []section{
	{title: "settings.identity", settings: []setting{
		typed(Field{Name: "title", Input: "text"}, always, "", showTitle, (*reading).title),
		typed(Field{Name: "accent", Input: "color"}, always, "#"+DefaultAccent, showAccent, (*reading).accent),
	}},
	{title: "rules.when", settings: []setting{
		typed(Field{Name: "start", Input: "date"}, rule, "", showStart, (*reading).start),
		typed(Field{Name: "end", Input: "date"}, rule, "", showEnd, (*reading).end),
		typed(Field{Name: "opens", Input: "time", Optional: true}, rule, "", showOpens, (*reading).opens),
		typed(Field{Name: "closes", Input: "time", Optional: true}, rule, "", showCloses, (*reading).closes),
		typed(Field{Name: "zone", Input: "text"}, rule, "Asia/Shanghai", showZone, (*reading).zone),
	}},
	{title: "rules.credits", settings: []setting{
		number("base_credits", rule, "10", 1, maxCredits, func(c *model.Campaign) *int64 { return &c.BaseCredits }),
		number("bonus_every", rule, "0", 0, maxDays, func(c *model.Campaign) *int { return &c.BonusEvery }),
		number("bonus_credits", rule, "0", 0, maxCredits, func(c *model.Campaign) *int64 { return &c.BonusCredits }),
	}},
	{title: "rules.missed", settings: []setting{
		choice("missed_day", rule, func(c *model.Campaign) *scoring.MissedDayRule { return &c.MissedDay }, scoring.Reset, scoring.Keep),
		typed(Field{Name: "excused", Input: "textarea", Optional: true}, rule, "", showExcused, (*reading).excused),
		number("make_ups", rule, "0", 0, maxDays, func(c *model.Campaign) *int { return &c.MakeUps }),
	}},
	{title: "settings.each_day", settings: []setting{
		choice("checking_in", always, func(c *model.Campaign) *model.CheckinMode { return &c.CheckingIn }, model.ByButton, model.ByTask),
		number("reading_cap", always, "0", 0, maxReadingCap, func(c *model.Campaign) *int { return &c.ReadingCap }),
	}},
	{title: "goals.title", settings: []setting{
		choice("goal", always, func(c *model.Campaign) *model.GoalMeasure { return &c.Goal.Measure },
			model.CheckinGoal, model.MinuteGoal, model.NoGoal),
		number("goal_each", always, "", 0, maxGoalEach, func(c *model.Campaign) *int { return &c.Goal.Each }),
		number("goal_city", always, "", 0, maxGoalCity, func(c *model.Campaign) *int { return &c.Goal.City }),
	}},
	{title: "kind.students", settings: []setting{
		choice("joining", always, func(c *model.Campaign) *model.JoinMode { return &c.Joining }, model.RosterOnly, model.ByLink),
	}},
	{title: "nav.boards", settings: []setting{
		number("student_rows", always, "200", 1, MaxBoardRows, func(c *model.Campaign) *int { return &c.StudentRows }),
		number("school_rows", always, "100", 1, MaxBoardRows, func(c *model.Campaign) *int { return &c.SchoolRows }),
		number("min_enrolment", rule, "20", 1, maxMinEnrolment, func(c *model.Campaign) *int { return &c.MinEnrolment }),
		number("min_named_school", always, "5", 1, maxMinNamed, func(c *model.Campaign) *int { return &c.MinNamedSchool }),
		typed(Field{Name: "divisions", Input: "textarea", Optional: true}, rule, "", showDivisions, (*reading).divisions),
		choice("class_boards", always, func(c *model.Campaign) *model.ClassBoards { return &c.ClassBoards },
			model.ClassBoardsPublic, model.ClassBoardsInSchool, model.ClassBoardsOff),
		choice("publishing", always, func(c *model.Campaign) *model.PublishingMode { return &c.Publishing },
			model.PublishLive, model.PublishDaily, model.PublishFrozen),
		typed(Field{Name: "frozen_at", Input: "datetime-local", Optional: true}, always, "", frozenAtText, (*reading).frozenAt),
	}},
}

func settings() (all []setting) {
	for _, section := range sections {
		all = append(all, section.settings...)
	}
	return all
}

// Sections lists the settings as their page shows them.
func Sections() []Section {
	all := make([]Section, len(sections))
	for i, section := range sections {
		all[i].Title = section.title
		for _, setting := range section.settings {
			field := setting.Field
			field.Rule = setting.standing == rule
			all[i].Fields = append(all[i].Fields, field)
		}
	}
	return all
}

// typed is a setting with a notation of its own, which notations.go has.
func typed(field Field, standing lockedWhenFrozen, preset string, show func(*model.Campaign) string, read func(*reading)) setting {
	return setting{Field: field, standing: standing, preset: preset, show: show, read: read}
}

// number is a whole number. Without a preset it is optional, and left empty for 0.
func number[T int | int64](name string, standing lockedWhenFrozen, preset string, least, most int, in func(*model.Campaign) *T) setting {
	optional := preset == ""
	return typed(Field{Name: name, Input: "number", Least: least, Optional: optional}, standing, preset, func(c *model.Campaign) string {
		if optional && *in(c) == 0 {
			return ""
		}
		return strconv.FormatInt(int64(*in(c)), 10)
	}, func(r *reading) {
		text := r.form[name]
		if optional {
			text = cmp.Or(input.Tidy(text), "0")
		}
		*in(r.after) = T(r.Number(name, text, least, most))
	})
}

// choice is one of some values, of which the first is the preset.
func choice[T ~string](name string, standing lockedWhenFrozen, in func(*model.Campaign) *T, values ...T) setting {
	field := Field{Name: name}
	for _, value := range values {
		field.Choices = append(field.Choices, string(value))
	}
	return typed(field, standing, field.Choices[0], func(c *model.Campaign) string { return string(*in(c)) }, func(r *reading) {
		*in(r.after) = input.OneOf(&r.Checker, name, r.form[name], values...)
	})
}
