package wechat

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/time/rate"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/storage/store"
)

const (
	// quietFrom is the time of day from which nobody is reminded, however late the reminders are.
	quietFrom = civil.TimeOfDay(22 * 60)
	// perSecond reaches 200,000 families in 34 minutes. WeChat names no rate, but asks not to be sent many at once.
	perSecond = 100
	// batchesPerRun keeps a run well within the job's time limit. The next run goes on.
	batchesPerRun = 50
)

// beijing is the zone in which WeChat's daily quotas start again.
var beijing = time.FixedZone("Beijing", 8*60*60)

// run is one run of the job.
type run struct {
	*Service
	client  *client
	pace    *rate.Limiter
	renewed bool // the last batch was refused its token, so this one has a new one
}

// Remind sends the reminders that are due, a batch of each campaign in turn, so that no campaign takes the whole quota.
// What WeChat refuses is recorded for Status, and is no error.
func (s *Service) Remind(ctx context.Context) error {
	account := s.Account()
	if !account.Reminds() {
		return nil
	}
	client, err := s.newClient(account)
	if err != nil {
		return err
	}
	r := &run{Service: s, client: client, pace: rate.NewLimiter(perSecond, batchSize)}
	for turn := range batchesPerRun {
		due, err := s.dueCampaigns(ctx, account)
		if err != nil || len(due) == 0 || !sameSettings(account, s.Account()) {
			return err
		}
		if goOn, err := r.sendBatch(ctx, due[turn%len(due)]); err != nil || !goOn {
			return err
		}
	}
	return nil
}

func sameSettings(a, b model.WeChatAccount) bool {
	return string(a.Credentials) == string(b.Credentials) // each save encrypts them afresh
}

// dueCampaigns lists the campaigns that have reminders to send now. It writes nothing, and outside the reminders' hours reads nothing.
func (s *Service) dueCampaigns(ctx context.Context, account model.WeChatAccount) (due []*model.Campaign, err error) {
	now := s.Now()
	var open []*model.Campaign
	for _, campaign := range s.Catalog.All() {
		today := campaign.Today(now)
		if takesCheckins(campaign, now) && !campaign.Excuses(today) &&
			!now.Before(startOn(today, campaign, account)) && now.Before(today.At(quietFrom, campaign.Zone)) {
			open = append(open, campaign)
		}
	}
	if len(open) == 0 {
		return nil, nil
	}
	sending, err := s.DB.ReminderSending(ctx, account.Partner.ID)
	if errors.Is(err, store.ErrNotFound) || err == nil && now.UnixMilli() < max(sending.PausedUntil, sending.LeasedUntil) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading the state of reminders: %w", err)
	}
	rounds, err := s.DB.ReminderRounds(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading the rounds of reminders: %w", err)
	}
	for _, campaign := range open {
		today, round := campaign.Today(now), rounds[campaign.ID]
		forgotten := sending.RestoredAt >= startOn(today, campaign, account).UnixMilli()
		if !forgotten && (round.Day != today || !round.Finished) {
			due = append(due, campaign)
		}
	}
	return due, nil
}

func takesCheckins(campaign *model.Campaign, now time.Time) bool {
	return !campaign.Draft && !campaign.Final() && campaign.PhaseAt(now) == scoring.Open
}

func startOn(day civil.Day, campaign *model.Campaign, account model.WeChatAccount) time.Time {
	return day.At(civil.TimeOfDay(account.RemindHour*60), campaign.Zone)
}

// newRound starts at another place among the hashes each day, so that a quota that runs out doesn't always leave out the same families.
func newRound(day civil.Day) model.ReminderRound {
	const stride = 157 // near the golden section of 256, which spreads successive days evenly
	return model.ReminderRound{Day: day, Cursor: []byte{byte(day * stride)}}
}
