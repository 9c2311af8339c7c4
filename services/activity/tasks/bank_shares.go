package tasks

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"daka/services/core/precompute"
	"daka/services/domain/model"
	"daka/services/platform/civil"
)

const (
	choicesSubject = "bank_choices"
	// choicesLifetime is how long a server keeps the counts, unless staff change something.
	choicesLifetime = time.Minute
)

// choiceCounts counts, for each question's number, how often each set of letters was chosen. It doesn't say which is right, so it outlives
// a correction of the key. It says nothing of any one student, so it outlives the purge too.
type choiceCounts map[int64]map[string]int

// bankChoices is stored as JSON. The days before On are counted once on that day, and the rest whenever the counts are renewed.
type bankChoices struct {
	On     civil.Day    `json:"on"`
	Ended  choiceCounts `json:"ended"`
	Recent choiceCounts `json:"recent"`
}

type agedChoices struct {
	bankChoices
	age precompute.Age
}

func (c bankChoices) shareOf(question model.BankQuestion) Share {
	share := Share{Question: question.Question}
	for _, counts := range []choiceCounts{c.Ended, c.Recent} {
		for chosen, times := range counts[question.Number] {
			share.add(chosen, times)
		}
	}
	return share
}

// add counts a student's answers of one day.
func (c choiceCounts) add(day []model.Entry) {
	for _, attempt := range validSheets(day) {
		for _, answer := range attempt.Sheet().Answers {
			number := model.BankNumber(answer.Question)
			if number == 0 || answer.Chosen == "" {
				continue
			}
			if c[number] == nil {
				c[number] = map[string]int{}
			}
			c[number][answer.Chosen]++
		}
	}
}

func (s *Service) choices() precompute.Subject[bankChoices] {
	return precompute.Subject[bankChoices]{Service: s.Precompute, Name: choicesSubject, Find: s.countChoices}
}

func (s *Service) countChoices(ctx context.Context, campaign *model.Campaign, _ precompute.Walk) (bankChoices, error) {
	earlier, err := s.storedChoices(ctx, campaign.ID)
	if err != nil {
		return bankChoices{}, err
	}
	choices := bankChoices{On: campaign.Today(s.Now()), Ended: choiceCounts{}, Recent: choiceCounts{}}
	reuses := earlier.On == choices.On && !campaign.Purged()
	if reuses {
		choices.Ended = earlier.Ended
	}
	days, err := s.DB.DealtDays(ctx, campaign.ID)
	if err != nil {
		return bankChoices{}, fmt.Errorf("listing the days that ask from the bank: %w", err)
	}
	for _, day := range days {
		switch {
		case day == choices.On:
			err = eachLedger(ctx, s.DB.Queries, campaign.ID, day, choices.Recent.add)
		case day < choices.On && !reuses:
			err = eachLedger(ctx, s.DB.Queries, campaign.ID, day, choices.Ended.add)
		}
		if err != nil {
			return bankChoices{}, fmt.Errorf("counting the answers of %s: %w", day, err)
		}
	}
	return choices, nil
}

func (s *Service) storedChoices(ctx context.Context, campaignID int64) (choices bankChoices, err error) {
	stored, err := s.DB.Precomputed(ctx, campaignID, choicesSubject)
	if err != nil {
		return choices, fmt.Errorf("loading the counts of answers: %w", err)
	}
	if stored.MadeAt == 0 {
		return choices, nil
	}
	if err := json.Unmarshal([]byte(stored.Content), &choices); err != nil {
		return choices, fmt.Errorf("decoding the counts of answers: %w", err)
	}
	return choices, nil
}

// latestChoices returns the counts that are available without a long wait.
func (s *Service) latestChoices(ctx context.Context, campaign *model.Campaign) (agedChoices, error) {
	days, err := s.DB.DealtDays(ctx, campaign.ID)
	if err != nil {
		return agedChoices{}, fmt.Errorf("listing the days that ask from the bank: %w", err)
	}
	if len(days) == 0 || days[0] > campaign.Today(s.Now()) {
		return agedChoices{}, nil
	}
	latest := func(ctx context.Context) (c agedChoices, err error) {
		c.bankChoices, c.age, err = s.choices().Latest(ctx, campaign)
		return c, err
	}
	version := [2]int64{campaign.Revision, s.Now().Truncate(choicesLifetime).Unix()}
	held, err := s.bankCaches().choices.At(ctx, campaign.ID, version, latest)
	if err == nil && held.age.Coming { // the job may have stored newer counts since
		return latest(ctx)
	}
	return held, err
}

// PrepareShares is the job that counts the answers to a large campaign's bank, once staff have asked for them.
func (s *Service) PrepareShares(ctx context.Context) error { return s.choices().PrepareWanted(ctx) }

// KeepShares stores the counts of answers to a campaign's bank, before its students are purged.
func (s *Service) KeepShares(ctx context.Context, campaignID int64) error {
	return s.choices().Keep(ctx, campaignID)
}
