package campaigns

import (
	"maps"
	"regexp"
	"slices"
	"time"

	"daka/services/domain/model"
	"daka/services/platform/input"
	"daka/services/platform/problem"
)

// DefaultAccent is vermilion.
const DefaultAccent = "c2301f"

// MaxBoardRows is the most rows that a board can be set to show.
const MaxBoardRows = 1000

var slugPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,39}$`)

// Form is a campaign's settings as typed, by field name. Empty fields are errors, not defaults.
type Form map[string]string

// NewForm returns the default settings, without slug, title or dates.
func NewForm() Form {
	form := Form{}
	for _, setting := range settings() {
		if setting.preset != "" {
			form[setting.Name] = setting.preset
		}
	}
	return form
}

// FormOf returns a campaign's settings.
func FormOf(c *model.Campaign) Form {
	form := Form{"slug": c.Slug}
	for _, setting := range settings() {
		form[setting.Name] = setting.show(c)
	}
	return form
}

// reading is a form on its way into a campaign.
type reading struct {
	input.Checker
	form          Form
	before, after *model.Campaign
	now           time.Time
}

func (r *reading) failed(fields ...string) bool {
	return slices.ContainsFunc(r.Problems, func(p *problem.Problem) bool { return slices.Contains(fields, p.Field) })
}

// over returns a campaign with the form's settings.
func (f Form) over(before model.Campaign, now time.Time) (model.Campaign, error) {
	after := before
	r := &reading{form: f.completed(&before), before: &before, after: &after, now: now}
	if before.ID == 0 {
		r.readOnce()
	}
	for _, setting := range settings() {
		setting.read(r)
	}
	if r.checkTogether(); before.ID == 0 || len(r.Problems) > 0 {
		return after, r.Problems.Err()
	}
	switch follow(&before, &after, now); {
	case !Editable(&before):
		r.refuseRuleChanges("results_final")
	case before.FrozenBy(now) && after.FrozenBy(now):
		r.refuseRuleChanges("frozen")
	case after.StageAt(now) == model.StageProvisional && after.Publishing != model.PublishLive:
		r.Fail("publishing", "results_live")
	}
	return after, r.Problems.Err()
}

// readOnce reads what a campaign keeps for good. Its slug is on slips, and in other sites' pages.
func (r *reading) readOnce() {
	if r.after.Slug = input.Narrow(r.form["slug"]); !slugPattern.MatchString(r.after.Slug) {
		r.Fail("slug", "bad_slug")
	}
	if kind := r.form["kind"]; kind != "" {
		r.after.Kind = input.OneOf(&r.Checker, "kind", kind, Kinds()...)
	}
}

func (r *reading) checkTogether() {
	if !r.failed("bonus_every", "bonus_credits") && r.after.BonusCredits > 0 && r.after.BonusEvery == 0 {
		r.Fail("bonus_every", "bonus_needs_days")
	}
	if r.after.Goal.Measure == model.MinuteGoal && r.after.ReadingCap == 0 {
		r.Fail("goal", "goal_needs_reading")
	}
}

// refuseRuleChanges gives each changed rule the message of key.
func (r *reading) refuseRuleChanges(key string) {
	for _, setting := range settings() {
		if setting.standing == rule && setting.show(r.before) != setting.show(r.after) {
			r.Fail(setting.Name, key)
		}
	}
}

// completed gives the settings that the form leaves out their stored values, or in a new campaign their presets.
func (f Form) completed(before *model.Campaign) Form {
	whole := NewForm()
	if before.ID != 0 {
		whole = FormOf(before)
	}
	maps.Copy(whole, f)
	return whole
}

// follow gives new settings what they must remember of the old ones.
func follow(before, after *model.Campaign, now time.Time) {
	_, shown := before.PublishedCutoff(now)
	after.BeforeFreeze, after.ShownUntil = before.EffectivePublishing(), shown.UnixMilli()
	if after.Publishing == model.PublishFrozen {
		after.ShownUntil = min(after.ShownUntil, after.FrozenAt)
	}
	if today := before.Today(now); after.BaseCredits != before.BaseCredits && today > before.First {
		after.EarlierCredits = before.EarlierCredits.Ended(before.BaseCredits, today)
	}
	if after.Last != before.Last { // any provisional results were those of another campaign
		after.AppealUntil = 0
	}
}
