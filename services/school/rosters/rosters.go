// Package rosters imports schools' lists of students from spreadsheets, and exports them with sign-in codes. An import has three
// steps: read.go finds the students in a file, plan.go and match.go match them with the stored students, and Service.Apply writes the
// plan.
package rosters

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/bulk"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/platform/sheet"
	"daka/services/storage/store"
)

// Service imports and exports rosters.
type Service struct {
	DB     *store.DB
	Keys   *secret.Keys
	Bulk   *bulk.Service
	Editor *campaigns.Editor
	Now    func() time.Time
}

// Plan works out what importing a file would do, and changes nothing. Whatever would stop the import is in the plan's Problems. An
// error means that the file couldn't be read at all.
func (s *Service) Plan(ctx context.Context, actor access.Actor, campaignID int64, file []byte, options ReadOptions) (Plan, error) {
	reach, err := s.ReachOf(ctx, actor, campaignID)
	if err != nil {
		return Plan{}, err
	}
	book, err := sheet.Open(ctx, file, options.Encoding)
	if err != nil {
		return Plan{}, err
	}
	sample := sampleOf(book.Sheets)
	content, err := read(ctx, s.Keys, book, options, reach)
	if err != nil {
		return Plan{}, err
	}
	var result Plan
	err = s.Bulk.Read(ctx, func(q store.Queries) error {
		campaign, err := q.Campaign(ctx, campaignID)
		if err != nil {
			return fmt.Errorf("reading the campaign: %w", err)
		}
		index, err := reach.loadIndex(ctx, q)
		if err != nil {
			return fmt.Errorf("loading the roster: %w", err)
		}
		result = plan(index, content, reach)
		result.CampaignID, result.Revision = campaignID, campaign.RosterRevision
		result.Sample = sample
		result.Problems = slices.Concat(problem.All(result.Refusal(&campaign, s.Now())), result.Problems)
		return nil
	})
	return result, err
}

// Apply carries out a plan, wholly or not at all.
func (s *Service) Apply(ctx context.Context, actor access.Actor, plan Plan, answer confirm.Answer, progress ledger.Progress) error {
	if _, err := actor.Require(access.Teacher, plan.CampaignID); err != nil {
		return err
	}
	if err := answer.Check(plan.Digest); err != nil { // Commit checks under the lock that the roster hasn't changed since
		return err
	}
	if err := slices.Concat(plan.Problems, plan.Undecided()).Err(); err != nil {
		return err
	}
	seats, err := s.holdClasses(ctx, actor, plan)
	if err != nil {
		return err
	}
	arrivals, err := s.arrivalsOf(ctx, plan)
	if err != nil {
		return err
	}
	summary := fmt.Sprintf("new %d, changed %d, moved %d", len(plan.New), len(plan.Changed), len(plan.Moved))
	return s.Bulk.Run(ctx, bulk.Job{
		CampaignID: plan.CampaignID,
		Chunks:     func(yield func(bulk.Chunk) bool) { s.chunks(plan, arrivals, yield) },
		Progress:   progress,
		Commit: func(tx *store.Tx) error {
			edit := campaigns.Edit{CampaignID: plan.CampaignID, Actor: actor, Action: "import_roster"}
			return s.Editor.EditIn(ctx, tx, edit, func(tx *campaigns.EditTx) error {
				campaign := tx.Campaign
				if campaign.RosterRevision != plan.Revision {
					return problem.New(problem.Conflict, "roster_changed")
				}
				if err := plan.Refusal(campaign, s.Now()); err != nil {
					return err
				}
				if err := rankings.HoldClasses(ctx, tx.Tx, campaign, s.Now(), seats...); err != nil { // in case midnight has passed
					return err
				}
				if err := tx.KeepPlaces(ctx, campaign, s.Now(), arrivals.moved(plan)...); err != nil {
					return fmt.Errorf("keeping the places of those who move: %w", err)
				}
				if err := plan.handOver(ctx, tx.Tx); err != nil {
					return err
				}
				if err := tx.Edited(ctx, campaign.ID, store.RosterEdit()); err != nil {
					return err
				}
				tx.Detail = summary
				return tx.DeleteUpload(ctx, plan.uploadID)
			})
		},
	})
}

// Refusal returns why the campaign can't take the plan, or nil. Final results allow no import. Frozen boards allow new
// students, whom they don't count, but nothing that would move credits. Confirming a proposed move can change the answer.
func (p Plan) Refusal(campaign *model.Campaign, now time.Time) error {
	if err := campaigns.RefuseIfFinal(campaign); err != nil {
		return err
	}
	switch {
	case p.regroups, slices.ContainsFunc(p.Moved, Match.changesSchool):
		return campaigns.RefuseIfFrozen(campaign, now)
	case len(p.Moved) > 0:
		return campaigns.RefuseIfClassesFrozen(campaign, now)
	default:
		return nil
	}
}

// chunks yields the plan's writes: changes to stored students, then new students, then districts.
func (s *Service) chunks(plan Plan, arrivals arrivals, yield func(bulk.Chunk) bool) {
	changes := slices.Concat(plan.Changed, plan.Moved)
	for _, student := range plan.Unseated {
		unnumbered := Person{School: student.School, Class: student.Class, Name: student.Name}
		changes = append(changes, Match{Row: Row{Person: unnumbered}, Was: student})
	}
	for matches := range slices.Chunk(changes, bulk.ChunkRows) {
		var chunk bulk.Chunk
		for _, match := range matches {
			student := match.student()
			student.ID = match.Was.ID
			chunk.Changed = append(chunk.Changed, student)
			chunk.Moves = chunk.Moves || match.changesSchool()
		}
		if !yield(chunk) {
			return
		}
	}
	for ids := range slices.Chunk(arrivals.firstListed(plan), bulk.ChunkRows) {
		if !yield(bulk.Chunk{Listed: ids}) {
			return
		}
	}
	codes := s.newCodes(len(plan.New))
	for rows := range slices.Chunk(plan.New, bulk.ChunkRows) {
		var chunk bulk.Chunk
		for _, row := range rows {
			student := row.student()
			student.EncryptedCode, codes = codes[0], codes[1:]
			student.ArrivedOn = arrivals.dayOf(row.Person)
			chunk.Added = append(chunk.Added, student)
		}
		if !yield(chunk) {
			return
		}
	}
	for districts := range slices.Chunk(plan.Districts, bulk.ChunkRows) {
		chunk := bulk.Chunk{Districts: map[string]string{}}
		for _, district := range districts {
			chunk.Districts[district.School] = district.Now
		}
		if !yield(chunk) {
			return
		}
	}
}

// newCodes returns encrypted sign-in codes, sorted as their database index is, so that a chunk touches few index pages. Without the
// key, that order reveals nothing about the codes.
func (s *Service) newCodes(count int) [][]byte {
	codes := make([][]byte, count)
	for i := range codes {
		codes[i] = s.Keys.Encrypt(secret.NewCode())
	}
	slices.SortFunc(codes, bytes.Compare)
	return codes
}

func (m Match) changesSchool() bool { return m.School != m.Was.School }

// Export writes every student in the actor's reach, with their sign-in code.
func (s *Service) Export(ctx context.Context, actor access.Actor, campaignID int64, out sheet.Writer) error {
	reach, err := s.ReachOf(ctx, actor, campaignID)
	if err != nil {
		return err
	}
	if err := s.DB.Audit(ctx, actor.AuditEntry(s.Now(), "export_roster", campaignID, reach.School)); err != nil {
		return err
	}
	return s.Bulk.Read(ctx, func(q store.Queries) error {
		out.Row(schoolKey, classKey, numberKey, nameKey, "code")
		return reach.eachStudent(ctx, q, func(student model.Student) error {
			out.Row(student.School, student.Class, student.Number, student.Name, s.Keys.Decrypt(student.EncryptedCode).Printed())
			return nil
		})
	})
}
