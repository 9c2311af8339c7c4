package tasks

import (
	"context"
	"crypto/sha256"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"daka/services/domain/model"
	"daka/services/platform/cache"
	"daka/services/platform/civil"
)

const cachedWordings = 1_000_000

var wordingSeed = maphash.MakeSeed()

// wordingKeys identify a question wherever it is pasted: by its prompt with its options in any order, and with its right ones alone.
func wordingKeys(question model.Question) [2]uint64 {
	key := func(options []string) uint64 {
		text := question.Prompt + "\x00" + question.Picture + "\x00" + strings.Join(slices.Sorted(slices.Values(options)), "\x00")
		return maphash.String(wordingSeed, strings.Join(strings.Fields(text), ""))
	}
	return [2]uint64{key(question.Options), key(Given{Question: question, Chosen: question.Right}.ChosenOptions())}
}

// lastDays holds the last day that asks each wording.
type lastDays map[uint64]civil.Day

func (l lastDays) add(question model.Question, day civil.Day) {
	if question.Struck {
		return
	}
	for _, key := range wordingKeys(question) {
		l[key] = max(l[key], day)
	}
}

func (l lastDays) of(question model.Question) civil.Day {
	keys := wordingKeys(question)
	return max(l[keys[0]], l[keys[1]])
}

// Coming knows the questions that are asked today or later, in any division. Their answers are secret.
type Coming struct {
	today     civil.Day
	own, bank lastDays
}

// Until returns the last day on which a question will be asked, or zero if its answer may be shown.
func (c Coming) Until(question model.Question) civil.Day {
	if last := max(c.own.of(question), c.bank.of(question)); last >= c.today {
		return last
	}
	return 0
}

// comingCaches spare a child's page from reading the days ahead.
type comingCaches struct {
	start sync.Once
	all   *cache.Cache[int64, [2]int64, Coming]            // by the campaign's revision, and today
	own   *cache.Cache[int64, [sha256.Size]byte, lastDays] // by the tasks' revisions, since most edits leave the tasks alone
}

// Coming returns the questions whose answers must not be shown yet. Ask it before showing any answer to a child or to the public.
func (s *Service) Coming(ctx context.Context, campaignID int64) (Coming, error) {
	if s.rehearsal != nil {
		coming, err := s.rehearsal.stored.Coming(ctx, campaignID)
		if err != nil {
			return Coming{}, err
		}
		return s.rehearsedComing(ctx, campaignID, coming)
	}
	s.coming.start.Do(func() {
		s.coming.all = cache.New[int64, [2]int64](cachedWordings, func(c Coming) int { return 1 + len(c.own) + len(c.bank) })
		s.coming.own = cache.New[int64, [sha256.Size]byte](cachedWordings, func(l lastDays) int { return 1 + len(l) })
	})
	campaign, err := s.Catalog.ByID(ctx, campaignID)
	if err != nil {
		return Coming{}, err
	}
	today := campaign.Today(s.Now())
	return s.coming.all.At(ctx, campaignID, [2]int64{campaign.Revision, int64(today)}, func(ctx context.Context) (c Coming, err error) {
		c.today = today
		first := max(today, campaign.First)
		if c.own, err = s.ownComing(ctx, campaignID, first, campaign.Last); err != nil {
			return c, err
		}
		c.bank, err = s.bankComing(ctx, campaignID, first, campaign.Last)
		return c, err
	})
}

// rehearsedComing moves an editor's rehearsal to its own day. Other staff stay at the real day, which they can't see beyond.
func (s *Service) rehearsedComing(ctx context.Context, campaignID int64, coming Coming) (Coming, error) {
	campaign, err := s.Catalog.ByID(ctx, campaignID)
	if err != nil {
		return Coming{}, err
	}
	if s.rehearsal.HiddenFrom > campaign.Last {
		coming.today = campaign.Today(s.Now())
	}
	return coming, nil
}

func (s *Service) ownComing(ctx context.Context, campaignID int64, first, last civil.Day) (lastDays, error) {
	outlines, err := s.DB.TaskOutlines(ctx, campaignID, first, last)
	if err != nil {
		return nil, fmt.Errorf("listing the tasks to come: %w", err)
	}
	return s.coming.own.At(ctx, campaignID, sha256.Sum256(fmt.Append(nil, outlines)), func(ctx context.Context) (lastDays, error) {
		tasks, err := s.DB.Tasks(ctx, campaignID, first, last)
		if err != nil {
			return nil, fmt.Errorf("loading the tasks to come: %w", err)
		}
		return lastDaysOf(tasks), nil
	})
}

func lastDaysOf(tasks []model.Task) lastDays {
	days := lastDays{}
	for _, task := range tasks {
		for _, question := range task.Questions {
			days.add(question, task.Day)
		}
	}
	return days
}

func (s *Service) bankComing(ctx context.Context, campaignID int64, first, last civil.Day) (lastDays, error) {
	hands, err := s.DB.Hands(ctx, campaignID, first, last)
	if err != nil {
		return nil, fmt.Errorf("loading the shares to come: %w", err)
	}
	days := lastDays{}
	if len(hands) == 0 {
		return days, nil
	}
	bank, err := s.DB.BankWithReplaced(ctx, campaignID)
	if err != nil {
		return nil, fmt.Errorf("loading the bank: %w", err)
	}
	lastDealt := map[int64]civil.Day{}
	for _, hand := range hands {
		for _, number := range hand.Numbers {
			lastDealt[number] = hand.Day
		}
	}
	for _, question := range bank {
		if day, dealt := lastDealt[question.Number]; dealt {
			days.add(question.Question, day)
		}
	}
	return days, nil
}
