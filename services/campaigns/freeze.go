package campaigns

import (
	"slices"
	"strings"
	"time"

	"daka/services/input"
	"daka/services/store"
)

var ruleFields = []string{
	"zone", "start", "end", "opens", "closes", "base_credits", "bonus_every", "bonus_credits",
	"missed_day", "excused", "make_ups", "min_enrolment", "divisions",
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
	case zone == nil:
		return 0
	case f["publishing"] != string(store.Frozen):
		// The form shows a freeze's time, which staff needn't clear to end it.
		if text != "" && !strings.HasPrefix(frozenAtText(before), text) {
			check.Fail("frozen_at", "frozen_at_unused")
		}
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
