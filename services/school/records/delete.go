package records

import (
	"context"
	"fmt"
	"strconv"

	"daka/services/activity/rewards"
	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/editconflict"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Summary is a student with what they have earned and claimed, as the pages that delete and merge records show it.
type Summary struct {
	rewards.Account
	entries []model.Entry
	frozen  bool // whether the campaign's boards are frozen
}

func (s *Service) summary(ctx context.Context, q store.Queries, actor access.Actor, campaign *model.Campaign, id int64) (Summary, error) {
	student, err := actor.Student(ctx, q, access.Teacher, campaign.ID, id)
	if err != nil {
		return Summary{}, err
	}
	entries, err := q.Entries(ctx, id)
	if err != nil {
		return Summary{}, fmt.Errorf("reading the ledger: %w", err)
	}
	claims, err := q.ClaimsOf(ctx, id)
	if err != nil {
		return Summary{}, fmt.Errorf("reading the claims: %w", err)
	}
	return s.summaryOf(campaign, student, entries, claims), nil
}

func (s *Service) summaryOf(campaign *model.Campaign, student model.Student, entries []model.Entry, claims []model.Claim) Summary {
	history := scoring.Evaluate(campaign.Rules, model.ScoringEntries(entries), campaign.LiveCutoff(s.Now()))
	account := rewards.Account{Student: student, History: history, Claims: claims, Now: s.Now()}
	return Summary{Account: account, entries: entries, frozen: campaign.FrozenBy(s.Now())}
}

// Summary returns the summary of a student in the actor's scope.
func (s *Service) Summary(ctx context.Context, actor access.Actor, campaign *model.Campaign, id int64) (Summary, error) {
	return s.summary(ctx, s.DB.Queries, actor, campaign, id)
}

// State is the edit-conflict state of the delete form. It stops a deletion from removing check-ins that the sender didn't see.
func (s Summary) State() editconflict.Values {
	return editconflict.Values{"entries": strconv.Itoa(len(s.entries))}
}

// DeleteRefusal returns why the actor can't delete the record, or nil. A teacher can't delete a rostered student who has check-ins. Only
// an administrator can delete a disqualified student, or one who joined by link while the boards are frozen.
func (s Summary) DeleteRefusal(actor access.Actor) *problem.Problem {
	switch role, _ := actor.RoleIn(s.Student.CampaignID); {
	case s.Student.Disqualified && role < access.Administrator:
		return problem.New(problem.Forbidden, "record_disqualified")
	case s.frozen && s.Student.JoinedAt != 0 && role < access.Administrator:
		return problem.New(problem.Conflict, "record_frozen")
	case s.History.CheckedDays > 0 && s.Student.JoinedAt == 0 && role < access.Coordinator:
		return problem.New(problem.Forbidden, "record_has_checkins")
	default:
		return nil
	}
}

// Delete removes a mistaken record, with everything stored about it.
func (s *Service) Delete(ctx context.Context, actor access.Actor, campaignID, id int64) error {
	return s.delete(ctx, actor, campaignID, id, "record_delete", func(summary Summary) error {
		return editconflict.Check(ctx, summary.State())
	})
}

// RemoveJoined is Delete for a student who came by a join link.
func (s *Service) RemoveJoined(ctx context.Context, actor access.Actor, campaignID, id int64) error {
	return s.delete(ctx, actor, campaignID, id, "class_remove_joined", requireJoined)
}

// RemovableJoined returns the student whom RemoveJoined would delete, or the reason why it would refuse.
func (s *Service) RemovableJoined(ctx context.Context, actor access.Actor, campaign *model.Campaign, id int64) (model.Student, error) {
	summary, err := s.Summary(ctx, actor, campaign, id)
	if err != nil {
		return model.Student{}, err
	}
	if err := campaigns.RefuseIfFinal(campaign); err != nil {
		return model.Student{}, err
	}
	if refusal := summary.DeleteRefusal(actor); refusal != nil {
		return model.Student{}, refusal
	}
	return summary.Student, requireJoined(summary)
}

func requireJoined(summary Summary) error {
	if summary.Student.JoinedAt == 0 {
		return problem.New(problem.Conflict, "joined_only")
	}
	return nil
}

// delete is the only way for staff to delete a student. The caller names the audit action, and adds a check of its own.
func (s *Service) delete(ctx context.Context, actor access.Actor, campaignID, id int64, action string, check func(Summary) error) error {
	if _, err := actor.Student(ctx, s.DB.Queries, access.Teacher, campaignID, id); err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: action, Roster: true}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		if _, err := tx.LockStudents(ctx, id); err != nil {
			return err
		}
		summary, err := s.summary(ctx, tx.Queries, actor, tx.Campaign, id)
		if err != nil {
			return err
		}
		if refusal := summary.DeleteRefusal(actor); refusal != nil {
			return refusal
		}
		if err := check(summary); err != nil {
			return err
		}
		if err := rewards.Release(ctx, tx.Tx, summary.Student, s.Now()); err != nil {
			return err
		}
		if err := rankings.HoldClasses(ctx, tx.Tx, tx.Campaign, s.Now(), summary.Student); err != nil {
			return err
		}
		tx.StudentID, tx.Detail = id, place(summary.Student)
		return tx.DeleteStudent(ctx, summary.Student, s.Now().UnixMilli())
	})
}
