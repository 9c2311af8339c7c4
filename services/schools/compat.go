package schools

import (
	"context"

	"daka/services/access"
)

// PreviewMerge says what Merge would do, or why it would refuse.
//
// Deprecated: use [Service.PreviewMerging].
func (s *Service) PreviewMerge(ctx context.Context, actor access.Actor, campaignID, fromID, intoID int64) (merger Merger, err error) {
	return s.PreviewMerging(ctx, actor, Merging{CampaignID: campaignID, FromID: fromID, IntoID: intoID})
}

// Merge moves a school's students, with their credits, into another school, and removes it.
//
// Deprecated: use [Service.CarryOut].
func (s *Service) Merge(ctx context.Context, actor access.Actor, campaignID, fromID, intoID int64) error {
	return s.CarryOut(ctx, actor, Merging{CampaignID: campaignID, FromID: fromID, IntoID: intoID})
}
