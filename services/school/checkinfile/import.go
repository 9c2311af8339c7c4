package checkinfile

import (
	"cmp"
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
			return fmt.Errorf("comparing with the ledger: %w", err)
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
				return nil
			})
		},
	})
}

// newAttempts drops the attempts that are already stored or repeated, and sorts the rest by student and time.
func newAttempts(ctx context.Context, q store.Queries, entries []model.Entry) ([]model.Entry, error) {
	slices.SortFunc(entries, func(a, b model.Entry) int {
		return cmp.Or(cmp.Compare(a.StudentID, b.StudentID), cmp.Compare(a.MadeAt, b.MadeAt), cmp.Compare(a.Score, b.Score))
	})
	entries = slices.CompactFunc(entries, func(a, b model.Entry) bool {
		return a.StudentID == b.StudentID && bulk.SameAttempt(a, b)
	})
	var unknown []model.Entry
	for batch := range slices.Chunk(entries, bulk.ChunkRows) {
		ids := make([]int64, len(batch))
		for i, entry := range batch {
			ids[i] = entry.StudentID
		}
		stored, err := entriesByStudent(ctx, q, slices.Compact(ids))
		if err != nil {
			return nil, err
		}
		for _, entry := range batch {
			if !slices.ContainsFunc(stored[entry.StudentID], func(e model.Entry) bool { return bulk.SameAttempt(e, entry) }) {
				unknown = append(unknown, entry)
			}
		}
	}
	return unknown, nil
}

func entriesByStudent(ctx context.Context, q store.Queries, ids []int64) (map[int64][]model.Entry, error) {
	entries, err := q.Entries(ctx, ids...)
	if err != nil {
		return nil, err
	}
	byStudent := make(map[int64][]model.Entry, len(ids))
	for _, entry := range entries {
		byStudent[entry.StudentID] = append(byStudent[entry.StudentID], entry)
	}
	return byStudent, nil
}
