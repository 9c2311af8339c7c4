package tasks

import (
	"context"
	"fmt"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/storage/store"
)

// DealState is how the bank is dealt now.
type DealState struct {
	model.DealTerms     // the latest, or else the defaults
	Days            int // how many days from today on ask from the bank, from First to Last
	First, Last     civil.Day
	Stoppable       bool // some of those days haven't begun

	// The rest is filled in only once the bank has been dealt.
	Shortages []Shortage
	// Dealing again would give ThinDays more questions, and would use Undealt questions that no day asks.
	ThinDays, Undealt int
}

// DealState says how the bank is dealt, and whether the deal is out of date.
func (s *Service) DealState(ctx context.Context, actor access.Actor, campaign *model.Campaign) (DealState, error) {
	if err := actor.RequireCampaignRole(model.Editor, campaign.ID); err != nil {
		return DealState{}, err
	}
	t, err := s.readTable(ctx, campaign.ID)
	if err != nil {
		return DealState{}, err
	}
	state := DealState{DealTerms: t.lastTerms()}
	for day := t.campaign.Last; day >= max(t.today, t.campaign.First); day-- {
		if len(t.hands[day]) > 0 {
			state.Days, state.First, state.Last = state.Days+1, day, max(state.Last, day)
		}
	}
	state.Stoppable = state.Last >= t.from
	if len(t.hands) > 0 {
		again := t.deal(state.DealTerms)
		state.Shortages = again.Shortages
		state.ThinDays, state.Undealt = t.staleness(again)
	}
	return state, nil
}

// staleness compares what the days that haven't begun ask with what a new deal would give them.
func (t *table) staleness(again Deal) (thinDays, undealt int) {
	cards := map[int64]card{}
	for _, c := range t.cards() {
		cards[c.number] = c
	}
	proposed, offered := map[civil.Day][]model.Hand{}, map[int64]bool{}
	for _, hand := range again.hands {
		proposed[hand.Day] = append(proposed[hand.Day], hand)
	}
	thin, asked := map[civil.Day]bool{}, map[int64]bool{}
	for _, division := range t.audiences {
		usable := func(hands []model.Hand, seen map[int64]bool) (count int) {
			hand, _ := handOf(hands, division)
			for _, number := range hand.Numbers {
				if c, found := cards[number]; found && (c.division == "" || c.division == division) {
					count, seen[number] = count+1, true
				}
			}
			return count
		}
		for _, day := range t.daysOf(division) {
			if usable(t.hands[day], asked) < min(again.Draw, usable(proposed[day], offered)) {
				thin[day] = true
			}
		}
	}
	for number := range offered {
		if !asked[number] && !cards[number].asked {
			undealt++
		}
	}
	return len(thin), undealt
}

// BankSetAside counts the bank's questions of each division that the campaign no longer has.
func (s *Service) BankSetAside(ctx context.Context, actor access.Actor, campaign *model.Campaign) (map[string]int, error) {
	if err := actor.RequireCampaignRole(model.Editor, campaign.ID); err != nil {
		return nil, err
	}
	counts, err := s.DB.CountBankByDivision(ctx, campaign.ID)
	for name := range counts {
		if hasDivision(campaign, name) {
			delete(counts, name)
		}
	}
	return counts, err
}

// Asked is Open, but returns what the slot's children get if that comes from the bank.
func (s *Service) Asked(ctx context.Context, actor access.Actor, campaign *model.Campaign, slot Slot) (model.Task, error) {
	own, err := s.Open(ctx, actor, campaign, slot)
	if err != nil {
		return own, err
	}
	asked, err := s.taskFor(ctx, campaign, slot.Division, own.Day)
	if err != nil || !asked.Dealt {
		return own, err
	}
	asked.Division = slot.Division
	return asked, nil
}

// AskedCalendar is Calendar with the bank's questions in the slots that they are dealt to.
func (s *Service) AskedCalendar(ctx context.Context, actor access.Actor, campaign *model.Campaign) ([][]model.Task, error) {
	days, err := s.Calendar(ctx, actor, campaign)
	if err != nil {
		return nil, err
	}
	var hands []model.Hand
	var bank []model.BankQuestion
	err = s.DB.Read(ctx, func(q store.Queries) (err error) {
		if hands, err = q.Hands(ctx, campaign.ID, campaign.First, campaign.Last); err == nil && len(hands) > 0 {
			bank, err = q.Bank(ctx, campaign.ID)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("loading the deal: %w", err)
	}
	byNumber, byDay := make(map[int64]model.BankQuestion, len(bank)), map[civil.Day][]model.Hand{}
	for _, question := range bank {
		byNumber[question.Number] = question
	}
	for _, hand := range hands {
		byDay[hand.Day] = append(byDay[hand.Day], hand)
	}
	for day, hands := range byDay {
		fillSlots(days[day-campaign.First], hands, byNumber)
	}
	return days, nil
}

// fillSlots fills one day of a calendar from its hands.
func fillSlots(slots []model.Task, hands []model.Hand, bank map[int64]model.BankQuestion) {
	var own []model.Task
	for _, task := range slots {
		if !IsEmpty(task) {
			own = append(own, task)
		}
	}
	var share []model.BankQuestion
	for _, hand := range hands {
		for _, number := range hand.Numbers {
			if question, found := bank[number]; found {
				share = append(share, question)
			}
		}
	}
	filled := withShare(own, hands, share)
	for i, slot := range slots {
		slots[i], _ = ownTask(filled, slot.Day, slot.Division)
	}
}
