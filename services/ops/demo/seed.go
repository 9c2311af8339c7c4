// Package demo creates campaigns of invented students: Demo for trying Daka out, and Seed for measuring it.
package demo

import (
	"context"
	"errors"
	"maps"
	"time"

	"daka/services/activity/notices"
	"daka/services/activity/rewards"
	"daka/services/activity/tasks"
	"daka/services/core/access"
	"daka/services/core/bulk"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/platform/input"
	"daka/services/platform/secret"
	"daka/services/school/daygrants"
	"daka/services/storage/store"
)

const daysAhead = 9

// Service invents campaigns.
type Service struct {
	DB        *store.DB
	Keys      *secret.Keys
	Campaigns *campaigns.Service
	Bulk      *bulk.Service
	Rewards   *rewards.Service
	Tasks     *tasks.Service
	Notices   *notices.Service
	DayGrants *daygrants.Service
	Now       func() time.Time
}

// Size is the size of an invented campaign.
type Size struct {
	Students, Schools, Days int
}

func (s Size) check() error {
	var check input.Checker
	for _, limit := range []struct {
		field              string
		value, least, most int
	}{
		{"students", s.Students, 1, 10_000_000},
		{"schools", s.Schools, 1, min(max(s.Students, 1), 100_000)},
		{"days", s.Days, 0, 356},
	} {
		if limit.value < limit.least || limit.value > limit.most {
			check.Fail(limit.field, "number_range", "Min", limit.least, "Max", limit.most)
		}
	}
	return check.Problems.Err()
}

// Seed creates a running campaign of consenting students, with check-ins on past days and none today.
// If it fails, it deletes the campaign again.
func (s *Service) Seed(ctx context.Context, slug string, size Size, progress ledger.Progress) error {
	if err := size.check(); err != nil {
		return err
	}
	campaign, err := s.create(ctx, slug, campaigns.Form{"title": slug + "（虚构数据 invented data）"}, size.Days)
	if err != nil {
		return err
	}
	if err := s.populate(ctx, campaign, size, progress); err != nil {
		ctx := context.WithoutCancel(ctx)
		return errors.Join(err, s.DB.Write(ctx, func(tx *store.Tx) error { return tx.DeleteCampaign(ctx, campaign.ID) }))
	}
	return nil
}

func (s *Service) populate(ctx context.Context, campaign *model.Campaign, size Size, progress ledger.Progress) error {
	if err := s.enrol(ctx, campaign, size, func(index int) int { return index % size.Schools }); err != nil {
		return err
	}
	yesterday := campaign.Today(s.Now()) - 1
	return s.addAttempts(ctx, campaign, progress, func(index int) (habit, civil.Day) {
		return habit{misses: 0.02, skill: seededRand(index, 1).Float64()}, yesterday
	})
}

func (s *Service) create(ctx context.Context, slug string, settings campaigns.Form, daysBehind int) (*model.Campaign, error) {
	form := campaigns.NewForm()
	zone, err := time.LoadLocation(form["zone"])
	if err != nil {
		return nil, err
	}
	today := civil.DayOf(s.Now(), zone)
	maps.Copy(form, settings)
	form["slug"] = slug
	form["start"], form["end"] = (today - civil.Day(daysBehind)).String(), (today + daysAhead).String()
	return s.Campaigns.Create(ctx, access.Operator(), form)
}

func (s *Service) enrol(ctx context.Context, campaign *model.Campaign, size Size, schoolOf func(index int) int) error {
	enrolled := make([]int, size.Schools)
	return s.runImport(ctx, campaign, size.Students, nil, func(chunk *bulk.Chunk, index int) {
		school := schoolOf(index)
		student := inventStudent(index, school, enrolled[school])
		student.EncryptedCode = s.Keys.Encrypt(secret.NewCode())
		student.ConsentedAt = s.Now().UnixMilli()
		chunk.Added = append(chunk.Added, student)
		enrolled[school]++
	})
}

// addAttempts invents each student's attempts, from the campaign's first day to the day that habitOf returns.
// It leaves out those that are already stored, and those whose time hasn't come.
func (s *Service) addAttempts(
	ctx context.Context, campaign *model.Campaign, progress ledger.Progress, habitOf func(index int) (habit, civil.Day),
) error {
	ids, err := s.DB.StudentIDs(ctx, campaign.ID)
	if err != nil {
		return err
	}
	now := s.Now().UnixMilli()
	return s.runImport(ctx, campaign, len(ids), progress, func(chunk *bulk.Chunk, index int) {
		habit, last := habitOf(index)
		for day := campaign.First; day <= min(last, campaign.Last); day++ {
			if attempt, ok := inventAttempt(index, habit, campaign, day); ok && attempt.MadeAt <= now {
				attempt.StudentID = ids[index]
				chunk.Attempts = append(chunk.Attempts, attempt)
			}
		}
	})
}

// runImport starts a bulk import, whose chunks add fills, one student at a time.
func (s *Service) runImport(
	ctx context.Context, campaign *model.Campaign, students int, progress ledger.Progress, add func(*bulk.Chunk, int),
) error {
	return s.Bulk.Run(ctx, bulk.Job{
		CampaignID: campaign.ID, Progress: progress,
		Commit: func(tx *store.Tx) error { return tx.Edited(ctx, campaign.ID, store.RosterEdit()) },
		Chunks: func(yield func(bulk.Chunk) bool) {
			var chunk bulk.Chunk
			for index := range students {
				add(&chunk, index)
				if len(chunk.Added)+len(chunk.Attempts) >= bulk.ChunkRows || index == students-1 {
					if !yield(chunk) {
						return
					}
					chunk = bulk.Chunk{}
				}
			}
		},
	})
}
