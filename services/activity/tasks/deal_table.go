package tasks

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strconv"

	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/storage/store"
)

// table is all that a deal is made from.
type table struct {
	campaign    *model.Campaign
	today, from civil.Day // from is the first day that hasn't begun
	seed        [sha256.Size]byte

	bank      []model.BankQuestion
	mark      [2]int64
	audiences []string // the divisions, and "" if anybody is in none
	own       map[civil.Day][]model.Task
	ownDays   lastDays
	hands     map[civil.Day][]model.Hand // without past days that were cut from the campaign unasked
}

func (s *Service) readTable(ctx context.Context, campaignID int64) (*table, error) {
	t := &table{seed: sha256.Sum256(s.Keys.Hash("bank deals", strconv.FormatInt(campaignID, 10)))}
	return t, s.DB.Read(ctx, func(q store.Queries) error {
		campaign, err := q.Campaign(ctx, campaignID)
		if err != nil {
			return fmt.Errorf("reading the campaign: %w", err)
		}
		t.campaign, t.today = &campaign, campaign.Today(s.Now())
		if t.bank, err = q.Bank(ctx, campaignID); err != nil {
			return fmt.Errorf("loading the bank: %w", err)
		}
		if t.mark, err = q.BankMark(ctx, campaignID); err != nil {
			return fmt.Errorf("counting the bank: %w", err)
		}
		if t.audiences, err = audiencesOf(ctx, q, &campaign); err != nil {
			return err
		}
		return t.readDays(ctx, q)
	})
}

func (t *table) readDays(ctx context.Context, q store.Queries) error {
	campaign := t.campaign
	begun, err := q.AnyAnswers(ctx, campaign.ID, t.today)
	if err != nil {
		return fmt.Errorf("looking for today's answers: %w", err)
	}
	t.from = t.today
	if begun {
		t.from++
	}
	tasks, err := q.Tasks(ctx, campaign.ID, campaign.First, campaign.Last)
	if err != nil {
		return fmt.Errorf("loading the tasks: %w", err)
	}
	t.own, t.ownDays, t.hands = map[civil.Day][]model.Task{}, lastDaysOf(tasks), map[civil.Day][]model.Hand{}
	for _, task := range tasks {
		t.own[task.Day] = append(t.own[task.Day], task)
	}
	hands, err := q.Hands(ctx, campaign.ID, 0, math.MaxInt32)
	if err != nil {
		return fmt.Errorf("loading the deal: %w", err)
	}
	for _, hand := range hands {
		counts := campaign.Includes(hand.Day)
		if !counts && hand.Day < t.from {
			if counts, err = q.AnyAnswers(ctx, campaign.ID, hand.Day); err != nil {
				return fmt.Errorf("looking for the answers of %s: %w", hand.Day, err)
			}
		}
		if counts {
			t.hands[hand.Day] = append(t.hands[hand.Day], hand)
		}
	}
	return nil
}

func audiencesOf(ctx context.Context, q store.Queries, campaign *model.Campaign) ([]string, error) {
	if len(campaign.Divisions) == 0 {
		return []string{""}, nil
	}
	bySchool, err := q.ClassesBySchool(ctx, model.Scope{CampaignID: campaign.ID})
	if err != nil {
		return nil, fmt.Errorf("listing the classes: %w", err)
	}
	inNone := func(class model.Class) bool { return class.Students > 0 && campaign.Divisions.Of(class.Grade) == 0 }
	for _, classes := range bySchool {
		if slices.ContainsFunc(classes, inNone) {
			return append(campaign.Divisions.Names(), ""), nil
		}
	}
	return campaign.Divisions.Names(), nil
}

// lastTerms returns the terms of the latest day that is dealt, or else the defaults.
func (t *table) lastTerms() model.DealTerms {
	terms, latest := defaultTerms, civil.Day(0)
	for day, hands := range t.hands {
		if day > latest {
			terms, latest = hands[0].DealTerms, day
		}
	}
	return terms
}

// daysOf lists the days that may be dealt, and on which a division has no questions of its own.
func (t *table) daysOf(division string) (days []civil.Day) {
	for day := max(t.from, t.campaign.First); day <= t.campaign.Last; day++ {
		if !t.campaign.Excuses(day) && len(taskOf(t.own[day], day, division).Questions) == 0 {
			days = append(days, day)
		}
	}
	return days
}

// daysInNeed lists the days on which anybody needs the bank.
func (t *table) daysInNeed() (days []civil.Day) {
	for _, division := range t.audiences {
		days = append(days, t.daysOf(division)...)
	}
	slices.Sort(days)
	return slices.Compact(days)
}

// card is a question that can be dealt.
type card struct {
	number   int64
	division string
	asked    bool // on a day that has begun, or by a day's own task
	pasted   bool // a day's own task has the same question
	shown    bool // children may have seen its answer
}

// owedTo lists the questions that have been asked only because another division ran short, and that a division has yet to get.
func (t *table) owedTo(division string, cards []card) (owed []int64) {
	had, due := map[int64]bool{}, map[int64]bool{}
	for day, hands := range t.hands {
		hand, _ := handOf(hands, division)
		for _, number := range hand.Numbers {
			had[number], due[number] = had[number] || day < t.from, due[number] || day >= t.from
		}
	}
	for _, c := range cards {
		if c.asked && !c.pasted && c.division == "" && due[c.number] && !had[c.number] {
			owed = append(owed, c.number)
		}
	}
	return owed
}

// twinsForEveryone maps the number of a division's question to that of the same question for everyone, if the bank has one.
func twinsForEveryone(bank []model.BankQuestion) map[int64]int64 {
	if !slices.ContainsFunc(bank, func(question model.BankQuestion) bool { return question.Division != "" }) {
		return nil
	}
	common, twins := map[uint64]int64{}, map[int64]int64{}
	for _, question := range bank {
		if question.Division == "" && !question.Struck {
			common[wordingKeys(question.Question)[0]] = question.Number
		}
	}
	for _, question := range bank {
		if question.Division == "" {
			continue
		}
		if twin, found := common[wordingKeys(question.Question)[0]]; found {
			twins[question.Number] = twin
		}
	}
	return twins
}

// cards lists the bank without its struck questions, and without those of former divisions. A division's question that the bank also has
// for everyone is left out too; if it was asked, so was its twin.
func (t *table) cards() (cards []card) {
	begun, last := map[int64]bool{}, map[int64]civil.Day{}
	for day, hands := range t.hands {
		for _, hand := range hands {
			for _, number := range hand.Numbers {
				begun[number], last[number] = begun[number] || day < t.from, max(last[number], day)
			}
		}
	}
	twins := twinsForEveryone(t.bank)
	for number, twin := range twins {
		if begun[number] {
			begun[twin], last[twin] = true, max(last[twin], last[number])
		}
	}
	for _, question := range t.bank {
		if question.Struck || !hasDivision(t.campaign, question.Division) || twins[question.Number] != 0 {
			continue
		}
		var ownDay civil.Day
		if len(t.ownDays) > 0 {
			ownDay = t.ownDays.of(question.Question)
		}
		asked := begun[question.Number] || ownDay != 0
		cards = append(cards, card{
			number: question.Number, division: question.Division, asked: asked, pasted: ownDay != 0,
			shown: asked && max(ownDay, last[question.Number]) < t.today,
		})
	}
	return cards
}
