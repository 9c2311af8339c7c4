package students

import (
	"context"
	"errors"

	"daka/services/problem"
	"daka/services/rewards"
	"daka/services/store"
)

// Record is all that is stored on a child.
type Record struct {
	store.Student
	Code    string
	Entries []store.Entry
	Claims  []store.Claim
	// These come of staff correcting the record, or merging another into it.
	OtherCodes []string
	Former     []store.FormerDetails
}

// Code returns a signed-in student's own code, as slips show it.
func (s *Service) Code(student store.Student) string {
	return s.Keys.Unseal(student.SealedCode).Printed()
}

// Record gathers a child's data for their guardian.
func (s *Service) Record(ctx context.Context, student store.Student) (Record, error) {
	entries, err := s.DB.Entries(ctx, student.ID)
	if err != nil {
		return Record{}, err
	}
	claims, claimsErr := s.DB.ClaimsOf(ctx, student.ID)
	former, formerErr := s.DB.FormerDetailsOf(ctx, student.ID)
	spare, err := s.DB.SpareCodes(ctx, student.ID)
	record := Record{Student: student, Code: s.Code(student), Entries: entries, Claims: claims, Former: former}
	for _, sealed := range spare {
		record.OtherCodes = append(record.OtherCodes, s.Keys.Unseal(sealed).Printed())
	}
	return record, errors.Join(claimsErr, formerErr, err)
}

// Delete removes a child with their whole ledger, for good.
func (s *Service) Delete(ctx context.Context, student store.Student, confirmed bool) error {
	if !confirmed {
		return problem.InField("erase_child", "erase_unconfirmed")
	}
	return s.Catalog.Write(ctx, func(tx *store.Tx) error {
		if err := rewards.Release(ctx, tx, student, s.Now()); err != nil {
			return err
		}
		return tx.DeleteStudent(ctx, student, s.Now().UnixMilli())
	})
}
