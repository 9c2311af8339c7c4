package checkinfile

import (
	"context"
	"fmt"
	"slices"

	"daka/services/core/access"
	"daka/services/core/bulk"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/platform/sheet"
	"daka/services/school/rosters"
	"daka/services/storage/store"
)

// Imported counts what an import did with the rows of a file.
type Imported struct {
	Added         int
	Known         int // already in the ledger, or earlier in the file
	OutsideWindow int // added, but outside the campaign's dates
	// Hidden names the hidden sheets that aren't empty. Hidden sheets aren't imported.
	Hidden []string
}

// Import adds the check-in attempts in a file to the ledger, all or none.
func (s *Service) Import(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, file []byte, encoding string,
	progress ledger.Progress,
) (Imported, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return Imported{}, err
	}
	book, err := sheet.Open(ctx, file, encoding)
	if err != nil {
		return Imported{}, err
	}
	var result Imported
	var entries []model.Entry
	err = s.Bulk.Read(ctx, func(q store.Queries) error {
		index, err := rosters.LoadIndex(ctx, q, campaign.ID)
		if err != nil {
			return fmt.Errorf("loading the roster: %w", err)
		}
		all, err := fileReader{keys: s.Keys, campaign: campaign, index: index, today: campaign.Today(s.Now())}.read(book.Sheets)
		if err != nil {
			return err
		}
		entries, err = newAttempts(ctx, q, all)
		if err != nil {
			return err
		}
		result = Imported{Added: len(entries), Known: len(all) - len(entries)}
		return nil
	})
	for _, hidden := range book.Hidden {
		if len(hidden.Rows) > 0 {
			result.Hidden = append(result.Hidden, hidden.Name)
		}
	}
	if err != nil {
		return result, err
	}
	if len(entries) == 0 {
		return result, nil
	}
	for _, entry := range entries {
		if !campaign.Includes(entry.Day) {
			result.OutsideWindow++
		}
	}
	return result, s.Bulk.Run(ctx, bulk.Job{
		CampaignID: campaign.ID, Progress: progress,
		Chunks: func(yield func(bulk.Chunk) bool) {
			for attempts := range slices.Chunk(entries, bulk.ChunkRows) {
				if !yield(bulk.Chunk{Attempts: attempts}) {
					return
				}
			}
		},
		Commit: func(tx *store.Tx) error {
			edit := campaigns.Edit{CampaignID: campaign.ID, Actor: actor, Action: "import_checkins"}
			return s.Editor.EditIn(ctx, tx, edit, func(tx *campaigns.EditTx) error {
				tx.Detail = fmt.Sprint("new ", len(entries))
				return tx.ReleaseClasses(ctx, campaign.ID)
			})
		},
	})
}
