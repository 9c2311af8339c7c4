package students

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"daka/services/activity/rewards"
	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Delete permanently removes a child from one campaign, with their whole ledger there.
// It also removes them from a half-written copy of that campaign, in which the guardian couldn't see them yet.
func (s *Service) Delete(ctx context.Context, student model.Student, confirmed bool) error {
	if err := mayDelete(student, confirmed); err != nil {
		return err
	}
	before, err := s.Places(ctx, student.ChildID)
	if err != nil {
		return err
	}
	if err := s.Bulk.Finish(ctx); err != nil { // or the rest of an import could enrol the child again
		return fmt.Errorf("finishing imports: %w", err)
	}
	after, err := s.allPlaces(ctx, student.ChildID)
	if err != nil {
		return err
	}
	records := []model.Student{student}
	for _, place := range after {
		if _, known := before.In(place.CampaignID); !known && place.Campaign.CopiedFrom == student.CampaignID {
			records = append(records, place.Student)
		}
	}
	return s.Catalog.Write(ctx, func(tx *store.Tx) error { return s.deleteRecords(ctx, tx, records) })
}

// DeleteEverywhere is Delete for all of a child's campaigns, which also removes their code and their app links.
func (s *Service) DeleteEverywhere(ctx context.Context, student model.Student, confirmed bool) error {
	if err := mayDelete(student, confirmed); err != nil {
		return err
	}
	if err := s.Bulk.Finish(ctx); err != nil { // a copy of a campaign may still be enrolling the child
		return fmt.Errorf("finishing imports: %w", err)
	}
	return s.Catalog.Write(ctx, func(tx *store.Tx) error {
		records, err := tx.StudentsOfChild(ctx, student.ChildID)
		if err != nil {
			return fmt.Errorf("loading the child's records: %w", err)
		}
		return s.deleteRecords(ctx, tx, records)
	})
}

func mayDelete(student model.Student, confirmed bool) error {
	if !confirmed {
		return problem.InField("erase_child", "erase_unconfirmed")
	}
	return student.Phone.RefuseIfGuarded()
}

func (s *Service) deleteRecords(ctx context.Context, tx *store.Tx, records []model.Student) error {
	// Release locks each campaign. Those locks must be taken in order of ID, and before DeleteStudent locks the child.
	slices.SortFunc(records, func(a, b model.Student) int { return cmp.Compare(a.CampaignID, b.CampaignID) })
	for _, record := range records {
		if err := rewards.Release(ctx, tx, record, s.Now()); err != nil {
			return fmt.Errorf("cancelling waiting claims: %w", err)
		}
	}
	for _, record := range records {
		campaign, err := tx.Campaign(ctx, record.CampaignID)
		if err != nil {
			return fmt.Errorf("loading the campaign: %w", err)
		}
		if err := rankings.HoldClasses(ctx, tx, &campaign, s.Now(), record); err != nil {
			return err
		}
		if err := tx.DeleteStudent(ctx, record, s.Now().UnixMilli()); err != nil {
			return fmt.Errorf("deleting the student: %w", err)
		}
	}
	return nil
}
