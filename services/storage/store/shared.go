package store

import (
	"context"
	"slices"
	"time"

	"daka/services/domain/model"
	"daka/services/platform/batch"
)

// sharedTimeout is how long a student's request waits for a database that hangs.
const sharedTimeout = 5 * time.Second

// Shared has the reads that every student's request makes. Concurrent calls are batched into one query, which is as fresh as a query
// of their own. Callers may get the same result, so they must not change it.
type Shared struct {
	students *batch.Queue[int64, model.Student]
	entries  *batch.Queue[int64, []model.Entry]
	claims   *batch.Queue[int64, []model.Claim]
	listings *batch.Queue[[]int64, map[int64]model.BoardListing]
	readings *batch.Queue[int64, []model.Reading]
	rewards  *batch.Queue[int64, bool]
}

func newShared(q Queries) Shared {
	return Shared{
		students: batch.Lookup(sharedTimeout, q.StudentsByID),
		entries:  batch.Lookup(sharedTimeout, q.entriesByStudent),
		claims:   batch.Lookup(sharedTimeout, q.ClaimsByStudent),
		readings: batch.Lookup(sharedTimeout, q.Readings),
		rewards:  batch.Distinct(sharedTimeout, q.offersRewards),
		listings: batch.New(sharedTimeout, func(ctx context.Context, lists [][]int64) ([]map[int64]model.BoardListing, error) {
			found, err := q.listings(ctx, slices.Concat(lists...))
			if err != nil {
				return nil, err
			}
			return slices.Repeat([]map[int64]model.BoardListing{found}, len(lists)), nil
		}),
	}
}

// Student finds a student by id.
func (s Shared) Student(ctx context.Context, id int64) (model.Student, error) {
	student, err := s.students.Do(ctx, id)
	if err != nil {
		return model.Student{}, err
	}
	if student.ID == 0 {
		return model.Student{}, ErrNotFound
	}
	return student, nil
}

// Entries returns a student's ledger, by day and sequence, without MadeAt, StaffID, Reason and Answers.
func (s Shared) Entries(ctx context.Context, studentID int64) ([]model.Entry, error) {
	return s.entries.Do(ctx, studentID)
}

// Claims lists a student's claims, the latest first.
func (s Shared) Claims(ctx context.Context, studentID int64) ([]model.Claim, error) {
	return s.claims.Do(ctx, studentID)
}

// Listings returns board listings by student ID, except for deleted and disqualified students. It may hold other students too.
func (s Shared) Listings(ctx context.Context, studentIDs []int64) (map[int64]model.BoardListing, error) {
	return s.listings.Do(ctx, studentIDs)
}

// OffersRewards reports whether a campaign has a reward that isn't withdrawn.
func (s Shared) OffersRewards(ctx context.Context, campaignID int64) (bool, error) {
	return s.rewards.Do(ctx, campaignID)
}

// Readings lists a student's readings, by day.
func (s Shared) Readings(ctx context.Context, studentID int64) ([]model.Reading, error) {
	return s.readings.Do(ctx, studentID)
}
