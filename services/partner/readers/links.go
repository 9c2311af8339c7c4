package readers

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// maxChildren is as many as one device holds.
const maxChildren = 8

// Children lists the ids of the children who are linked to a reader.
func (s *Service) Children(ctx context.Context, reader Reader) ([]int64, error) {
	return s.childrenOf(ctx, s.DB.Queries, reader)
}

func (s *Service) childrenOf(ctx context.Context, q store.Queries, reader Reader) ([]int64, error) {
	links, err := q.LinksOfReader(ctx, s.hashOf(reader))
	ids := make([]int64, len(links))
	for i, link := range links {
		ids[i] = link.ChildID
	}
	return ids, err
}

// Link records that a guardian lets a reader in as their child.
func (s *Service) Link(ctx context.Context, partner model.Partner, readerID string, student model.Student, remind bool) error {
	reader := Reader{Scope: partner.ReaderScope, ID: readerID}
	link := model.ReaderLink{
		ChildID: student.ChildID, PartnerID: partner.ID, ReaderHash: s.hashOf(reader), LinkedAt: s.Now().UnixMilli(), Remind: remind,
	}
	if remind {
		link.EncryptedReader = s.encrypt(reader)
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		// A new code, a moment ago, must end this link too.
		if err := tx.LockChild(ctx, student.ChildID); err != nil {
			return err
		}
		now, err := tx.Student(ctx, student.ID)
		if errors.Is(err, store.ErrNotFound) || err == nil && now.SessionVersion != student.SessionVersion {
			return problem.New(problem.SignedOut, "signed_out")
		}
		linked, linkedErr := s.childrenOf(ctx, tx.Queries, reader)
		if err = errors.Join(err, linkedErr); err == nil && len(linked) >= maxChildren && !slices.Contains(linked, student.ChildID) {
			err = problem.New(problem.Conflict, "reader_full", "Max", maxChildren)
		}
		if err != nil {
			return err
		}
		return tx.SaveReaderLink(ctx, link)
	})
}

func (s *Service) change(ctx context.Context, student model.Student, linkID int64, work func(*store.Tx, model.ReaderLink) error) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		links, err := tx.LinksOfChild(ctx, student.ChildID)
		at := slices.IndexFunc(links, func(link model.ReaderLink) bool { return link.ID == linkID })
		if err != nil || at < 0 {
			return cmp.Or(err, error(problem.New(problem.NotFound, "reader_unlinked")))
		}
		return work(tx, links[at])
	})
}

// SetReminder turns a link's reminder on or off. It needs the reader's id, and so waits for their next arrival
// unless here, the reader who last came to this device, is they.
func (s *Service) SetReminder(ctx context.Context, student model.Student, linkID int64, remind bool, here Reader) error {
	return s.change(ctx, student, linkID, func(tx *store.Tx, link model.ReaderLink) error {
		switch link.Remind = remind; {
		case !remind:
			link.EncryptedReader = nil
		case s.Is(here, link):
			link.EncryptedReader = s.encrypt(here)
		}
		return tx.SetReminder(ctx, link)
	})
}

// Unlink removes a link. The reader may still be signed in, so it signs the child out everywhere, and returns them as they then are.
func (s *Service) Unlink(ctx context.Context, student model.Student, linkID int64) (now model.Student, err error) {
	err = s.change(ctx, student, linkID, func(tx *store.Tx, link model.ReaderLink) (err error) {
		if err := errors.Join(tx.RevokeStudentSessions(ctx, student.ID), tx.DropReaderLink(ctx, link.ID)); err != nil {
			return err
		}
		now, err = tx.Student(ctx, student.ID)
		return err
	})
	return now, err
}
