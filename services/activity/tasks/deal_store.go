package tasks

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/storage/store"
)

// dealingSteps is into about how many transactions each pass over the days is cut.
const dealingSteps = 20

// storeDeal replaces the hands of the days that haven't begun, in one short transaction. The list of each question's days is too long for
// that. It is extended before and trimmed afterwards, so that it lacks no day even if the server stops in between.
func (s *Service) storeDeal(ctx context.Context, edit campaigns.Edit, detail string, t *table, hands []model.Hand) error {
	if err := campaigns.RefuseIfFinal(t.campaign); err != nil {
		return err
	}
	err := s.listDealt(ctx, edit.CampaignID, hands)
	if err == nil {
		err = s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
			if err := s.refuseIfMoved(ctx, tx, t); err != nil {
				return err
			}
			tx.Detail = detail
			return tx.ReplaceHands(ctx, edit.CampaignID, t.from, hands)
		})
	}
	trimmed := s.trimDealt(context.WithoutCancel(ctx), edit.CampaignID, t.from)
	if err != nil && trimmed == nil {
		return err
	}
	return errors.Join(err, trimmed)
}

func (s *Service) listDealt(ctx context.Context, campaignID int64, hands []model.Hand) error {
	const questionsPerStatement = 1000
	var parts []model.Hand
	for _, hand := range hands {
		for numbers := range slices.Chunk(hand.Numbers, questionsPerStatement) {
			parts = append(parts, model.Hand{Day: hand.Day, Numbers: numbers})
		}
	}
	return inSteps(ctx, s.DB, campaignID, parts, func(tx *store.Tx, part model.Hand) error {
		return tx.ListDealt(ctx, campaignID, part.Day, part.Numbers)
	})
}

func (s *Service) trimDealt(ctx context.Context, campaignID int64, from civil.Day) error {
	days, err := s.DB.DaysListedAsDealt(ctx, campaignID, from)
	if err != nil {
		return fmt.Errorf("listing the dealt days: %w", err)
	}
	return inSteps(ctx, s.DB, campaignID, days, func(tx *store.Tx, day civil.Day) error { return tx.MatchDealtToHands(ctx, campaignID, day) })
}

// inSteps writes items under the campaign's lock, a few in each transaction.
func inSteps[T any](ctx context.Context, db *store.DB, campaignID int64, items []T, write func(*store.Tx, T) error) error {
	pacer := db.Pacer()
	for step := range slices.Chunk(items, max(1, len(items)/dealingSteps)) {
		err := pacer.Write(ctx, func(tx *store.Tx) error {
			if _, err := tx.LockCampaign(ctx, campaignID); err != nil { //nolint:forbidigo // many short transactions around one edit
				return err
			}
			for _, item := range step {
				if err := write(tx, item); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return fmt.Errorf("listing the questions' days: %w", err)
		}
	}
	return nil
}
