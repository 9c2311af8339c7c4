package wechat

import (
	"context"
	"fmt"

	"daka/services/core/access"
	"daka/services/domain/model"
)

// Status is how the service account is used.
type Status struct {
	Linked, Reminded int64 // guardians who are linked, and those of them who want reminders
	Rounds           []Round
}

// Round is a campaign's latest round of reminders.
type Round struct {
	model.ReminderRound
	Campaign *model.Campaign
}

// Status counts the account's guardians, and returns the latest round of each campaign that is still listed.
func (s *Service) Status(ctx context.Context, actor access.Actor) (status Status, err error) {
	account := s.Account()
	if err := actor.RequireAdministrator(); err != nil || !account.SetUp() {
		return status, err
	}
	if status.Linked, status.Reminded, err = s.DB.CountReaders(ctx, account.Partner.ID); err != nil {
		return status, fmt.Errorf("counting the links: %w", err)
	}
	rounds, err := s.DB.ReminderRounds(ctx)
	if err != nil {
		return status, fmt.Errorf("reading the rounds of reminders: %w", err)
	}
	for _, campaign := range s.Catalog.Listed() {
		if round, found := rounds[campaign.ID]; found {
			status.Rounds = append(status.Rounds, Round{ReminderRound: round, Campaign: campaign})
		}
	}
	return status, nil
}
