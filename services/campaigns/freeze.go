package campaigns

import (
	"context"
	"slices"
	"time"

	"daka/services/input"
	"daka/services/problem"
	"daka/services/store"
)

var ruleFields = []string{
	"zone", "start", "end", "opens", "closes", "base_credits", "bonus_every", "bonus_credits",
	"missed_day", "excused", "make_ups", "min_enrolment",
}

// RefuseIfFrozen locks the campaign, and refuses a change that would move its frozen boards.
func RefuseIfFrozen(ctx context.Context, tx *store.Tx, campaignID int64, now time.Time) error {
	campaign, err := tx.LockCampaign(ctx, campaignID)
	if err == nil && campaign.FrozenBy(now) {
		return problem.New(problem.Conflict, "frozen")
	}
	return err
}

func refuseRuleChanges(check *input.Checker, before, after *store.Campaign) {
	for _, change := range changesBetween(before, after) {
		if slices.Contains(ruleFields, change.Field) {
			check.Fail(change.Field, "frozen")
		}
	}
}

func frozenAtText(c *store.Campaign) string {
	if c.Publishing != store.Frozen {
		return ""
	}
	return time.UnixMilli(c.FrozenAt).In(c.Zone).Format(input.InstantForm)
}

// frozenAt reads the instant of a freeze. Left empty it is now, unless the boards are frozen already.
func (f Form) frozenAt(check *input.Checker, before *store.Campaign, zone *time.Location, now time.Time) int64 {
	text := input.Narrow(f["frozen_at"])
	switch {
	case f["publishing"] != string(store.Frozen) || zone == nil:
		return 0
	case text == "" && before.FrozenBy(now):
		return before.FrozenAt
	case text == "":
		return now.UnixMilli()
	}
	instant := check.Instant("frozen_at", text, zone)
	if instant.Format(input.InstantForm) == frozenAtText(before) {
		return before.FrozenAt // with the milliseconds that the field doesn't show
	}
	return instant.UnixMilli()
}
