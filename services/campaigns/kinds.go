package campaigns

import (
	"maps"

	"daka/services/input"
	"daka/services/scoring"
	"daka/services/store"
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
