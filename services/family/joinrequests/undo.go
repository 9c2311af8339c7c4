package joinrequests

import (
	"context"
	"fmt"
	"slices"

	"daka/services/activity/admissions"
	"daka/services/activity/rewards"
	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// Undoing says what undoing an approval would do.
type Undoing struct {
	Approval
	ReplacesCode bool // the phone may have seen the code, so every phone of the child is signed out
	Removable    bool // the approval added the child, and nobody else has used the record
	Consent      bool // the phone gave a consent, which goes
	Checkins     int  // that would be voided
	Final        int  // check-ins that final results keep
	Claims       int  // that would be cancelled

	footprint admissions.Footprint
}

// Digest leaves the counts out, so that the phone can't put its own undoing off by checking in.
func (u Undoing) Digest() confirm.Digest { return confirm.DigestOf(u.ID, u.Student.ID, u.ReplacesCode) }

// PreviewUndo says what Undo would do.
func (s *Service) PreviewUndo(ctx context.Context, actor access.Actor, campaignID, studentID, id int64) (undoing Undoing, err error) {
	err = s.DB.Read(ctx, func(q store.Queries) (err error) {
		undoing, err = s.planUndo(ctx, q, actor, campaignID, studentID, id)
		return err
	})
	return undoing, err
}

func (s *Service) planUndo(ctx context.Context, q store.Queries, actor access.Actor, campaignID, studentID, id int64) (Undoing, error) {
	student, err := actor.Student(ctx, q, access.Teacher, campaignID, studentID)
	if err != nil {
		return Undoing{}, err
	}
	all, err := q.AdmissionsOfChild(ctx, student.ChildID)
	if err != nil {
		return Undoing{}, fmt.Errorf("listing the child's admissions: %w", err)
	}
	at := slices.IndexFunc(all, func(admission model.Admission) bool { return admission.ID == id })
	if at < 0 {
		return Undoing{}, problem.New(problem.NotFound, "approval_gone")
	}
	u := Undoing{Approval: Approval{Admission: all[at], Student: student}, ReplacesCode: all[at].GuardedUntil <= s.Now().UnixMilli()}
	if u.footprint, err = admissions.Read(ctx, q, u.Admission); err != nil {
		return Undoing{}, err
	}
	for _, record := range u.footprint.Records {
		u.Consent, u.Claims = u.Consent || record.Consent, u.Claims+len(record.WaitingClaims)
		if record.Campaign.Final() {
			u.Final += len(record.Checkins)
		} else {
			u.Checkins += len(record.Checkins)
		}
	}
	only := u.footprint.Records[0]
	unused := u.footprint.Alone && len(u.footprint.Records) == 1 && only.Others == 0
	// As for a child who came by a join link, only an administrator may move a frozen board or drop a disqualified record.
	deletable := !only.Campaign.Final() && (actor.Administrator || !student.Disqualified && !only.Campaign.FrozenBy(s.Now()))
	u.Removable = u.GuardedUntil == 0 && student.JoinedAt == u.ApprovedAt && student.Number == "" && unused && deletable
	return u, nil
}

// Undo signs an approved phone out, and takes back what it did. With remove, it also deletes the child whom the approval added.
func (s *Service) Undo(ctx context.Context, actor access.Actor, campaignID, studentID, id int64, remove bool, answer confirm.Answer) error {
	before, err := s.PreviewUndo(ctx, actor, campaignID, studentID, id)
	if err != nil {
		return err
	}
	if err := s.Editor.Bulk.Finish(ctx); err != nil { // a copy of a campaign may still be enrolling the child
		return fmt.Errorf("finishing imports: %w", err)
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "approval_undo", AfterFinal: true, KeepRevision: true}
	return s.Catalog.Write(ctx, func(tx *store.Tx) error {
		if err := admissions.Lock(ctx, tx, before.ChildID); err != nil {
			return err
		}
		return s.Editor.EditIn(ctx, tx, edit, func(tx *campaigns.EditTx) error {
			u, err := s.planUndo(ctx, tx.Queries, actor, campaignID, studentID, id)
			if err != nil {
				return err
			}
			if err := answer.Check(u.Digest()); err != nil {
				return err
			}
			if remove && !u.Removable || u.ChildID != before.ChildID {
				return confirm.ErrChanged
			}
			tx.StudentID, tx.Detail = studentID, u.Student.School+" "+u.Student.Class+" #"+u.Digits
			return s.undo(ctx, tx, actor, u, remove)
		})
	})
}

func (s *Service) undo(ctx context.Context, tx *campaigns.EditTx, actor access.Actor, u Undoing, remove bool) error {
	now := s.Now()
	if remove {
		if err := rankings.HoldClasses(ctx, tx.Tx, tx.Campaign, now, u.Student); err != nil {
			return err
		}
		if err := rewards.Release(ctx, tx.Tx, u.Student, now); err != nil {
			return err
		}
		if err := tx.Audit(ctx, actor.StudentAuditEntry(now, "class_remove_joined", u.Student, tx.Detail)); err != nil {
			return fmt.Errorf("auditing the removal: %w", err)
		}
		return tx.DeleteStudent(ctx, u.Student, now.UnixMilli())
	}
	if err := u.footprint.Undo(ctx, tx.Tx, actor.ID, now); err != nil {
		return err
	}
	if !u.ReplacesCode {
		return nil
	}
	return tx.ReplaceCode(ctx, u.Student.ID, s.Keys.Encrypt(secret.NewCode()))
}
