package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

const (
	demoSlug     = "demo"
	inventedMark = "虚构演示"
	demoTitle    = "书香少年打卡（" + inventedMark + "）"
	// scriptedSchool has a class that a script seems to check in, so that the fair-play review has something to find.
	scriptedSchool = 7
)

var demoSize = Size{Students: 2000, Schools: 30, Days: 21}

// Demo makes sure that the demo campaign is running today, and returns the code of a student who hasn't checked in yet.
// When it is called again on a later day, it fills in the days between.
func (s *Service) Demo(ctx context.Context) (secret.Code, error) {
	campaign, err := s.demoCampaign(ctx)
	if err != nil {
		return "", err
	}
	var students []model.Student
	err = s.DB.EachStudent(ctx, campaign.ID, func(student model.Student) error {
		students = append(students, student)
		return nil
	})
	if err != nil {
		return "", fmt.Errorf("loading the demo's students: %w", err)
	}
	if len(students) == 0 {
		return "", errors.New("the demo campaign has no students")
	}
	slices.SortFunc(students, func(a, b model.Student) int { return cmp.Compare(a.ID, b.ID) })
	calendar, err := s.ensureTasks(ctx, campaign)
	if err != nil {
		return "", fmt.Errorf("adding the demo's tasks: %w", err)
	}
	today := campaign.Today(s.Now())
	turn := 0
	err = s.addAttempts(ctx, campaign, nil, func(index int) (habit, civil.Day) {
		random := seededRand(index, 1)
		division := campaign.Divisions.Of(students[index].Grade)
		taskOn := func(day civil.Day) model.Task {
			slots := calendar[day-campaign.First]
			if slots[division].Draw == 0 {
				return slots[0]
			}
			return slots[division]
		}
		switch student := students[index]; {
		case index == 0:
			return habit{misses: 0, skill: 0.8, taskOn: taskOn}, today - 1
		case student.School == schoolName(scriptedSchool) && student.Class == students[0].Class:
			turn++
			return habit{misses: 0.1, skill: 0.7, taskOn: taskOn, turn: turn}, today - 1
		case random.IntN(5) < 2:
			return habit{misses: 0.15 * random.Float64(), skill: random.Float64(), taskOn: taskOn}, today - 1
		default:
			return habit{misses: 0.08 * random.Float64(), skill: 0.3 + 0.6*random.Float64(), taskOn: taskOn}, today
		}
	})
	if err != nil {
		return "", fmt.Errorf("adding the demo's check-ins: %w", err)
	}
	if err := s.addReadings(ctx, campaign, students); err != nil {
		return "", fmt.Errorf("adding the demo's readings: %w", err)
	}
	// Staff may have renamed the school since, which is no reason to refuse to start.
	if err := s.ensureTyphoon(ctx, campaign); err != nil && !problem.Is(err, problem.Invalid) {
		return "", fmt.Errorf("adding the demo's granted day: %w", err)
	}
	if err := s.ensureRequests(ctx, students[0]); err != nil {
		return "", fmt.Errorf("adding the demo's requests: %w", err)
	}
	return s.Keys.Decrypt(students[0].EncryptedCode), nil
}

// demoCampaign returns the demo campaign. It creates a missing one, and moves the dates of one that has ended.
func (s *Service) demoCampaign(ctx context.Context) (*model.Campaign, error) {
	campaign, err := s.Campaigns.Catalog.BySlug(ctx, demoSlug)
	switch {
	case problem.Is(err, problem.NotFound):
		return s.createDemo(ctx)
	case err != nil:
		return nil, err
	case !strings.Contains(campaign.Title, inventedMark):
		return nil, fmt.Errorf("a campaign named %q exists, and its title doesn't mark it as invented (%s): "+
			"use another --data folder for the demo", demoSlug, inventedMark)
	case campaign.Final():
		return nil, errors.New("the demo campaign's results are final: start without --demo, or use another --data folder")
	case campaign.Today(s.Now()) > campaign.Last:
		form := campaigns.FormOf(campaign)
		today := campaign.Today(s.Now())
		form["start"], form["end"] = (today - civil.Day(demoSize.Days)).String(), (today + daysAhead).String()
		if err := s.Campaigns.Update(ctx, access.Operator(), campaign.ID, form, confirm.Anything()); err != nil {
			return nil, err
		}
	}
	return s.Campaigns.Catalog.ByID(ctx, campaign.ID)
}

func (s *Service) createDemo(ctx context.Context) (*model.Campaign, error) {
	settings, err := campaigns.FormOfKind(string(model.ReadingKind))
	if err != nil {
		return nil, err
	}
	maps.Copy(settings, campaigns.Form{"title": demoTitle, "bonus_credits": "20", "divisions": "低年级=1-3,高年级=4-6"})
	campaign, err := s.create(ctx, demoSlug, settings, demoSize.Days)
	if err != nil {
		return nil, err
	}
	if err := s.enrol(ctx, campaign, demoSize, demoSchoolOf); err != nil {
		return nil, fmt.Errorf("adding the demo's students: %w", err)
	}
	if err := s.addDistricts(ctx, campaign.ID); err != nil {
		return nil, fmt.Errorf("adding the demo's districts: %w", err)
	}
	if err := s.addRewards(ctx, campaign); err != nil {
		return nil, fmt.Errorf("adding the demo's rewards: %w", err)
	}
	if err := s.addBranding(ctx, campaign); err != nil {
		return nil, fmt.Errorf("adding the demo's branding: %w", err)
	}
	return s.Campaigns.Catalog.ByID(ctx, campaign.ID)
}

// demoSchoolOf gives every school 20 students. For the rest it takes the lesser of two random schools, so that sizes vary.
func demoSchoolOf(index int) int {
	if index < demoSize.Schools*20 {
		return index % demoSize.Schools
	}
	random := seededRand(index, 2)
	return min(random.IntN(demoSize.Schools), random.IntN(demoSize.Schools))
}

func (s *Service) addDistricts(ctx context.Context, campaignID int64) error {
	districts := []string{"东湖区", "西岭区", "南湾区"}
	return s.Campaigns.Catalog.Write(ctx, func(tx *store.Tx) error {
		schools, err := tx.Schools(ctx, campaignID)
		if err != nil {
			return err
		}
		for i, school := range schools {
			school.District = districts[i%len(districts)]
			if err := tx.SaveSchool(ctx, school); err != nil {
				return err
			}
		}
		return tx.Edited(ctx, campaignID, store.ContentEdit())
	})
}
