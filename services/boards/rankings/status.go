package rankings

import (
	"context"
	"errors"
	"time"

	"daka/services/core/access"
	"daka/services/domain/model"
)

// Status describes one campaign's boards to staff.
type Status struct {
	Campaign  *model.Campaign
	Condition Condition // empty if the board store doesn't answer
	AsOf      time.Time
	Waiting   int64
	Lag       time.Duration // the age of the oldest change that the boards don't show
}

// Statuses describes every campaign's boards.
func (u *Updater) Statuses(ctx context.Context, actor access.Actor) ([]Status, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return nil, err
	}
	var statuses []Status
	var failures []error
	for _, campaign := range u.Catalog.All() {
		backlog, err := u.DB.Backlog(ctx, campaign.ID)
		failures = append(failures, err)
		status := Status{Campaign: campaign, Waiting: backlog.Count, Lag: backlog.Lag(u.Now())}
		if campaign.Final() {
			status.Condition, status.AsOf = retired, time.UnixMilli(campaign.FinalAt)
		} else if u.Rankings.Reachable() {
			if s, err := u.inspect(ctx, *campaign); err == nil {
				status.Condition, status.AsOf = s.condition, s.head.AsOf
			}
		}
		statuses = append(statuses, status)
	}
	return statuses, errors.Join(failures...)
}
