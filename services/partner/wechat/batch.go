package wechat

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"daka/services/domain/model"
	"daka/services/partner/readers"
	"daka/services/platform/civil"
	"daka/services/platform/paths"
	"daka/services/storage/store"
)

const (
	batchSize   = 100
	cursorBytes = 4
	leaseLife   = time.Minute
	// sendingLimit ends a batch's calls while its lease still holds.
	sendingLimit = 40 * time.Second
	// retryWindow ends safely within the ten minutes for which WeChat drops a repeated message.
	retryWindow = 8 * time.Minute

	shortPause = time.Minute
	longPause  = 10 * time.Minute
)

// batch is some of a campaign's reminders, sent under one lease. Its readers are marked as in doubt before anything is sent, and
// settled afterwards. After a kill in between, the next batch sends theirs again if WeChat would drop a repeat, and otherwise never.
type batch struct {
	campaign *model.Campaign
	now      time.Time
	lease    int64
	sending  model.ReminderSending
	round    model.ReminderRound
	letters  []letter
}

// letter is one reader's reminder.
type letter struct {
	link   model.ReaderLink // as it was before the batch
	tried  bool
	failed *failure
}

// sendBatch sends a campaign's next reminders, and reports whether more may be sent now.
func (r *run) sendBatch(ctx context.Context, campaign *model.Campaign) (goOn bool, err error) {
	b := &batch{campaign: campaign, now: r.Now()}
	b.lease = b.now.Add(leaseLife).UnixMilli()
	err = r.DB.Write(ctx, func(tx *store.Tx) (err error) {
		b.sending, err = tx.LeaseReminders(ctx, r.client.account.Partner.ID, b.now.UnixMilli(), b.lease)
		return err
	})
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("leasing the reminders: %w", err)
	}
	if err := r.pick(ctx, b); err != nil {
		return false, err
	}
	stop, err := r.deliver(ctx, b)
	if err != nil {
		return false, err
	}
	// A token that another system ended is asked for again at once, but only once.
	renew := stop != nil && stop.Key == "wechat_token" && !r.renewed
	r.renewed = renew
	if renew {
		r.client.token = ""
	}
	states := b.tally(stop)
	if stop != nil && !renew && ctx.Err() == nil {
		b.round.Stop, b.sending.PausedUntil = *stop, resumeAfter(stop, r.Now()).UnixMilli()
	}
	b.sending.LeasedUntil, b.round.At = 0, r.Now().UnixMilli()
	settling, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout) // a server that is stopping still records what it sent
	defer cancel()
	held, err := r.store(settling, b, states)
	return held && ctx.Err() == nil && (stop == nil || renew), err
}

// pick reads the round, and its next readers.
func (r *run) pick(ctx context.Context, b *batch) error {
	rounds, err := r.DB.ReminderRounds(ctx)
	if err != nil {
		return fmt.Errorf("reading the rounds of reminders: %w", err)
	}
	today := b.campaign.Today(b.now)
	if b.round = rounds[b.campaign.ID]; b.round.Day != today {
		b.round = newRound(today)
	}
	b.round.Stop = failure{}
	if quotaDay := civil.DayOf(b.now, beijing); b.sending.QuotaDay != quotaDay {
		b.sending.QuotaDay, b.sending.QuotaUsed = quotaDay, 0
	}
	for !b.round.Finished && len(b.letters) == 0 {
		links, err := r.DB.LinksNotReminded(
			ctx, b.campaign.ID, today, r.client.account.Partner.ID, b.round.Cursor, batchSize, b.now.Add(-retryWindow).UnixMilli())
		if err != nil {
			return fmt.Errorf("listing the links to remind: %w", err)
		}
		if len(links) == 0 {
			b.round.Finished, b.round.Wrapped, b.round.Cursor = b.round.Wrapped, true, []byte{}
		}
		for _, link := range slices.CompactFunc(links, func(x, y model.ReaderLink) bool { return bytes.Equal(x.ReaderHash, y.ReaderHash) }) {
			b.letters = append(b.letters, letter{link: link})
		}
	}
	return nil
}

// deliver marks the batch's readers as in doubt, and sends their reminders. It returns what stopped it, if anything did.
func (r *run) deliver(ctx context.Context, b *batch) (*failure, error) {
	if len(b.letters) == 0 {
		return nil, nil
	}
	left := r.client.account.DailyLimit - b.sending.QuotaUsed
	if b.letters = b.letters[:max(0, min(left, len(b.letters)))]; left <= 0 {
		return &failure{Key: "wechat_limit"}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, sendingLimit)
	defer cancel()
	lines, stop := r.client.prepare(ctx, b.campaign.Title, b.now.In(b.campaign.Zone))
	if stop != nil {
		b.letters = nil
		return stop, nil
	}
	states := make([]model.ReminderState, len(b.letters))
	for i, l := range b.letters {
		states[i] = b.inDoubt(l)
	}
	b.sending.QuotaUsed += len(b.letters)
	if held, err := r.store(ctx, b, states); err != nil || !held {
		return nil, err
	}
	return r.sendAll(ctx, b, lines), nil
}

func (r *run) sendAll(ctx context.Context, b *batch, lines []Line) *failure {
	id, path := "daka-"+b.round.Day.String(), paths.Campaign(b.campaign.Slug).Me()
	var stop atomic.Pointer[failure]
	var group errgroup.Group
	group.SetLimit(senders)
	for i := range b.letters {
		group.Go(func() error {
			if stop.Load() != nil || r.pace.Wait(ctx) != nil {
				stop.CompareAndSwap(nil, &failure{Key: "wechat_timeout"})
				return nil
			}
			l := &b.letters[i]
			l.tried, l.failed = true, &failure{Key: "wechat_bad_openid", Code: 40003}
			if openID, err := readers.Decrypt(r.Keys, l.link); err == nil {
				l.failed = r.client.send(ctx, openID, id, path, lines)
			}
			if l.failed != nil && !concernsOne(l.failed) {
				stop.CompareAndSwap(nil, l.failed)
			}
			return nil
		})
	}
	_ = group.Wait() // none returns an error
	// An unknown code that a whole batch gets is hardly the recipients' own.
	known := func(l letter) bool { return l.failed == nil || l.failed.Key != "wechat_refused" }
	if len(b.letters) >= senders && !slices.ContainsFunc(b.letters, known) {
		return b.letters[0].failed
	}
	return stop.Load()
}

// inDoubt returns the state of a reader whose reminder may or may not reach WeChat. A retry keeps the time of the first try.
func (b *batch) inDoubt(l letter) model.ReminderState {
	state := l.link.ReminderState
	if state.RemindedOn < b.round.Day {
		state.RemindedOn, state.RemindingSince = b.round.Day, b.now.UnixMilli()
	}
	return state
}

// tally counts the batch's outcomes, and returns each reader's new state.
func (b *batch) tally(stop *failure) []model.ReminderState {
	states := make([]model.ReminderState, len(b.letters))
	for i, l := range b.letters {
		states[i] = model.ReminderState{RemindedOn: b.round.Day}
		switch {
		case l.tried && l.failed == nil:
			b.round.Sent++
		case l.tried && mayHaveArrived(l.failed):
			states[i] = b.inDoubt(l)
		case !l.tried || !concernsOne(l.failed):
			states[i] = l.link.ReminderState
			b.sending.QuotaUsed--
		case l.failed.Key == "wechat_not_following":
			states[i].Unreached = model.NotFollowing
			b.round.NotFollowing++
		case l.failed.Key == "wechat_declined":
			states[i].Unreached = model.Declined
			b.round.NotFollowing++
		default:
			b.round.Failed++
			b.round.Failure = *l.failed
		}
	}
	if stop == nil && len(b.letters) > 0 {
		b.round.Cursor = b.letters[len(b.letters)-1].link.ReaderHash[:cursorBytes]
	}
	return states
}

// store writes the batch with its readers' states, and reports whether its lease still held. If it didn't, nothing is written.
func (r *run) store(ctx context.Context, b *batch, states []model.ReminderState) (held bool, err error) {
	partnerID := r.client.account.Partner.ID
	err = r.DB.Write(ctx, func(tx *store.Tx) (err error) {
		if held, err = tx.SaveReminderSending(ctx, partnerID, b.lease, b.sending); err != nil || !held {
			return err
		}
		for i, state := range states {
			if err := tx.SetReminderState(ctx, b.letters[i].link.ReaderHash, state); err != nil {
				return err
			}
		}
		return tx.SaveReminderRound(ctx, b.campaign.ID, partnerID, b.round)
	})
	if err != nil {
		return false, fmt.Errorf("recording reminders: %w", err)
	}
	return held, nil
}

// concernsOne reports whether a reminder failed for a reason of its recipient's own.
func concernsOne(f *failure) bool {
	own := []string{"wechat_not_following", "wechat_declined", "wechat_too_often", "wechat_bad_openid", "wechat_refused"}
	return slices.Contains(own, f.Key)
}

// mayHaveArrived reports whether WeChat may have taken a reminder, although the call failed.
func mayHaveArrived(f *failure) bool { return f.Code == 0 || f.Code == -1 }

// resumeAfter returns when to try again after a stop. Saving the account's settings ends the pause sooner.
func resumeAfter(stop *failure, now time.Time) time.Time {
	switch stop.Key {
	case "wechat_quota":
		return (civil.DayOf(now, beijing) + 1).Start(beijing)
	case "wechat_away", "wechat_timeout", "wechat_no_dns", "wechat_busy":
		return now.Add(shortPause)
	default:
		return now.Add(longPause)
	}
}
