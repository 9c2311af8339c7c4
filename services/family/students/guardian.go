package students

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"daka/services/activity/rewards"
	"daka/services/activity/tasks"
	"daka/services/domain/model"
	"daka/services/partner/readers"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Record is all that is stored on a child.
type Record struct {
	model.Student
	Code    string
	Entries []model.Entry
	Claims  []model.Claim
	// These come of staff correcting the record, or merging another into it.
	OtherCodes []string
	Former     []model.FormerDetails
	Links      []model.ReaderLink
	// Reminded holds, by link, the reader's id where it is kept for reminders.
	Reminded map[int64]string
	Others   Places // the child's other campaigns
	Readings []model.Reading
	Answers  []tasks.Given
	Rulings  []model.Ruling
	Appearance
}

// NamedAnywhere reports whether a guardian lets any campaign show the child's masked name.
func (r Record) NamedAnywhere() bool {
	return r.PublicName || slices.ContainsFunc(r.Others, func(place Place) bool { return place.PublicName })
}

// Code returns a signed-in student's own code, as slips show it.
func (s *Service) Code(student model.Student) string {
	return s.Keys.Decrypt(student.EncryptedCode).Printed()
}

// Record gathers a child's data for their guardian.
func (s *Service) Record(ctx context.Context, student model.Student) (Record, error) {
	entries, err := s.DB.Entries(ctx, student.ID)
	if err != nil {
		return Record{}, err
	}
	claims, claimsErr := s.DB.ClaimsOf(ctx, student.ID)
	former, formerErr := s.DB.FormerDetailsOf(ctx, student.ID)
	spare, err := s.DB.SpareCodes(ctx, student.ID)
	record := Record{Student: student, Code: s.Code(student), Entries: entries, Claims: claims, Former: former}
	for _, encrypted := range spare {
		record.OtherCodes = append(record.OtherCodes, s.Keys.Decrypt(encrypted).Printed())
	}
	var readingsErr, answersErr, rulingsErr error
	record.Rulings, rulingsErr = s.DB.RulingsOn(ctx, student.ID)
	record.Readings, readingsErr = s.DB.Shared.Readings(ctx, student.ID)
	record.Answers, answersErr = s.Tasks.Answered(ctx, student.CampaignID, entries)
	if err := errors.Join(claimsErr, formerErr, readingsErr, answersErr, rulingsErr, err); err != nil {
		return Record{}, err
	}
	if record.Appearance, err = s.Appearance(ctx, student); err != nil {
		return Record{}, err
	}
	if record.Others, err = s.records(ctx, student.ChildID); err != nil {
		return Record{}, err
	}
	record.Others = slices.DeleteFunc(record.Others, func(place Place) bool { return place.ID == student.ID })
	record.Links, err = s.DB.LinksOfChild(ctx, student.ChildID)
	record.Reminded = map[int64]string{}
	for _, link := range record.Links {
		if link.EncryptedReader != nil && err == nil {
			record.Reminded[link.ID], err = readers.Decrypt(s.Keys, link)
		}
	}
	return record, err
}

// Delete removes a child from one campaign with their whole ledger there, for good.
func (s *Service) Delete(ctx context.Context, student model.Student, confirmed bool) error {
	return s.delete(ctx, confirmed, func(*store.Tx) ([]model.Student, error) { return []model.Student{student}, nil })
}

// DeleteEverywhere is Delete for all of a child's campaigns, and so removes their code and their links too.
func (s *Service) DeleteEverywhere(ctx context.Context, student model.Student, confirmed bool) error {
	if err := s.Imports.Finish(ctx); err != nil { // a copy may be carrying the child over
		return err
	}
	return s.delete(ctx, confirmed, func(tx *store.Tx) ([]model.Student, error) { return tx.StudentsOfChild(ctx, student.ChildID) })
}

func (s *Service) delete(ctx context.Context, confirmed bool, list func(*store.Tx) ([]model.Student, error)) error {
	if !confirmed {
		return problem.InField("erase_child", "erase_unconfirmed")
	}
	return s.Catalog.Write(ctx, func(tx *store.Tx) error {
		students, err := list(tx)
		slices.SortFunc(students, func(a, b model.Student) int { return cmp.Compare(a.CampaignID, b.CampaignID) })
		for i := 0; i < len(students) && err == nil; i++ { // which takes every campaign's lock before the child's
			err = rewards.Release(ctx, tx, students[i], s.Now())
		}
		for i := 0; i < len(students) && err == nil; i++ {
			err = tx.DeleteStudent(ctx, students[i], s.Now().UnixMilli())
		}
		return err
	})
}
