package mending

import (
	"context"
	"errors"
	"strconv"

	"daka/services/access"
	"daka/services/problem"
	"daka/services/rewards"
	"daka/services/scoring"
	"daka/services/stale"
	"daka/services/store"
)

// Record is a student with what they have earned and claimed.
type Record struct {
	rewards.Account
	entries []store.Entry
}

func (s *Service) record(ctx context.Context, q store.Queries, actor access.Actor, campaign *store.Campaign, id int64) (Record, error) {
	student, err := actor.Student(ctx, q, access.Teacher, campaign.ID, id)
	if err != nil {
		return Record{}, err
	}
	entries, err := q.Entries(ctx, id)
	if err != nil {
		return Record{}, err
	}
	claims, err := q.ClaimsOf(ctx, id)
	return s.recordOf(campaign, student, entries, claims), err
}

func (s *Service) recordOf(campaign *store.Campaign, student store.Student, entries []store.Entry, claims []store.Claim) Record {
	history := scoring.Evaluate(campaign.Rules, store.Scored(entries), campaign.LiveCutoff(s.Now()))
	return Record{rewards.Account{Student: student, History: history, Claims: claims, Now: s.Now()}, entries}
}

// Record returns one of the actor's students.
func (s *Service) Record(ctx context.Context, actor access.Actor, campaign *store.Campaign, id int64) (Record, error) {
	return s.record(ctx, s.DB.Queries, actor, campaign, id)
}

// State is what a form that deletes the record depends on: it mustn't take check-ins that its sender didn't see.
func (r Record) State() stale.Values { return stale.Values{"entries": strconv.Itoa(len(r.entries))} }

// MayDelete returns why an actor can't delete the record, or nil. A teacher can't take a rostered child's check-ins,
// and only an administrator can end a disqualification.
func (r Record) MayDelete(actor access.Actor) *problem.Problem {
	switch role, _ := actor.In(r.Student.CampaignID); {
	case r.Student.Disqualified && role < access.Administrator:
		return problem.New(problem.Forbidden, "record_disqualified")
	case r.History.CheckedDays > 0 && r.Student.JoinedAt == 0 && role < access.Coordinator:
		return problem.New(problem.Forbidden, "record_has_checkins")
	default:
		return nil
	}
}

// Delete removes a mistaken record, with all that is stored on it.
func (s *Service) Delete(ctx context.Context, actor access.Actor, campaignID, id int64) error {
	if _, err := actor.Student(ctx, s.DB.Queries, access.Teacher, campaignID, id); err != nil {
		return err
	}
	return s.change(ctx, campaignID, func(tx *store.Tx, campaign *store.Campaign) error {
		if _, err := tx.LockStudents(ctx, id); err != nil {
			return err
		}
		record, err := s.record(ctx, tx.Queries, actor, campaign, id)
		if err != nil {
			return err
		}
		if refusal := record.MayDelete(actor); refusal != nil {
			return refusal
		}
		if err := stale.Check(ctx, record.State()); err != nil {
			return err
		}
		if err := rewards.Release(ctx, tx, record.Student, s.Now()); err != nil {
			return err
		}
		entry := actor.DidTo(s.Now(), "record_delete", record.Student, place(record.Student))
		return errors.Join(tx.DeleteStudent(ctx, record.Student, s.Now().UnixMilli()), tx.Audit(ctx, entry))
	})
}
