package campaigns

import (
	"cmp"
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

// RefuseIfFrozen is Amend for a change that would move frozen boards too.
func RefuseIfFrozen(ctx context.Context, tx *store.Tx, campaignID int64, now time.Time) error {
	campaign, err := Amend(ctx, tx, campaignID)
	if err == nil && campaign.FrozenBy(now) {
		return problem.New(problem.Conflict, "frozen")
	}
	return err
}

// Amend comes before any change by staff that could move a result. It locks the campaign, refuses
// if its results are final, and raises its revision, which stops results from being confirmed unseen.
func Amend(ctx context.Context, tx *store.Tx, campaignID int64) (store.Campaign, error) {
	campaign, err := tx.LockCampaign(ctx, campaignID)
	if err = cmp.Or(err, RefuseIfFinal(&campaign)); err != nil {
		return campaign, err
	}
	return campaign, tx.ExpirePages(ctx, campaignID)
}

// RefuseIfFinal refuses a change to a campaign whose results are confirmed.
func RefuseIfFinal(campaign *store.Campaign) error {
	if campaign.Final() {
		return problem.New(problem.Conflict, "results_final")
	}
	return nil
}

// refuseRuleChanges gives each changed rule the message of key.
func refuseRuleChanges(check *input.Checker, before, after *store.Campaign, key string) {
	for _, change := range changesBetween(before, after) {
		if slices.Contains(ruleFields, change.Field) {
			check.Fail(change.Field, key)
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
