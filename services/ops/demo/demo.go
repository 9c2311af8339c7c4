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
	// scriptedSchool has a class whose check-ins aren't the children's own.
	scriptedSchool = 7
)

var demoSize = Size{Students: 2000, Schools: 30, Days: 21}

// Demo makes sure that a lively campaign is running today, and returns the code of a student
// who is yet to check in. On a later day, it invents the days in between.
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
	if err != nil || len(students) == 0 {
		return "", errors.Join(errors.New("the demo campaign has no students"), err)
	}
	slices.SortFunc(students, func(a, b model.Student) int { return cmp.Compare(a.ID, b.ID) })
	calendar, err := s.ensureTasks(ctx, campaign)
	if err != nil {
		return "", err
	}
	today, turn := campaign.Today(s.Now()), 0
	err = s.act(ctx, campaign, nil, func(index int) (habit, civil.Day) {
		random, division := dice(index, 1), campaign.Divisions.Of(students[index].Grade)
		taskOn := func(day civil.Day) model.Task { return calendar[day-campaign.First][division] }
		switch student := students[index]; {
		case index == 0:
			return habit{misses: 0, skill: 0.8, taskOn: taskOn, turn: 0}, today - 1
		case student.School == schoolName(scriptedSchool) && student.Class == students[0].Class:
			turn++
			return habit{misses: 0.1, skill: 0.7, taskOn: taskOn, turn: turn}, today - 1
		case random.IntN(5) < 2:
			return habit{misses: 0.15 * random.Float64(), skill: random.Float64(), taskOn: taskOn, turn: 0}, today - 1
		default:
			return habit{misses: 0.08 * random.Float64(), skill: 0.3 + 0.6*random.Float64(), taskOn: taskOn, turn: 0}, today
		}
	})
	return s.Keys.Decrypt(students[0].EncryptedCode), cmp.Or(err, s.addReadings(ctx, campaign, students))
}

func (s *Service) demoCampaign(ctx context.Context) (*model.Campaign, error) {
	campaign, err := s.Campaigns.Catalog.BySlug(ctx, demoSlug)
	switch {
	case problem.Is(err, problem.NotFound):
		settings, _ := campaigns.FormOfKind(string(model.ReadingKind)) // which is one of them
		maps.Copy(settings, campaigns.Form{"title": demoTitle, "bonus_credits": "20", "divisions": "低年级=1-3,高年级=4-6"})
		if campaign, err = s.create(ctx, demoSlug, settings, demoSize.Days); err != nil {
			return nil, err
		}
		err = s.enrol(ctx, campaign, demoSize, func(index int) int {
			// The lesser of two throws makes schools of many sizes.
			random := dice(index, 2)
			if index < demoSize.Schools*20 {
				return index % demoSize.Schools
			}
			return min(random.IntN(demoSize.Schools), random.IntN(demoSize.Schools))
		})
		if err != nil {
			return nil, err
		}
		if err := errors.Join(s.addDistricts(ctx, campaign.ID), s.addRewards(ctx, campaign), s.addBranding(ctx, campaign)); err != nil {
			return nil, err
		}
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

func (s *Service) addDistricts(ctx context.Context, campaignID int64) error {
	districts := []string{"东湖区", "西岭区", "南湾区"}
	return s.Campaigns.Catalog.Write(ctx, func(tx *store.Tx) error {
		schools, err := tx.Schools(ctx, campaignID)
		for i, school := range schools {
			school.District = districts[i%len(districts)]
			err = errors.Join(err, tx.SaveSchool(ctx, school))
		}
		return errors.Join(err, tx.Edited(ctx, campaignID, store.ContentEdit()))
	})
}
