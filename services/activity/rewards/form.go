package rewards

import (
	"fmt"
	"strconv"
	"time"

	"daka/services/domain/model"
	"daka/services/platform/input"
)

const (
	maxTitle      = 60
	maxStock      = 10_000_000
	maxPerStudent = 100
	maxCost       = 100_000_000
	maxDays       = 366
)

// Form holds a reward's fields as staff typed them.
type Form map[string]string

// NewForm returns the defaults: one per student, open at once, with no condition.
func NewForm() Form { return Form{"per_student": "1", "min_days": "0", "min_run": "0"} }

// FormOf returns the form filled in with a reward's values.
func FormOf(reward model.Reward, zone *time.Location) Form {
	form := Form{
		"title": reward.Title, "stock": strconv.Itoa(reward.Stock), "per_student": strconv.Itoa(reward.PerStudent),
		"cost": strconv.FormatInt(reward.Cost, 10), "min_days": strconv.Itoa(reward.MinDays), "min_run": strconv.Itoa(reward.MinRun),
	}
	if reward.OpensAt != 0 {
		form["opens_at"] = time.UnixMilli(reward.OpensAt).In(zone).Format(input.InstantForm)
	}
	if reward.PictureTag != "" {
		form["picture"] = reward.PictureTag
	}
	return form
}

// applyTo returns the reward with the form's values, and adds any problems to check.
func (f Form) applyTo(check *input.Checker, reward model.Reward, zone *time.Location) model.Reward {
	reward.Title = check.Required("title", f["title"], maxTitle)
	problemsBefore := len(check.Problems)
	reward.Stock = check.Number("stock", f["stock"], 0, maxStock)
	if len(check.Problems) == problemsBefore && reward.Stock < reward.Claimed {
		check.Fail("stock", "reward_stock_below_claimed", "Count", reward.Claimed)
	}
	reward.PerStudent = check.Number("per_student", f["per_student"], 1, maxPerStudent)
	reward.Cost = int64(check.Number("cost", f["cost"], 0, maxCost))
	reward.MinDays = check.Number("min_days", f["min_days"], 0, maxDays)
	reward.MinRun = check.Number("min_run", f["min_run"], 0, maxDays)
	reward.OpensAt = 0
	if input.Tidy(f["opens_at"]) != "" {
		reward.OpensAt = check.Instant("opens_at", f["opens_at"], zone).UnixMilli()
	}
	return reward
}

// auditDetail lists a reward's terms, so that the audit log shows the state after each edit.
func auditDetail(reward model.Reward, zone *time.Location) string {
	detail := fmt.Sprintf("#%d %s:", reward.ID, reward.Title)
	form := FormOf(reward, zone)
	for _, field := range []string{"stock", "cost", "per_student", "min_days", "min_run", "opens_at"} {
		if form[field] != "" {
			detail += " " + field + "=" + form[field]
		}
	}
	return detail
}
