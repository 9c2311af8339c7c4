package students

import (
	"context"
	"fmt"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
)

// Sibling is one of the children who share a device, with their status today.
type Sibling struct {
	model.Student
	Campaign  *model.Campaign
	Phase     scoring.Phase
	CheckedIn bool // today, in their own campaign's zone
}

// Sibling returns a signed-in child's status today.
func (s *Service) Sibling(ctx context.Context, student model.Student) (Sibling, error) {
	campaign, err := s.Catalog.ByID(ctx, student.CampaignID)
	if err != nil {
		return Sibling{}, err
	}
	now := s.Now()
	entries, err := s.DB.EntriesBetween(ctx, []int64{student.ID}, campaign.Today(now), campaign.Today(now))
	if err != nil {
		return Sibling{}, fmt.Errorf("loading today's entries: %w", err)
	}
	phase := campaign.PhaseAt(now)
	if campaign.Draft {
		phase = scoring.NotStarted
	}
	return Sibling{Student: student, Campaign: campaign, Phase: phase, CheckedIn: scoring.HasOwnCheckin(model.ScoringEntries(entries))}, nil
}

// SiblingBeside is Sibling for a page of one campaign. It uses the child's record in that campaign, or else in their nearest one.
func (s *Service) SiblingBeside(ctx context.Context, campaign *model.Campaign, student model.Student) (Sibling, error) {
	if student.CampaignID != campaign.ID {
		places, err := s.Places(ctx, student.ChildID)
		if err != nil {
			return Sibling{}, err
		}
		if place, enrolled := places.In(campaign.ID); enrolled {
			student = place.Student
		} else if len(places) > 0 {
			student = places[0].Student
		}
	}
	return s.Sibling(ctx, student)
}
