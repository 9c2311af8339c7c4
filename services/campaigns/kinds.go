package campaigns

import (
	"cmp"
	"maps"
	"strconv"

	"daka/services/input"
	"daka/services/scoring"
	"daka/services/store"
)

const (
	maxReadingCap = 600
	maxGoalEach   = 100_000
	maxGoalCity   = 2_000_000_000
)

// Kinds lists what a campaign can start from.
func Kinds() []store.Kind { return []store.Kind{store.DailyKind, store.ReadingKind, store.QuizKind} }

var kindSettings = map[store.Kind]Form{
	store.DailyKind:   {"bonus_every": "7", "bonus_credits": "10", "make_ups": "3"},
	store.ReadingKind: {"bonus_every": "7", "bonus_credits": "10", "make_ups": "3", "reading_cap": "120", "goal": string(store.MinuteGoal)},
	store.QuizKind:    {"checking_in": string(store.ByTask)},
}

// FormOfKind is NewForm with the settings that suit a kind. Every kind keeps a child's credits after a missed day.
func FormOfKind(kind string) (Form, error) {
	var check input.Checker
	form := NewForm()
	maps.Copy(form, kindSettings[input.OneOf(&check, "kind", kind, Kinds()...)])
	form["kind"], form["missed_day"] = kind, string(scoring.Keep)
	return form, check.Problems.Err()
}

func (f Form) readMotivation(check *input.Checker, c *store.Campaign) {
	if c.ID == 0 && f["kind"] != "" {
		c.Kind = input.OneOf(check, "kind", f["kind"], Kinds()...)
	}
	c.CheckingIn = input.OneOf(check, "checking_in", f["checking_in"], store.ByButton, store.ByTask)
	c.ReadingCap = check.Number("reading_cap", f["reading_cap"], 0, maxReadingCap)
	c.Goal = store.Goal{
		Measure: input.OneOf(check, "goal", f["goal"], store.CheckinGoal, store.MinuteGoal, store.NoGoal),
		Each:    check.Number("goal_each", cmp.Or(input.Tidy(f["goal_each"]), "0"), 0, maxGoalEach),
		City:    check.Number("goal_city", cmp.Or(input.Tidy(f["goal_city"]), "0"), 0, maxGoalCity),
	}
	if c.Goal.Measure == store.MinuteGoal && c.ReadingCap == 0 {
		check.Fail("goal", "goal_needs_reading")
	}
}

func unlessZero(number int) string {
	if number == 0 {
		return ""
	}
	return strconv.Itoa(number)
}
