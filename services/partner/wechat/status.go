package wechat

import (
	"context"
	"fmt"

	"daka/services/core/access"
	"daka/services/domain/model"
)

// Use counts the guardians who are linked to the account, and those of them who want reminders.
type Use struct{ Linked, Reminded int64 }

// Use reads every link, so only the account's own page asks for it.
func (s *Service) Use(ctx context.Context, actor access.Actor) (use Use, err error) {
	account := s.Account()
	if err := actor.RequireAdministrator(); err != nil || !account.SetUp() {
		return use, err
	}
	use.Linked, use.Reminded, err = s.DB.CountReaders(ctx, account.Partner.ID)
	return use, err
}

// Round is a campaign's latest round of reminders.
type Round struct {
	model.ReminderRound
	Campaign *model.Campaign
}

// Rounds returns the latest round of each campaign that is still listed.
func (s *Service) Rounds(ctx context.Context, actor access.Actor) (latest []Round, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return nil, err
	}
	rounds, err := s.DB.ReminderRounds(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading the rounds of reminders: %w", err)
	}
	for _, campaign := range s.Catalog.Listed() {
		if round, found := rounds[campaign.ID]; found {
			latest = append(latest, Round{ReminderRound: round, Campaign: campaign})
		}
	}
	return latest, nil
}
