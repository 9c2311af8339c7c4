package readers

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// maxChildren equals the number of children who can be signed in on one device.
const maxChildren = 8

// Children lists the ids of the children who are linked to a reader.
func (s *Service) Children(ctx context.Context, reader Reader) ([]int64, error) {
	return s.childrenOf(ctx, s.DB.Queries, reader)
}

// Links lists the links of a reader who is present, the oldest first. It starts any reminder that was waiting for the reader's ID.
func (s *Service) Links(ctx context.Context, reader Reader) ([]model.ReaderLink, error) {
	links, err := s.DB.LinksOfReader(ctx, s.hashOf(reader))
	if err != nil {
		return nil, fmt.Errorf("listing the reader's links: %w", err)
	}
	if slices.ContainsFunc(links, func(link model.ReaderLink) bool { return link.Remind && link.EncryptedReader == nil }) {
		err = s.DB.Write(ctx, func(tx *store.Tx) error { return tx.CompleteReminders(ctx, s.hashOf(reader), s.encrypt(reader)) })
	}
	return links, err
}

func (s *Service) childrenOf(ctx context.Context, q store.Queries, reader Reader) ([]int64, error) {
	links, err := q.LinksOfReader(ctx, s.hashOf(reader))
	if err != nil {
		return nil, fmt.Errorf("listing the reader's links: %w", err)
	}
	ids := make([]int64, len(links))
	for i, link := range links {
		ids[i] = link.ChildID
	}
	return ids, nil
}

// Link records a guardian's agreement that a reader may sign in as their child.
func (s *Service) Link(ctx context.Context, partner model.Partner, readerID string, student model.Student, remind bool) error {
	reader := Reader{Scope: partner.ReaderScope, ID: readerID}
	link := model.ReaderLink{
		ChildID: student.ChildID, PartnerID: partner.ID, ReaderHash: s.hashOf(reader), LinkedAt: s.Now().UnixMilli(), Remind: remind,
		AdmissionID: student.Phone.AdmissionID,
	}
	if remind {
		link.EncryptedReader = s.encrypt(reader)
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		// The lock keeps a link from slipping in just after the child's code was replaced, which must end all links.
		if err := tx.LockChild(ctx, student.ChildID); err != nil {
			return err
		}
		if err := ledger.RequireAdmitted(ctx, tx, student.Phone); err != nil {
			return err
		}
		current, err := tx.Student(ctx, student.ID)
		if errors.Is(err, store.ErrNotFound) {
			return problem.New(problem.SignedOut, "signed_out")
		}
		if err != nil {
			return fmt.Errorf("loading the student: %w", err)
		}
		if current.SessionVersion != student.SessionVersion {
			return problem.New(problem.SignedOut, "signed_out")
		}
		linked, err := s.childrenOf(ctx, tx.Queries, reader)
		if err != nil {
			return err
		}
		if len(linked) >= maxChildren && !slices.Contains(linked, student.ChildID) {
			return problem.New(problem.Conflict, "reader_full", "Max", maxChildren)
		}
		return tx.SaveReaderLink(ctx, link)
	})
}

func (s *Service) change(ctx context.Context, student model.Student, linkID int64, work func(*store.Tx, model.ReaderLink) error) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		links, err := tx.LinksOfChild(ctx, student.ChildID)
		if err != nil {
			return fmt.Errorf("listing the child's links: %w", err)
		}
		at := slices.IndexFunc(links, func(link model.ReaderLink) bool { return link.ID == linkID })
		if at < 0 || student.Phone.Guarded() && links[at].AdmissionID != student.Phone.AdmissionID {
			return problem.New(problem.NotFound, "reader_unlinked")
		}
		return work(tx, links[at])
	})
}

// SetReminder turns a link's reminder on or off. A reminder needs the reader's ID. If the link doesn't belong to one of onDevice,
// the readers who last arrived on this device, the reminder starts at its reader's next arrival.
func (s *Service) SetReminder(ctx context.Context, student model.Student, linkID int64, remind bool, onDevice ...Reader) error {
	return s.change(ctx, student, linkID, func(tx *store.Tx, link model.ReaderLink) error {
		link.Remind = remind
		for _, reader := range onDevice {
			if s.OwnsLink(reader, link) {
				link.EncryptedReader = s.encrypt(reader)
			}
		}
		if !remind {
			link.EncryptedReader = nil
		}
		return tx.SetReminder(ctx, link)
	})
}

// Unlink removes a link, and returns the updated student. It signs the child out everywhere, since the reader may still be signed in.
func (s *Service) Unlink(ctx context.Context, student model.Student, linkID int64) (updated model.Student, err error) {
	err = s.change(ctx, student, linkID, func(tx *store.Tx, link model.ReaderLink) (err error) {
		if !student.Phone.Guarded() { // a phone that was let in by mistake must not sign the child's family out
			if err := tx.RevokeStudentSessions(ctx, student.ID); err != nil {
				return fmt.Errorf("signing the child out: %w", err)
			}
		}
		if err := tx.DropReaderLink(ctx, link.ID); err != nil {
			return fmt.Errorf("deleting the link: %w", err)
		}
		updated, err = tx.Student(ctx, student.ID)
		return err
	})
	updated.Phone = student.Phone
	return updated, err
}
