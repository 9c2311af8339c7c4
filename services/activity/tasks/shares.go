package tasks

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/civil"
)

// Share is how one question has been answered.
type Share struct {
	model.Question
	Answers, Correct int
	Choices          [MaxOptions]int
}

// Shares counts the answers to each question of a slot's task, in all attempts that stand.
func (s *Service) Shares(ctx context.Context, actor access.Actor, campaign *model.Campaign, slot Slot) ([]Share, error) {
	task, err := s.Open(ctx, actor, campaign, slot)
	if err != nil {
		return nil, err
	}
	return s.shares(ctx, campaign.ID, task)
}

// shares takes tasks of one day.
func (s *Service) shares(ctx context.Context, campaignID int64, tasks ...model.Task) (shares []Share, err error) {
	places := map[questionRef]int{}
	for _, task := range tasks {
		for _, question := range task.Questions {
			places[questionRef{taskKey: task.Key, id: question.ID}] = len(shares)
			shares = append(shares, Share{Question: question})
		}
	}
	if len(shares) == 0 {
		return nil, nil
	}
	return shares, eachLedger(ctx, s.DB.Queries, campaignID, tasks[0].Day, func(day []model.Entry) {
		for _, attempt := range standingSheets(day) {
			sheet := attempt.Sheet()
			for _, answer := range sheet.Answers {
				if at, asked := places[questionRef{taskKey: sheet.TaskKey, id: answer.Question}]; asked && answer.Chosen != "" {
					shares[at].add(answer.Chosen)
				}
			}
		}
	})
}

func (s *Share) add(chosen string) {
	if s.Answers++; chosen == s.Right {
		s.Correct++
	}
	for _, letter := range chosen {
		s.Choices[letter-'A']++
	}
}

const (
	// fewestAnswers keeps a public share from telling how any one child did.
	fewestAnswers = 10
	// hardestLifetime is how long an ended day's answers aren't read again, unless its tasks change.
	hardestLifetime = 30 * time.Minute
)

type hardestVersion struct {
	tasks  [sha256.Size]byte
	since  int64
	purged bool
}

// Hardest returns the question of some ended days with the lowest share of right answers. It is zero if none was got wrong.
func (s *Service) Hardest(ctx context.Context, campaign *model.Campaign, first, last civil.Day) (hardest Share, err error) {
	for day := first; day <= last; day++ {
		tasks, err := s.cached(ctx, campaignDay{campaignID: campaign.ID, day: day})
		if err != nil {
			return hardest, err
		}
		version := hardestVersion{
			tasks: sha256.Sum256(fmt.Append(nil, tasks)), since: s.Now().Truncate(hardestLifetime).Unix(), purged: campaign.Purged(),
		}
		ofDay, err := s.hardest.AtOrBefore(ctx, campaignDay{
			campaignID: campaign.ID, day: day,
		}, version, func(ctx context.Context) (Share, error) {
			shares, err := s.shares(ctx, campaign.ID, tasks...)
			return hardestOf(shares...), err
		})
		if err != nil {
			return hardest, err
		}
		hardest = hardestOf(hardest, ofDay)
	}
	return hardest, nil
}

func hardestOf(shares ...Share) (hardest Share) {
	for _, share := range shares {
		worthSaying := share.Answers >= fewestAnswers && share.Correct < share.Answers && !share.Struck
		if worthSaying && (hardest.Answers == 0 || share.Correct*hardest.Answers < hardest.Correct*share.Answers) {
			hardest = share
		}
	}
	return hardest
}
