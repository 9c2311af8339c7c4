package campaigns

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"time"

	"daka/services/domain/model"
	"daka/services/platform/editconflict"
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

// AsDraft returns a new campaign's form, which now asks for a draft if draft is set.
func (f Form) AsDraft(draft bool) Form {
	if draft {
		f["draft"] = "on"
	}
	return f
}

// FormOf returns a campaign's settings.
func FormOf(c *model.Campaign) Form {
	form := Form{"slug": c.Slug}
	for _, setting := range settings() {
		form[setting.Name] = setting.show(c)
	}
	return form
}

// formReader holds the state of parsing a form into a campaign. Each setting's read function fills in its field of after.
type formReader struct {
	input.Checker
	form          Form
	before, after *model.Campaign
	now           time.Time
}

func (r *formReader) failed(fields ...string) bool {
	return slices.ContainsFunc(r.Problems, func(p *problem.Problem) bool { return slices.Contains(fields, p.Field) })
}

// applyTo returns a copy of before with the form's settings, or the form's problems. A before without an ID is a new
// campaign.
func (f Form) applyTo(before model.Campaign, now time.Time) (model.Campaign, error) {
	after := before
	r := &formReader{form: f.withDefaults(&before), before: &before, after: &after, now: now}
	if before.ID == 0 {
		r.readPermanent()
	}
	for _, setting := range settings() {
		setting.read(r)
	}
	r.checkTogether()
	if before.ID == 0 || len(r.Problems) > 0 {
		return after, r.Problems.Err()
	}
	carryOver(&before, &after, now)
	switch {
	case !Editable(&before):
		r.refuseRuleChanges(whyFinal(&before))
	case before.FrozenBy(now) && after.FrozenBy(now):
		r.refuseRuleChanges("frozen")
	case after.StageAt(now) == model.StageProvisional && after.Publishing != model.PublishLive:
		r.Fail("publishing", "results_live")
	}
	return after, r.Problems.Err()
}

// readPermanent reads the fields that no later form changes. The slug is printed on slips and embedded in other sites.
func (r *formReader) readPermanent() {
	r.after.Slug = input.Narrow(r.form["slug"])
	if !slugPattern.MatchString(r.after.Slug) {
		r.Fail("slug", "bad_slug")
	}
	r.after.Draft = r.form["draft"] != ""
	if kind := r.form["kind"]; kind != "" {
		r.after.Kind = input.OneOf(&r.Checker, "kind", kind, Kinds()...)
	}
}

// checkTogether checks the rules that span several settings.
func (r *formReader) checkTogether() {
	if !r.failed("bonus_every", "bonus_credits") && r.after.BonusCredits > 0 && r.after.BonusEvery == 0 {
		r.Fail("bonus_every", "bonus_needs_days")
	}
	if r.after.Goal.Measure == model.MinuteGoal && r.after.ReadingCap == 0 {
		r.Fail("goal", "goal_needs_reading")
	}
}

// refuseRuleChanges adds the problem key to each rule that the form changes.
func (r *formReader) refuseRuleChanges(key string) {
	for _, setting := range settings() {
		if setting.Rule && setting.show(r.before) != setting.show(r.after) {
			r.Fail(setting.Name, key)
		}
	}
}

// withDefaults fills in the settings that the form leaves out, with their stored values or, for a new campaign, their
// presets.
func (f Form) withDefaults(before *model.Campaign) Form {
	whole := NewForm()
	if before.ID != 0 {
		whole = FormOf(before)
	}
	maps.Copy(whole, f)
	return whole
}

// checkConflict refuses a form that would undo a newer change. A setting that the form leaves out stays as it is, so it can't be undone.
func (f Form) checkConflict(ctx context.Context, before *model.Campaign) error {
	stored := FormOf(before)
	maps.DeleteFunc(stored, func(name, _ string) bool {
		_, sent := f[name]
		return !sent
	})
	return editconflict.Check(editconflict.WithForm(ctx, f), stored)
}

// carryOver records in the new settings what they must remember of the old ones.
func carryOver(before, after *model.Campaign, now time.Time) {
	_, shown := before.PublishedCutoff(now)
	after.BeforeFreeze = before.EffectivePublishing()
	after.ShownUntil = shown.UnixMilli()
	if after.Publishing == model.PublishFrozen {
		after.ShownUntil = min(after.ShownUntil, after.FrozenAt)
	}
	if today := before.Today(now); after.BaseCredits != before.BaseCredits && today > before.First && !before.Draft {
		after.EarlierCredits = before.EarlierCredits.Ended(before.BaseCredits, today)
	}
	if before.Today(now) >= before.First && !before.Draft {
		after.Peak = model.Peak{Days: max(before.Peak.Days, before.DaysInAll()), ReadingCap: max(before.Peak.ReadingCap, before.ReadingCap)}
	}
	if after.Last != before.Last { // a new end date withdraws any provisional results
		after.AppealUntil = 0
	}
	if after.StageAt(now) == model.StageRunning { // families must be able to find it
		after.Archived = false
	}
}
