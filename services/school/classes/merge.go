package classes

import (
	"context"
	"fmt"
	"slices"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/enrolment"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
	"daka/services/school/records"
	"daka/services/storage/store"
)

// Merger describes the effect of merging one class into another.
type Merger struct {
	School     model.School
	From, Into model.Class
	Pairs      []Pair          // students in both classes who may be one child
	Unseated   []model.Student // students of From who lose their number because Into has it, unless their Pair is merged
}

// Digest covers the merger as the preview shows it.
func (m Merger) Digest() confirm.Digest {
	var pairs, unseated []confirm.Digest
	for _, pair := range m.Pairs {
		pairs = append(pairs, records.SeatDigest(pair.From), records.SeatDigest(pair.Into))
	}
	for _, student := range m.Unseated {
		unseated = append(unseated, records.SeatDigest(student))
	}
	return confirm.DigestOf(m.From.ID, m.From.Label, m.From.Students, m.Into.ID, m.Into.Label, pairs, unseated)
}

// Pair is two students with the same name, one from each class.
type Pair struct {
	From, Into model.Student
}

// Likely reports whether the two are probably one child, because no number tells them apart.
func (p Pair) Likely() bool {
	return p.From.Number == "" || p.Into.Number == "" || p.From.NumberKey() == p.Into.NumberKey()
}

// PreviewMerge says what Merge would do, or that a freeze or a lock forbids it.
func (s *Service) PreviewMerge(
	ctx context.Context, actor access.Actor, campaignID, schoolID, fromID, intoID int64,
) (Merger, error) {
	all, err := s.List(ctx, actor, campaignID, schoolID)
	if err != nil {
		return Merger{}, err
	}
	merger, err := all.planMerger(ctx, s.DB.Queries, fromID, intoID)
	if err != nil {
		return Merger{}, err
	}
	campaign, err := s.DB.Campaign(ctx, campaignID)
	if err != nil {
		return Merger{}, fmt.Errorf("reading the campaign: %w", err)
	}
	if !campaigns.Editable(&campaign) {
		return merger, nil // the page says that the results are final
	}
	if err := merger.refuseLocked(ctx, s.DB.Queries, actor, campaign.Divisions); err != nil {
		return merger, err
	}
	return merger, campaigns.RefuseIfClassesFrozen(&campaign, s.Now())
}

// Merge combines two classes into one, which keeps the teachers of both. It also merges the records of each Pair whose From.ID is in
// sameChild.
func (s *Service) Merge(
	ctx context.Context, actor access.Actor, campaignID, schoolID, fromID, intoID int64, sameChild []int64, answer confirm.Answer,
) error {
	return s.changeClasses(ctx, actor, campaignID, schoolID, "class_merge", func(tx *campaigns.EditTx, all SchoolClasses) error {
		m, err := all.planMerger(ctx, tx.Queries, fromID, intoID)
		if err != nil {
			return err
		}
		if err := campaigns.RefuseIfClassesFrozen(tx.Campaign, s.Now()); err != nil {
			return err
		}
		if err := m.refuseLocked(ctx, tx.Queries, actor, tx.Campaign.Divisions); err != nil {
			return err
		}
		if err := answer.Check(m.Digest()); err != nil {
			return err
		}
		students, err := tx.StudentsOfClasses(ctx, m.From, m.Into)
		if err != nil {
			return err
		}
		ids := make([]int64, len(students))
		for i, student := range students {
			ids[i] = student.ID
		}
		if _, err := tx.LockStudents(ctx, ids...); err != nil {
			return err
		}
		if len(sameChild) > 0 { // their merged rows would change together with the class
			if err := rankings.HoldClasses(ctx, tx.Tx, tx.Campaign, s.Now(), students...); err != nil {
				return err
			}
		}
		for _, student := range m.Unseated {
			unseated := student
			unseated.Number, unseated.NumberHash = "", ""
			if err := tx.CorrectStudent(ctx, student, unseated); err != nil {
				return err
			}
		}
		if err := tx.MergeLockedClasses(ctx, tx.Campaign, s.Now(), m.From, m.Into); err != nil {
			return fmt.Errorf("merging the classes: %w", err)
		}
		if err := tx.Edited(ctx, campaignID, store.ScoresEdit(s.Now().UnixMilli(), ids...)); err != nil {
			return err
		}
		for _, pair := range m.Pairs {
			if !slices.Contains(sameChild, pair.From.ID) {
				continue
			}
			if err := s.Records.MergeIn(ctx, tx.Tx, actor, tx.Campaign, pair.From.ID, pair.Into.ID, confirm.Anything()); err != nil {
				return err
			}
		}
		tx.Detail = all.School.Name + " " + m.From.Label + " → " + m.Into.Label
		return nil
	})
}

func (all SchoolClasses) planMerger(ctx context.Context, q store.Queries, fromID, intoID int64) (m Merger, err error) {
	m.School = all.School
	if m.From, err = all.Class(fromID); err != nil {
		return m, err
	}
	if m.Into, err = all.Class(intoID); err != nil || fromID == intoID || m.Into.Label == "" {
		return m, problem.InField("into", "class_merge_target")
	}
	leaving, err := q.StudentsOfClasses(ctx, m.From)
	if err != nil {
		return m, fmt.Errorf("listing the students who move: %w", err)
	}
	staying, err := q.StudentsOfClasses(ctx, m.Into)
	if err != nil {
		return m, fmt.Errorf("listing the students who stay: %w", err)
	}
	unpaired := slices.Clone(staying)
	for _, student := range leaving {
		arriving := student
		arriving.Class = m.Into.Label
		holder, taken := enrolment.Holder(staying, arriving)
		if taken {
			m.Unseated = append(m.Unseated, student)
		}
		namesake, named := enrolment.Namesake(unpaired, student)
		if taken && normalize.Same(holder.Name, student.Name) {
			namesake, named = holder, true
		}
		if named {
			m.Pairs = append(m.Pairs, Pair{From: student, Into: namesake})
			unpaired = slices.DeleteFunc(unpaired, func(other model.Student) bool { return other.ID == namesake.ID })
		}
	}
	return m, nil
}
