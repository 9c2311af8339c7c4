package schools

import (
	"context"
	"fmt"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/storage/store"
)

// Merger describes the effect of merging one school into another.
type Merger struct {
	From, Into model.School
	Students   []model.Student // From's students, with their new school and class
	Shared     []string        // labels that both schools have, and whose classes are merged
	Apart      []string        // the new labels of From's classes that share a label but stay separate
	Enrolment  int64           // the remaining school's locked size; 0 if neither has one
	Staff      []Transfer

	classes []classMove
	late    model.Intake // those of Enrolment who count only from a later day
}

// Digest covers the merger as the preview shows it.
func (m Merger) Digest() confirm.Digest {
	var staff []confirm.Digest
	for _, transfer := range m.Staff {
		staff = append(staff, confirm.DigestOf(transfer.Staff.ID, transfer.Classes))
	}
	return confirm.DigestOf(m.From.ID, m.From.Name, m.Into.ID, m.Into.Name, len(m.Students), m.Shared, m.Apart, m.Enrolment, staff)
}

// classMove is a class of the closing school before and after the merger. If the IDs differ, the class is merged into now.
type classMove struct {
	was, now model.Class
}

// Transfer is what becomes of a staff member of the closing school. They keep only the classes that aren't merged with one of the
// remaining school's, so that nobody gains access to that school's students.
type Transfer struct {
	Staff   model.Staff
	Classes []string
	Reduced bool // they lose a class, or were the coordinator
}

// MergeRequest asks for one school to be merged into another.
type MergeRequest struct {
	CampaignID, FromID, IntoID int64
	// Apart keeps all classes with the same label separate. Without it, only classes whose students clash stay separate.
	Apart bool
}

// PreviewMerge says what Merge would do, or that a freeze or an invalid choice forbids it.
func (s *Service) PreviewMerge(ctx context.Context, actor access.Actor, asked MergeRequest) (merger Merger, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return merger, err
	}
	err = s.Bulk.Read(ctx, func(q store.Queries) (err error) {
		if merger, err = planMerger(ctx, q, actor, asked); err != nil {
			return err
		}
		campaign, err := q.Campaign(ctx, asked.CampaignID)
		if err != nil {
			return fmt.Errorf("reading the campaign: %w", err)
		}
		if !campaigns.Editable(&campaign) {
			return nil // the page says that the results are final
		}
		return campaigns.RefuseIfFrozen(&campaign, s.Now())
	})
	return merger, err
}

// Merge moves a school's students, with their credits, into another school, and removes the emptied school.
func (s *Service) Merge(ctx context.Context, actor access.Actor, asked MergeRequest, answer confirm.Answer) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: asked.CampaignID, Actor: actor, Action: "school_merge", Roster: true, UnlessFrozen: true}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		if err := tx.LockStaff(ctx); err != nil {
			return err
		}
		merger, err := planMerger(ctx, tx.Queries, actor, asked)
		if err != nil {
			return err
		}
		if err := answer.Check(merger.Digest()); err != nil {
			return err
		}
		for _, transfer := range merger.Staff {
			if err := tx.DropGrants(ctx, transfer.Staff.ID, asked.FromID, ""); err != nil {
				return err
			}
		}
		if err := tx.MergeSchoolPlaces(ctx, tx.Campaign, asked.FromID, asked.IntoID); err != nil {
			return err
		}
		if err := s.moveClasses(ctx, tx.Tx, merger); err != nil {
			return err
		}
		if err := tx.CloseSchool(ctx, merger.From, merger.Into); err != nil {
			return err
		}
		if err := tx.LockEnrolment(ctx, asked.IntoID, merger.Enrolment, merger.late); err != nil {
			return err
		}
		tx.Detail = fmt.Sprintf("%s → %s: +%d", merger.From.Name, merger.Into.Name, len(merger.Students))
		return moveStaff(ctx, tx.Tx, merger)
	})
}

func (s *Service) moveClasses(ctx context.Context, tx *store.Tx, merger Merger) error {
	ids := make([]int64, len(merger.Students))
	for i, student := range merger.Students {
		ids[i] = student.ID
	}
	if _, err := tx.LockStudents(ctx, ids...); err != nil {
		return fmt.Errorf("locking the students: %w", err)
	}
	for _, move := range merger.classes {
		var err error
		if move.now.ID == move.was.ID {
			err = tx.SaveClass(ctx, move.now)
		} else {
			err = tx.MergeClasses(ctx, move.was, move.now)
		}
		if err != nil {
			return fmt.Errorf("moving a class: %w", err)
		}
	}
	return tx.Edited(ctx, merger.Into.CampaignID, store.ScoresEdit(s.Now().UnixMilli(), ids...))
}

func moveStaff(ctx context.Context, tx *store.Tx, merger Merger) error {
	for _, transfer := range merger.Staff {
		for _, class := range transfer.Classes {
			if err := tx.AddGrant(ctx, transfer.Staff.ID, model.Grant{SchoolID: merger.Into.ID, Class: class}); err != nil {
				return fmt.Errorf("granting a class: %w", err)
			}
		}
		if !transfer.Reduced {
			continue
		}
		if err := tx.AfterLostRole(ctx, transfer.Staff); err != nil {
			return fmt.Errorf("ending a lost role: %w", err)
		}
	}
	return nil
}
