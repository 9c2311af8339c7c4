package results

import (
	"context"
	"fmt"
	"slices"

	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/problem"
)

const hundredths = 100

// checkReachable refuses a least score that nobody could reach: one above both what the rules pay, and what the best on the board could
// still come to. The board counts too, since corrections and imported scores follow no rule.
func (s *Service) checkReachable(ctx context.Context, campaign *model.Campaign, tier model.Tier) error {
	kind := rankings.AwardBoardOf(tier).Kind
	if tier.Measure != model.ByScore {
		return nil
	}
	if kind.Measure() == rankings.Percent {
		if tier.Bound > 100*hundredths {
			return problem.InField("bound", "tier_percent")
		}
		return nil
	}
	over := campaign.StageAt(s.Now()) != model.StageRunning
	scale := int64(1)
	switch {
	case kind.Fractional():
		scale = hundredths
	case kind.Unit() == rankings.School && !over:
		return nil // schools may still grow
	case kind.Unit() == rankings.School:
		classes, err := s.DB.ClassSizes(ctx, campaign.ID, s.Now().UnixMilli()+1, s.Now().UnixMilli())
		if err != nil {
			return fmt.Errorf("loading class sizes: %w", err)
		}
		sizes := map[int64]int64{}
		for _, class := range classes {
			sizes[class.SchoolID] += class.Enrolled
			scale = max(scale, sizes[class.SchoolID])
		}
	}
	daily, err := s.mostInADay(ctx, campaign, over)
	if err != nil {
		return err
	}
	paid := func(days int64) int64 {
		if campaign.BonusEvery == 0 {
			return scale * days * daily
		}
		return scale * (days*daily + days/int64(campaign.BonusEvery)*campaign.BonusCredits)
	}
	most := paid(int64(campaign.Last - campaign.First + 1))
	if tier.Bound <= most {
		return nil
	}
	best, err := s.bestScore(ctx, campaign, tier)
	if err != nil {
		return err
	}
	if !over {
		best += paid(int64(campaign.Last-campaign.Nearest(campaign.Today(s.Now()))+1)) + min(best, scale*campaign.BonusCredits)
	}
	if most = max(most, best); tier.Bound > most {
		return problem.InField("bound", "tier_unreachable", "Max", fmt.Sprint(kind.Credits(most)))
	}
	return nil
}

// mostInADay returns the highest score of one attempt.
func (s *Service) mostInADay(ctx context.Context, campaign *model.Campaign, over bool) (int64, error) {
	keys, err := s.DB.PartnerKeys(ctx, campaign.ID)
	if err != nil {
		return 0, fmt.Errorf("loading the partners' keys: %w", err)
	}
	if !over && slices.ContainsFunc(keys, func(key model.PartnerKey) bool { return key.RevokedAt == 0 }) {
		return scoring.MaxScore, nil // a partner sends scores of its own
	}
	tasks, err := s.DB.Tasks(ctx, campaign.ID, campaign.First, campaign.Last)
	if err != nil {
		return 0, fmt.Errorf("loading the tasks: %w", err)
	}
	var answers int64
	for _, task := range tasks {
		asked := len(task.Questions)
		if task.Draw > 0 {
			asked = task.Draw
		}
		answers = max(answers, task.Credits*int64(asked))
	}
	hands, err := s.DB.Hands(ctx, campaign.ID, campaign.First, campaign.Last)
	if err != nil {
		return 0, fmt.Errorf("loading the deal: %w", err)
	}
	for _, hand := range hands {
		answers = max(answers, hand.Credits*int64(min(hand.Draw, len(hand.Numbers))))
	}
	return campaign.BaseCredits + answers, nil
}

func (s *Service) bestScore(ctx context.Context, campaign *model.Campaign, tier model.Tier) (best int64, err error) {
	view, err := s.Rankings.AwaitView(ctx, campaign)
	if err != nil {
		return 0, err
	}
	boards, err := view.OverallBoards(ctx)
	if err != nil {
		return 0, err
	}
	for _, awardBoard := range boards.Each(rankings.AwardBoardOf(tier)) {
		if histogram := boards.Histogram(awardBoard); histogram.Total() > 0 {
			best = max(best, histogram.ScoreAt(1))
		}
	}
	return best, nil
}
