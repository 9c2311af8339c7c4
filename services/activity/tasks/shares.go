package tasks

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/civil"
)

// Share counts the answers to one question.
type Share struct {
	model.Question
	Answers, Correct int
	Choices          [MaxOptions]int
}

// Shares counts the answers to each question of a slot's task, in all attempts that aren't voided.
func (s *Service) Shares(ctx context.Context, actor access.Actor, campaign *model.Campaign, slot Slot) ([]Share, error) {
	task, err := s.Asked(ctx, actor, campaign, slot)
	if err != nil {
		return nil, err
	}
	return s.shares(ctx, campaign.ID, task)
}

// shares counts the answers to tasks, which must all be of one day.
func (s *Service) shares(ctx context.Context, campaignID int64, tasks ...model.Task) (shares []Share, err error) {
	indexOf := map[questionRef]int{}
	for _, task := range tasks {
		for _, question := range task.Questions {
			ref := refOf(task.Key, question.ID)
			if _, listed := indexOf[ref]; listed {
				continue
			}
			indexOf[ref] = len(shares)
			shares = append(shares, Share{Question: question})
		}
	}
	if len(shares) == 0 {
		return nil, nil
	}
	err = eachLedger(ctx, s.DB.Queries, campaignID, tasks[0].Day, func(day []model.Entry) {
		for _, attempt := range validSheets(day) {
			sheet := attempt.Sheet()
			for _, answer := range sheet.Answers {
				if at, asked := indexOf[refOf(sheet.TaskKey, answer.Question)]; asked && answer.Chosen != "" {
					shares[at].add(answer.Chosen, 1)
				}
			}
		}
	})
	return shares, err
}

func (s *Share) add(chosen string, times int) {
	s.Answers += times
	if chosen == s.Right {
		s.Correct += times
	}
	for _, letter := range chosen {
		s.Choices[letter-'A'] += times
	}
}

const (
	// fewestAnswers keeps a public share from revealing how any one child did.
	fewestAnswers = 10
	// hardestLifetime is how long an ended day's hardest question is cached, unless its tasks change.
	hardestLifetime = 30 * time.Minute
)

type hardestVersion struct {
	tasks  [sha256.Size]byte
	since  int64
	purged bool
}

// hardestKey tells a day within its week from the day alone, since more of its questions may have been asked for the last time by then.
type hardestKey struct {
	campaignDay
	questions int
}

// askedUntil narrows tasks to the questions that aren't asked after a day, and counts those.
func (c Coming) askedUntil(tasks []model.Task, last civil.Day) (narrowed []model.Task, count int) {
	for _, task := range tasks {
		task.Questions = slices.DeleteFunc(slices.Clone(task.Questions), func(question model.Question) bool { return c.last(question) > last })
		narrowed, count = append(narrowed, task), count+len(task.Questions)
	}
	return narrowed, count
}

// Hardest returns the question with the lowest share of right answers in a range of ended days. It is zero if no answer was wrong.
// It passes over questions that are asked after the range, even once those days are over, so that a bulletin doesn't change then.
func (s *Service) Hardest(ctx context.Context, campaign *model.Campaign, first, last civil.Day) (hardest Share, err error) {
	coming, err := s.Coming(ctx, campaign.ID)
	if err != nil {
		return hardest, err
	}
	for day := first; day <= last; day++ {
		key := campaignDay{campaignID: campaign.ID, day: day}
		tasks, err := s.cached(ctx, key)
		if err != nil {
			return hardest, err
		}
		tasks, count := coming.askedUntil(tasks, last)
		version := hardestVersion{
			tasks: sha256.Sum256(fmt.Append(nil, tasks)), since: s.Now().Truncate(hardestLifetime).Unix(), purged: campaign.Purged(),
		}
		counted := hardestKey{campaignDay: key, questions: count}
		ofDay, err := s.hardest.AtOrBefore(ctx, counted, version, func(ctx context.Context) (Share, error) {
			shares, err := s.shares(ctx, campaign.ID, tasks...)
			if err != nil {
				return Share{}, err
			}
			return hardestOf(shares...), nil
		})
		if err != nil {
			return hardest, err
		}
		if coming.last(ofDay.Question) <= last { // the cache may have returned an older choice
			hardest = hardestOf(hardest, ofDay)
		}
	}
	return hardest, nil
}

func hardestOf(shares ...Share) (hardest Share) {
	for _, share := range shares {
		eligible := share.Answers >= fewestAnswers && share.Correct < share.Answers && !share.Struck
		eligible = eligible && share.Picture == "" // a bulletin is text, and such a question makes no sense without its picture
		if eligible && (hardest.Answers == 0 || share.Correct*hardest.Answers < hardest.Correct*share.Answers) {
			hardest = share
		}
	}
	return hardest
}
