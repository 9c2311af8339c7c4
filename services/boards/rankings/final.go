package rankings

import (
	"context"
	"errors"
	"time"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

// finalBoards makes up a version for a campaign's final results. Its generation is negative, so it equals none in a board
// store.
func finalBoards(campaign *model.Campaign) *storedBoards {
	at := time.UnixMilli(campaign.FinalAt)
	head := boardstore.Head{Campaign: campaign.ID, Generation: -campaign.ResultsID, Sequence: campaign.PurgedAt, AsOf: at}
	cutoff := campaign.LiveCutoff(at)
	head.TieBreak = tieBreakerOf(campaign, cutoff)
	return &storedBoards{Head: head, basis: basis{Cutoff: cutoff}}
}

func finalParts(ctx context.Context, q store.Queries, campaign *model.Campaign, slot string) (boardstore.Parts, store.ResultTable, error) {
	stored, err := q.ResultTable(ctx, campaign.ResultsID, slot)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, stored, err
	}
	parts, err := partsOf(stored, finalBoards(campaign).TieBreak.Order(slot))
	return parts, stored, err
}

// finalScore reads the overall score from the final results, and other periods from the ledger, which no longer changes.
func (v View) finalScore(ctx context.Context, studentID int64, period scoring.Period) (int64, error) {
	placed, err := v.reader.db.PlacingsByID(ctx, v.campaign.ResultsID, string(Students), studentID)
	if err != nil {
		return 0, err
	}
	if len(placed) == 0 || period.Span == scoring.Overall {
		return placed[studentID].Score, nil
	}
	return v.ledgerScore(ctx, studentID, period)
}
