package tasks

import (
	"context"
	"fmt"

	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/storage/store"
)

// IndexQuestions indexes the questions of each task that was saved, restored or upgraded since its last run. It takes a short
// transaction for each task, so that a large import holds up no check-in. Until then, a task's answers are looked up in its whole pool.
func (s *Service) IndexQuestions(ctx context.Context) error {
	waiting, err := s.DB.UnindexedTasks(ctx)
	if err != nil {
		return fmt.Errorf("listing the tasks to index: %w", err)
	}
	pacer := s.DB.Pacer()
	for _, task := range waiting {
		if err := pacer.Write(ctx, func(tx *store.Tx) error { return tx.IndexTask(ctx, task, assignIDs) }); err != nil {
			return fmt.Errorf("indexing the questions of %s: %w", task.Day, err)
		}
	}
	return nil
}

// answeredQuestions holds the questions of one student's answers, and no others.
type answeredQuestions struct {
	campaignID int64
	indexed    map[store.TaskRef]bool
	own, bank  map[int64]model.Question
	pools      map[civil.Day][]model.Task // of the days whose tasks aren't indexed yet
}

// lookUp loads the questions that entries answer. Its cost doesn't depend on the size of pools or of the bank.
func (s *Service) lookUp(ctx context.Context, campaignID int64, entries []model.Entry) (found answeredQuestions, err error) {
	campaign, err := s.Catalog.ByID(ctx, campaignID)
	if err != nil {
		return found, err
	}
	found = answeredQuestions{campaignID: campaignID, bank: map[int64]model.Question{}, pools: map[civil.Day][]model.Task{}}
	if s.rehearsal == nil {
		if found.indexed, err = s.DB.IndexedTasks(ctx, campaignID, campaign.First, campaign.Last); err != nil {
			return found, fmt.Errorf("listing the tasks: %w", err)
		}
	}
	var refs, numbers []int64
	for _, entry := range entries {
		if !isTaskAttempt(entry) || !campaign.Includes(entry.Day) {
			continue
		}
		sheet := entry.Sheet()
		task := store.TaskRef{CampaignID: campaignID, Day: entry.Day, Key: sheet.TaskKey}
		indexed, stored := found.indexed[task]
		for _, answer := range sheet.Answers {
			switch number := model.BankNumber(answer.Question); {
			case s.rehearsal != nil, number == 0 && stored && !indexed:
				if found.pools[entry.Day], err = s.cached(ctx, campaignDay{campaignID: campaignID, day: entry.Day}); err != nil {
					return found, err
				}
			case number != 0:
				numbers = append(numbers, number)
			case indexed:
				refs = append(refs, task.Question(answer.Question))
			}
		}
	}
	return found, found.load(ctx, s.DB, refs, numbers)
}

func (a *answeredQuestions) load(ctx context.Context, db *store.DB, refs, numbers []int64) (err error) {
	if len(refs) > 0 {
		if a.own, err = db.IndexedQuestions(ctx, a.campaignID, refs); err != nil {
			return fmt.Errorf("loading the answered questions: %w", err)
		}
	}
	if len(numbers) == 0 {
		return nil
	}
	questions, err := db.BankQuestions(ctx, a.campaignID, numbers...)
	if err != nil {
		return fmt.Errorf("loading the answered questions of the bank: %w", err)
	}
	for _, question := range questions {
		a.bank[question.Number] = question.Question
	}
	return nil
}

// of returns an answer's question, or zero if staff have removed it.
func (a *answeredQuestions) of(day civil.Day, sheet model.AnswerSheet, answer model.Answer) model.Question {
	if question, found := questionOf(a.pools[day], sheet, answer); found {
		return question
	}
	if number := model.BankNumber(answer.Question); number != 0 {
		return a.bank[number]
	}
	return a.own[store.TaskRef{Day: day, Key: sheet.TaskKey}.Question(answer.Question)]
}
