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

// finalBoards stands for a campaign's snapshot. Its generation can't be that of any store.
func finalBoards(campaign *model.Campaign) *storedBoards {
	at := time.UnixMilli(campaign.FinalAt)
	head := boardstore.Head{Campaign: campaign.ID, Generation: -campaign.ResultsID, Sequence: campaign.PurgedAt, AsOf: at}
	cutoff := campaign.LiveCutoff(at)
	head.Lots = lotsOf(campaign, cutoff)
	return &storedBoards{Head: head, basis: basis{Cutoff: cutoff}}
}

func finalParts(ctx context.Context, q store.Queries, campaign *model.Campaign, slot string) (boardstore.Parts, store.ResultTable, error) {
	stored, err := q.ResultTable(ctx, campaign.ResultsID, slot)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, stored, err
	}
	parts, err := partsOf(stored, finalBoards(campaign).Lots.Order(slot))
	return parts, stored, err
}

// needsParts reports whether a board takes more than a snapshot without parts holds.
func needsParts(query Query) bool {
	return query.Kind.Unit() == Class || query.Kind.Measure() == Percent || query.Kind.Unit() == Student && query.District != ""
}

// finalScore takes the overall score from the snapshot, and others from the ledger, which is closed.
func (v View) finalScore(ctx context.Context, studentID int64, period scoring.Period) (int64, error) {
	placed, err := v.reader.db.PlacedByID(ctx, v.campaign.ResultsID, string(Students), studentID)
	if err != nil || len(placed) == 0 || period.Span == scoring.Overall {
		return placed[studentID].Score, err
	}
	return v.ledgerScore(ctx, studentID, period)
}
