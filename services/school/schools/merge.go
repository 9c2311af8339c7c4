package schools

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/storage/store"
)

// Merger is what merging one school into another does.
type Merger struct {
	From, Into model.School
	Students   []model.Student // as they will be
	Shared     []string        // the classes that both have, which become one
	Apart      []string        // the new labels of those that both have, but which stay apart
	Enrolment  int64           // the remaining school's locked size; 0 if neither has one
	Staff      []Transfer

	classes []classMove
}

// Digest stands for the merger as the preview shows it.
func (m Merger) Digest() confirm.Digest {
	var staff []confirm.Digest
	for _, transfer := range m.Staff {
		staff = append(staff, confirm.DigestOf(transfer.Staff.ID, transfer.Classes))
	}
	return confirm.DigestOf(m.From.ID, m.From.Name, m.Into.ID, m.Into.Name, len(m.Students), m.Shared, m.Apart, m.Enrolment, staff)
}

// classMove is a class of the closing school as it will be, or else the one that takes it in.
type classMove struct {
	was, now model.Class
}

// Transfer is what becomes of one of the closing school's staff: they teach those of their classes
// that stay apart from the other school's, so that nobody gains sight of its students.
type Transfer struct {
	Staff   model.Staff
	Classes []string
	Reduced bool // they lose a class, or were the coordinator
}

// Merging asks for one school to be merged into another.
type Merging struct {
	CampaignID, FromID, IntoID int64
	// Apart keeps every class apart from its namesake. Otherwise only those stay apart whose students clash.
	Apart bool
}

// PreviewMerging says what CarryOut would do, or why it would refuse.
func (s *Service) PreviewMerging(ctx context.Context, actor access.Actor, asked Merging) (merger Merger, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return merger, err
	}
	err = s.Imports.Read(ctx, func(q store.Queries) error {
		merger, err = planMerger(ctx, q, actor, asked)
		return err
	})
	return merger, err
}

// CarryOut moves a school's students, with their credits, into another school, and removes it.
func (s *Service) CarryOut(ctx context.Context, actor access.Actor, asked Merging, answer confirm.Answer) error {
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
		if err := s.moveClasses(ctx, tx.Tx, merger); err != nil {
			return err
		}
		if err := tx.CloseSchool(ctx, merger.From, merger.Into); err != nil {
			return err
		}
		if err := tx.LockEnrolment(ctx, asked.IntoID, merger.Enrolment); err != nil {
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
	_, err := tx.LockStudents(ctx, ids...)
	for _, move := range merger.classes {
		switch {
		case err != nil:
		case move.now.ID == move.was.ID:
			err = tx.SaveClass(ctx, move.now)
		default:
			err = tx.MergeClasses(ctx, move.was, move.now)
		}
	}
	return cmp.Or(err, tx.Edited(ctx, merger.Into.CampaignID, store.ScoresEdit(s.Now().UnixMilli(), ids...)))
}

func moveStaff(ctx context.Context, tx *store.Tx, merger Merger) (err error) {
	for _, transfer := range merger.Staff {
		for _, class := range transfer.Classes {
			err = errors.Join(err, tx.AddGrant(ctx, transfer.Staff.ID, model.Grant{SchoolID: merger.Into.ID, Class: class}))
		}
		if transfer.Reduced {
			err = errors.Join(err, tx.AfterLostRole(ctx, transfer.Staff))
		}
	}
	return err
}
