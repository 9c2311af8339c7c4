package tasks

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"daka/services/domain/model"
	"daka/services/platform/civil"
)

// Given is one answer that a student gave, with the current version of its question. Question is zero if staff have removed it.
type Given struct {
	Day     civil.Day
	Attempt int
	model.Question
	Chosen string
}

// Wrong reports whether the answer earns nothing.
func (g Given) Wrong() bool { return g.ID != "" && !earns(g.Question, g.Chosen) }

// ChosenOptions returns the texts of the chosen options.
func (g Given) ChosenOptions() (options []string) {
	for i, option := range g.Options {
		if strings.Contains(g.Chosen, Letter(i)) {
			options = append(options, option)
		}
	}
	return options
}

// questionOf finds an answer's question among the tasks of its day.
func questionOf(tasks []model.Task, sheet model.AnswerSheet, answer model.Answer) (model.Question, bool) {
	for _, task := range tasks {
		at := slices.IndexFunc(task.Questions, func(question model.Question) bool { return question.ID == answer.Question })
		if at >= 0 && refOf(task.Key, answer.Question) == refOf(sheet.TaskKey, answer.Question) {
			return task.Questions[at], true
		}
	}
	return model.Question{}, false
}

// givenIn lists the answers in entries, which must all be of the tasks' day.
func givenIn(entries []model.Entry, tasks []model.Task) (all []Given) {
	for _, entry := range entries {
		if !isTaskAttempt(entry) {
			continue
		}
		sheet := entry.Sheet()
		for _, answer := range sheet.Answers {
			if answer.Chosen != "" {
				question, _ := questionOf(tasks, sheet, answer)
				all = append(all, Given{Day: entry.Day, Attempt: sheet.Number, Question: question, Chosen: answer.Chosen})
			}
		}
	}
	return all
}

// lastAnswers keeps the last answer to each question that still exists.
func lastAnswers(all []Given) (last []Given) {
	for _, given := range all {
		if at := slices.IndexFunc(last, func(earlier Given) bool { return earlier.ID == given.ID }); at >= 0 {
			last[at] = given
		} else if given.ID != "" {
			last = append(last, given)
		}
	}
	return last
}

// Answered lists every answer in a student's whole ledger.
func (s *Service) Answered(ctx context.Context, campaignID int64, entries []model.Entry) (all []Given, err error) {
	for _, entry := range entries {
		if entry.Answers != "" {
			tasks, err := s.cached(ctx, campaignDay{campaignID: campaignID, day: entry.Day})
			if err != nil {
				return nil, err
			}
			all = append(all, givenIn([]model.Entry{entry}, tasks)...)
		}
	}
	return all, nil
}

// Mistakes lists the questions whose last answer was wrong, the latest first. It leaves out today, whose answers are still secret.
func (s *Service) Mistakes(ctx context.Context, campaign *model.Campaign, student model.Student) ([]Given, error) {
	entries, err := s.entriesOf(ctx, student.ID, campaign.First, campaign.Today(s.Now())-1)
	if err != nil {
		return nil, fmt.Errorf("loading the ledger: %w", err)
	}
	all, err := s.Answered(ctx, campaign.ID, entries)
	if err != nil {
		return nil, err
	}
	mistakes := slices.DeleteFunc(lastAnswers(all), func(given Given) bool { return !given.Wrong() })
	slices.SortStableFunc(mistakes, func(a, b Given) int { return cmp.Compare(b.Day, a.Day) })
	return mistakes, nil
}
