package demo

import (
	"context"
	"maps"

	"daka/services/activity/rewards"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/picture"
)

func (s *Service) addRewards(ctx context.Context, campaign *model.Campaign) error {
	for _, terms := range []rewards.Form{
		{"title": "书签一套（虚构）", "cost": "60", "stock": "500", "per_student": "2"},
		{"title": "科技馆门票（虚构）", "cost": "200", "stock": "40", "min_days": "14"},
		{"title": "坚持之星徽章（虚构）", "cost": "0", "stock": "100", "min_run": "22"},
	} {
		form := rewards.NewForm()
		maps.Copy(form, terms)
		if _, err := s.Rewards.Add(ctx, access.Operator(), campaign, form, picture.Change{}); err != nil {
			return err
		}
	}
	return nil
}
