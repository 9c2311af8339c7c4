package checkins

import (
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// makeUpReach is how many days before today can be made up.
const makeUpReach = 7

// MakeUpOffer is what a student may make up.
type MakeUpOffer struct {
	Left int         // make-ups left of the campaign's allowance
	Days []civil.Day // the missed days within reach, the latest first
}

// MakeUpEffect returns a student's history as it would be if they made a day up.
func MakeUpEffect(campaign *model.Campaign, entries []model.Entry, day civil.Day, now time.Time) scoring.History {
	scored := model.ScoringEntries(entries)
	first, _ := slices.BinarySearchFunc(scored, day, func(entry scoring.Entry, day civil.Day) int { return int(entry.Day - day) })
	const unusedSeq = -1 // no void refers to this sequence number
	madeUp := scoring.Entry{Day: day, Seq: unusedSeq, Kind: scoring.Attempt, Score: campaign.CreditsOn(day)}
	return scoring.Evaluate(campaign.Rules, slices.Insert(scored, first, madeUp), campaign.LiveCutoff(now))
}

// OfferMakeUps computes the offer from a student's whole ledger. A make-up doesn't count against the allowance if it
// was voided, or if its day was granted since.
func OfferMakeUps(campaign *model.Campaign, entries []model.Entry, now time.Time) MakeUpOffer {
	if campaign.MakeUps == 0 || !running(campaign, now) {
		return MakeUpOffer{}
	}
	offer := MakeUpOffer{Left: campaign.MakeUps}
	scored := model.ScoringEntries(entries)
	for _, entry := range entries {
		grantsDay := func(other scoring.Entry) bool {
			return other.Granted && other.Day == entry.Day && !other.VoidedIn(scored)
		}
		if entry.Origin(entries) == model.FromMakeUp && !entry.VoidedIn(scored) && !slices.ContainsFunc(scored, grantsDay) {
			offer.Left = max(0, offer.Left-1)
		}
	}
	history := scoring.Evaluate(campaign.Rules, scored, campaign.LiveCutoff(now))
	today := campaign.Today(now)
	for day := today - 1; day >= today-makeUpReach; day-- {
		if result, _ := history.On(day); result.Status == scoring.Missed && !ledger.Faked(entries, day) {
			offer.Days = append(offer.Days, day)
		}
	}
	return offer
}

// MakeUpEntry returns the entry that makes a day up. Its MadeAt falls on that day: exports write MadeAt, and an import derives the day
// from it.
func MakeUpEntry(campaign *model.Campaign, student model.Student, day civil.Day) model.Entry {
	return ledger.OwnAttempt(student, day, campaign.CreditsOn(day), day.At(campaign.Opens, campaign.Zone), model.FromMakeUp)
}

func running(campaign *model.Campaign, now time.Time) bool {
	phase := campaign.PhaseAt(now)
	return phase != scoring.NotStarted && phase != scoring.Ended
}

// MakeUp checks a student in for a missed day, given as 2026-09-16. A repeat is harmless.
func (s *Service) MakeUp(ctx context.Context, campaign *model.Campaign, student model.Student, date string) error {
	if err := ledger.MayTakePart(student); err != nil {
		return err
	}
	now := s.Now()
	day, ok := civil.ParseDay(date)
	switch {
	case campaign.MakeUps == 0:
		return problem.New(problem.Forbidden, "make_up_off")
	case !running(campaign, now):
		return problem.New(problem.Conflict, "make_up_closed")
	case !ok:
		return problem.New(problem.Invalid, "make_up_day")
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		// Without the lock, make-ups of two different days could both take the last of the allowance.
		if _, err := tx.LockStudents(ctx, student.ID); err != nil {
			return fmt.Errorf("locking the student: %w", err)
		}
		entries, err := tx.Entries(ctx, student.ID)
		if err != nil {
			return fmt.Errorf("loading the ledger: %w", err)
		}
		offer := OfferMakeUps(campaign, entries, now)
		thatDay := slices.DeleteFunc(entries, func(entry model.Entry) bool { return entry.Day != day })
		switch {
		case scoring.HasCheckin(model.ScoringEntries(thatDay)):
			return nil
		case ledger.Faked(thatDay, day):
			return problem.New(problem.Conflict, "day_voided")
		case !slices.Contains(offer.Days, day):
			return problem.New(problem.Invalid, "make_up_day")
		case offer.Left == 0:
			return problem.New(problem.Conflict, "make_up_spent")
		}
		entry := MakeUpEntry(campaign, student, day)
		_, err = ledger.Append(ctx, tx, campaign.ID, now, ledger.Draft{Entry: entry})
		return err
	})
}
