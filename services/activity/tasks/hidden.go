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

// last returns the last day on which a question is asked.
func (c Coming) last(question model.Question) civil.Day {
	keys := wordingKeys(question)
	return max(c.own[keys[0]], c.own[keys[1]], c.bank[keys[0]], c.bank[keys[1]])
}

// Hides reports whether a question's answer is still secret.
func (c Coming) Hides(question model.Question) bool { return c.last(question) >= c.today }

// hide takes the key and the explanation out of each answer whose question is still to come.
func (c Coming) hide(answers []Given) []Given {
	for i := range answers {
		if given := &answers[i]; c.Hides(given.Question) {
			given.Hidden, given.Right, given.Explanation = true, "", ""
		}
	}
	return answers
}

// comingCaches spare a child's page from reading all the days.
type comingCaches struct {
	start sync.Once
	all   *cache.Cache[int64, int64, Coming]               // by the campaign's revision
	own   *cache.Cache[int64, [sha256.Size]byte, lastDays] // by the tasks' revisions, since most edits leave the tasks alone
}

// Coming returns the questions whose answers must not be shown yet. Ask it before showing any answer to a child or to the public.
func (s *Service) Coming(ctx context.Context, campaignID int64) (Coming, error) {
	campaign, err := s.Catalog.ByID(ctx, campaignID)
	if err != nil {
		return Coming{}, err
	}
	if s.rehearsal != nil {
		coming, err := s.rehearsal.stored.Coming(ctx, campaignID)
		coming.today = campaign.Today(s.Now())
		return coming, err
	}
	s.coming.start.Do(func() {
		s.coming.all = cache.New[int64, int64](cachedWordings, func(c Coming) int { return 1 + len(c.own) + len(c.bank) })
		s.coming.own = cache.New[int64, [sha256.Size]byte](cachedWordings, func(l lastDays) int { return 1 + len(l) })
	})
	coming, err := s.coming.all.At(ctx, campaignID, campaign.Revision, func(ctx context.Context) (c Coming, err error) {
		if c.own, err = s.ownComing(ctx, campaignID, campaign.First, campaign.Last); err != nil {
			return c, err
		}
		c.bank, err = s.bankComing(ctx, campaignID, campaign.First, campaign.Last)
		return c, err
	})
	coming.today = campaign.Today(s.Now())
	return coming, err
}

func (s *Service) ownComing(ctx context.Context, campaignID int64, first, last civil.Day) (lastDays, error) {
	outlines, err := s.DB.TaskOutlines(ctx, campaignID, first, last)
	if err != nil {
		return nil, fmt.Errorf("listing the tasks: %w", err)
	}
	return s.coming.own.At(ctx, campaignID, sha256.Sum256(fmt.Append(nil, outlines)), func(ctx context.Context) (lastDays, error) {
		tasks, err := s.DB.Tasks(ctx, campaignID, first, last)
		if err != nil {
			return nil, fmt.Errorf("loading the tasks: %w", err)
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
		return nil, fmt.Errorf("loading the deal: %w", err)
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
