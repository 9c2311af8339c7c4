package tasks

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/platform/input"
	"daka/services/platform/problem"
)

// DealForm holds the terms of a deal as typed. Empty credits and attempts stay as they were last dealt, or else get the defaults.
type DealForm struct {
	Draw     string `form:"deal_draw"`
	Credits  string `form:"task_credits"`
	Attempts string `form:"task_attempts"`
}

func (f DealForm) parse(last model.DealTerms) (model.DealTerms, error) {
	var check input.Checker
	terms := model.DealTerms{
		Draw:     check.Number("deal_draw", f.Draw, 1, maxDraw),
		Credits:  int64(check.Number(creditsField, cmp.Or(input.Tidy(f.Credits), strconv.FormatInt(last.Credits, 10)), 0, maxCredits)),
		Attempts: check.Number(attemptsField, cmp.Or(input.Tidy(f.Attempts), strconv.Itoa(last.Attempts)), 1, maxAttempts),
	}
	return terms, check.Problems.Err()
}

// Check refuses terms that Deal would refuse, so that an import can do so before it adds anything.
func (f DealForm) Check() error {
	_, err := f.parse(defaultTerms)
	return err
}

var defaultTerms = model.DealTerms{Draw: MaxQuestions, Credits: defaultCredits, Attempts: defaultAttempts}

// PlanDeal says what Deal would do, if the bank also had the questions in added. It changes nothing.
func (s *Service) PlanDeal(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, form DealForm, added ...model.BankQuestion,
) (Deal, error) {
	if err := actor.RequireCampaignRole(model.Editor, campaign.ID); err != nil {
		return Deal{}, err
	}
	t, err := s.readTable(ctx, campaign.ID)
	if err != nil {
		return Deal{}, err
	}
	if err := campaigns.RefuseIfFinal(t.campaign); err != nil {
		return Deal{}, err
	}
	terms, err := form.parse(t.lastTerms())
	if err != nil {
		return Deal{}, err
	}
	for i, question := range added {
		question.Number = t.mark[1] + 1 + int64(i)
		t.bank = append(t.bank, question)
	}
	deal := t.deal(terms)
	switch {
	case len(t.daysInNeed()) == 0:
		return Deal{}, problem.New(problem.Conflict, "deal_no_days")
	case deal.Days == 0:
		return Deal{}, problem.New(problem.Conflict, "deal_no_questions")
	}
	return deal, nil
}

// Deal deals the bank over the days that haven't begun and have no questions of their own, in place of any earlier deal of those days.
// If the answer doesn't confirm the deal, it returns the deal as a preview, and an error for which confirm.Needed is true.
func (s *Service) Deal(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, form DealForm, answer confirm.Answer,
) (Deal, error) {
	deal, err := s.PlanDeal(ctx, actor, campaign, form)
	if err != nil {
		return Deal{}, err
	}
	if err := answer.Check(deal.Digest()); err != nil {
		return deal, err
	}
	edit := campaigns.Edit{CampaignID: campaign.ID, Actor: actor, Action: "bank_dealt"}
	detail := fmt.Sprintf("%s – %s (%d × %d)", deal.First, deal.Last, deal.Days, deal.Draw)
	return deal, s.storeDeal(ctx, edit, detail, deal.table, deal.hands)
}

// refuseIfMoved checks under the campaign's lock that a deal still fits. Making the deal is too slow for a transaction.
func (s *Service) refuseIfMoved(ctx context.Context, tx *campaigns.EditTx, t *table) error {
	was, now := t.campaign, tx.Campaign
	mark, err := tx.BankMark(ctx, now.ID)
	if err != nil {
		return fmt.Errorf("counting the bank: %w", err)
	}
	today := now.Today(s.Now())
	begun := today > t.from
	if today == t.from && len(t.hands[today]) > 0 {
		if begun, err = tx.AnyAnswers(ctx, now.ID, today); err != nil {
			return fmt.Errorf("looking for today's answers: %w", err)
		}
	}
	if begun || mark != t.mark || was.First != now.First || was.Last != now.Last || !slices.Equal(was.Divisions, now.Divisions) {
		return problem.New(problem.Conflict, "deal_overtaken")
	}
	return nil
}

// StopDealing takes the bank's questions back from the days that haven't begun.
func (s *Service) StopDealing(ctx context.Context, actor access.Actor, campaign *model.Campaign) error {
	if err := actor.RequireCampaignRole(model.Editor, campaign.ID); err != nil {
		return err
	}
	t, err := s.readTable(ctx, campaign.ID)
	if err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: campaign.ID, Actor: actor, Action: "bank_deal_stopped"}
	return s.storeDeal(ctx, edit, t.from.String(), t, nil)
}
