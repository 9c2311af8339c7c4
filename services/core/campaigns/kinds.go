package campaigns

import (
	"maps"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/input"
)

// Kinds lists the templates that a new campaign can start from.
func Kinds() []model.CampaignKind {
	return []model.CampaignKind{model.DailyKind, model.ReadingKind, model.QuizKind}
}

var kindSettings = map[model.CampaignKind]Form{
	model.DailyKind: {"bonus_every": "7", "bonus_credits": "10", "make_ups": "3"},
	model.ReadingKind: {
		"bonus_every": "7", "bonus_credits": "10", "make_ups": "3", "reading_cap": "120", "goal": string(model.MinuteGoal),
		"look": string(model.BookMountain),
	},
	model.QuizKind: {"checking_in": string(model.ByTask), "look": string(model.KoiPond)},
}

// FormOfKind is NewForm with the settings that suit a kind. Every kind keeps a child's credits after a missed day.
func FormOfKind(kind string) (Form, error) {
	var check input.Checker
	form := NewForm()
	maps.Copy(form, kindSettings[input.OneOf(&check, "kind", kind, Kinds()...)])
	form["kind"] = kind
	form["missed_day"] = string(scoring.Keep)
	return form, check.Problems.Err()
}

// KindOf returns a campaign's kind. One that began with the bare defaults has the kind that its settings resemble.
func KindOf(c *model.Campaign) model.CampaignKind {
	switch {
	case c.Kind != "":
		return c.Kind
	case c.ReadingCap > 0:
		return model.ReadingKind
	case c.CheckingIn == model.ByTask:
		return model.QuizKind
	default:
		return model.DailyKind
	}
}

// restartAs replaces the settings that a kind decides.
func (f Form) restartAs(kind string) error {
	fresh, err := FormOfKind(kind)
	if err != nil {
		return err
	}
	f["kind"] = kind
	for _, section := range sections {
		if !section.byKind {
			continue
		}
		for _, setting := range section.settings {
			f[setting.Name] = fresh[setting.Name]
		}
	}
	return nil
}
