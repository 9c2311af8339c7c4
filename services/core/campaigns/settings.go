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

// Field describes how a settings page asks for one setting. Its label is the message field.NAME, and a choice's is NAME.CHOICE.
type Field struct {
	Name     string
	Input    string // a type of <input>; empty if it has Choices or a List
	Choices  []string
	List     *List
	Least    int // a number's minimum
	Optional bool
	Rule     bool // it can move a score or a rank, so it can't change while the boards are frozen or the results final
}

// Values for Field.Rule.
const (
	rule    = true
	notRule = false
)

// setting defines one campaign setting: its form field, default, formatter and parser.
type setting struct {
	Field
	preset string                       // the value in a new campaign
	show   func(*model.Campaign) string // formats the stored value for the form
	read   func(*formReader)            // parses the typed value; it may use the settings listed before it
}

type section struct {
	page     string // the settings page that shows it, whose title is the message settings_page.PAGE
	title    string // a message key
	byKind   bool   // a campaign that takes another kind's people starts these settings afresh; all others come along
	settings []setting
}

// sections lists every setting. The defaults, the pages, the checks, the preview, the audit log and copies all follow from it.
//
// To add a setting, give model.Campaign its field and column, add a row here, and write the message field.NAME in both languages.
// Use number or choice if one fits. Otherwise write a show and a read function in custom_settings.go.
var sections = []section{
	{page: "basics", title: "settings.identity", byKind: true, settings: []setting{
		{Field: Field{Name: "title", Input: "text"}, show: showTitle, read: readTitle},
		{Field: Field{Name: "accent", Input: "color"}, preset: "#" + DefaultAccent, show: showAccent, read: readAccent},
		choice("look", notRule, func(c *model.Campaign) *model.Look { return &c.Look }, model.Looks()...),
	}},
	{page: "basics", title: "rules.when", settings: []setting{
		{Field: Field{Name: "start", Input: "date", Rule: true}, show: showStart, read: readStart},
		{Field: Field{Name: "end", Input: "date", Rule: true}, show: showEnd, read: readEnd},
		{Field: Field{Name: "opens", Input: "time", Optional: true, Rule: true}, show: showOpens, read: readOpens},
		{Field: Field{Name: "closes", Input: "time", Optional: true, Rule: true}, show: showCloses, read: readCloses},
	}},
	{page: "basics", title: "field.excused", settings: []setting{
		{Field: Field{Name: "excused", List: excusedList, Rule: true}, show: showExcused, read: readExcused},
	}},

	{page: "credits", title: "settings.earning", byKind: true, settings: []setting{
		number("base_credits", rule, "10", 1, maxCredits, func(c *model.Campaign) *int64 { return &c.BaseCredits }),
		number("bonus_every", rule, "0", 0, maxDays, func(c *model.Campaign) *int { return &c.BonusEvery }),
		number("bonus_credits", rule, "0", 0, maxCredits, func(c *model.Campaign) *int64 { return &c.BonusCredits }),
	}},
	{page: "credits", title: "rules.missed", byKind: true, settings: []setting{
		choice("missed_day", rule, func(c *model.Campaign) *scoring.MissedDayRule { return &c.MissedDay }, scoring.Reset, scoring.Keep),
		number("make_ups", rule, "0", 0, maxDays, func(c *model.Campaign) *int { return &c.MakeUps }),
	}},

	{page: "daily", title: "settings.each_day", byKind: true, settings: []setting{
		choice("checking_in", notRule, func(c *model.Campaign) *model.CheckinMode { return &c.CheckingIn }, model.ByButton, model.ByTask),
		number("reading_cap", notRule, "0", 0, maxReadingCap, func(c *model.Campaign) *int { return &c.ReadingCap }),
	}},
	{page: "daily", title: "goals.title", byKind: true, settings: []setting{
		choice("goal", notRule, func(c *model.Campaign) *model.GoalMeasure { return &c.Goal.Measure },
			model.CheckinGoal, model.MinuteGoal, model.NoGoal),
		number("goal_each", notRule, "", 0, maxGoalEach, func(c *model.Campaign) *int { return &c.Goal.Each }),
		number("goal_city", notRule, "", 0, maxGoalCity, func(c *model.Campaign) *int { return &c.Goal.City }),
	}},

	{page: "divisions", title: "kind.students", settings: []setting{
		choice("joining", notRule, func(c *model.Campaign) *model.JoinMode { return &c.Joining }, model.RosterOnly, model.ByLink),
		{Field: Field{Name: "sign_up", Choices: []string{"off", "on"}}, preset: "off", show: showSignUp, read: readSignUp},
	}},
	{page: "divisions", title: "field.divisions", settings: []setting{
		{Field: Field{Name: "divisions", List: divisionList, Rule: true}, show: showDivisions, read: readDivisions},
	}},

	{page: "boards", title: "settings.who_sees", settings: []setting{
		audience("student_boards", func(c *model.Campaign) *model.Audience { return &c.Audiences.Students }),
		audience("class_boards", func(c *model.Campaign) *model.Audience { return &c.Audiences.Classes }),
		audience("school_boards", func(c *model.Campaign) *model.Audience { return &c.Audiences.Schools }),
		audience("per_student_boards", func(c *model.Campaign) *model.Audience { return &c.Audiences.PerStudent }),
		audience("participation_boards", func(c *model.Campaign) *model.Audience { return &c.Audiences.Participation }),
		audience("district_boards", func(c *model.Campaign) *model.Audience { return &c.Audiences.Districts }),
	}},
	{page: "boards", title: "settings.board_sizes", settings: []setting{
		number("student_rows", notRule, "200", 1, MaxBoardRows, func(c *model.Campaign) *int { return &c.StudentRows }),
		number("school_rows", notRule, "100", 1, MaxBoardRows, func(c *model.Campaign) *int { return &c.SchoolRows }),
		number("min_enrolment", rule, "20", 1, maxMinEnrolment, func(c *model.Campaign) *int { return &c.MinEnrolment }),
		number("min_named_school", notRule, "5", 1, maxMinNamed, func(c *model.Campaign) *int { return &c.MinNamedSchool }),
	}},

	{page: "publishing", title: "settings.updates", settings: []setting{
		choice("publishing", notRule, func(c *model.Campaign) *model.PublishingMode { return &c.Publishing },
			model.PublishLive, model.PublishDaily, model.PublishFrozen),
		{Field: Field{Name: "frozen_at", Input: "datetime-local", Optional: true}, show: showFrozenAt, read: readFrozenAt},
	}},
	{page: "publishing", title: "section.bulletins", settings: []setting{
		choice("bulletins", notRule, func(c *model.Campaign) *model.BulletinMode { return &c.Bulletins },
			model.BulletinsAutomatic, model.BulletinsByEditor),
	}},

	{page: "zone", title: "settings.day_change", settings: []setting{
		{Field: Field{Name: "zone", Input: "text", Rule: true}, preset: "Asia/Shanghai", show: showZone, read: readZone},
	}},
}

func settings() (all []setting) {
	for _, section := range sections {
		all = append(all, section.settings...)
	}
	return all
}

// number defines a whole number from least to most, stored where in points. Without a preset it is optional, and empty means 0.
func number[T int | int64](name string, isRule bool, preset string, least, most int, in func(*model.Campaign) *T) setting {
	optional := preset == ""
	return setting{
		Field:  Field{Name: name, Input: "number", Least: least, Optional: optional, Rule: isRule},
		preset: preset,
		show: func(c *model.Campaign) string {
			if optional && *in(c) == 0 {
				return ""
			}
			return strconv.FormatInt(int64(*in(c)), 10)
		},
		read: func(r *formReader) {
			text := r.form[name]
			if optional {
				text = cmp.Or(input.Tidy(text), "0")
			}
			*in(r.after) = T(r.Number(name, text, least, most))
		},
	}
}

// choice defines a setting that is one of values, stored where in points. The first value is the preset.
func choice[T ~string](name string, isRule bool, in func(*model.Campaign) *T, values ...T) setting {
	field := Field{Name: name, Rule: isRule}
	for _, value := range values {
		field.Choices = append(field.Choices, string(value))
	}
	return setting{
		Field:  field,
		preset: field.Choices[0],
		show:   func(c *model.Campaign) string { return string(*in(c)) },
		read:   func(r *formReader) { *in(r.after) = input.OneOf(&r.Checker, name, r.form[name], values...) },
	}
}

// audience defines who sees one kind of board. It moves no score, so it can change after final results too.
func audience(name string, in func(*model.Campaign) *model.Audience) setting {
	return choice(name, notRule, in, model.BoardPublic, model.BoardInSchool, model.BoardOff)
}
