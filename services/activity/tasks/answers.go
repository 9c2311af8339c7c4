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
	Hidden bool // the question will be asked again, so it comes without its key and its explanation
}

// Wrong reports whether the answer earns nothing.
func (g Given) Wrong() bool { return g.ID != "" && !g.Hidden && !earns(g.Question, g.Chosen) }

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

// givenIn lists the answers in entries.
func givenIn(entries []model.Entry, found *answeredQuestions) (all []Given) {
	for _, entry := range entries {
		if !isTaskAttempt(entry) {
			continue
		}
		sheet := entry.Sheet()
		for _, answer := range sheet.Answers {
			if answer.Chosen != "" {
				all = append(all, Given{Day: entry.Day, Attempt: sheet.Number, Question: found.of(entry.Day, sheet, answer), Chosen: answer.Chosen})
			}
		}
	}
	return all
}

// lastAnswers keeps the last answer to each question that still exists.
func lastAnswers(all []Given) (last []Given) {
	places := make(map[[2]string]int, len(all))
	for _, given := range all {
		same := [2]string{given.ID, given.Prompt} // an ID is unique only within its task
		if at, seen := places[same]; seen {
			last[at] = given
		} else if given.ID != "" {
			places[same], last = len(last), append(last, given)
		}
	}
	return last
}

// reviewOf lists a student's answers to a task: those of the attempt that counts, and then any other questions that they were asked.
// counting is that attempt's index among the day's attempts, or -1.
func reviewOf(task model.Task, day []model.Entry, counting int) []Given {
	found := &answeredQuestions{pools: map[civil.Day][]model.Task{task.Day: {task}}}
	attempts := slices.DeleteFunc(slices.Clone(day), func(entry model.Entry) bool { return !isTaskAttempt(entry) })
	var review []Given
	if counting >= 0 {
		review = lastAnswers(givenIn(attempts[counting:counting+1], found))
	}
	others := slices.DeleteFunc(lastAnswers(givenIn(attempts, found)), func(given Given) bool {
		return slices.ContainsFunc(review, func(counted Given) bool { return counted.ID == given.ID })
	})
	slices.SortStableFunc(others, func(a, b Given) int { return cmp.Compare(a.Attempt, b.Attempt) })
	return append(review, others...)
}

// Version changes when the question's wording does.
func (g Given) Version() string { return versionOf([]model.Question{g.Question}) }

// Answered lists every answer in a student's whole ledger.
func (s *Service) Answered(ctx context.Context, campaignID int64, entries []model.Entry) (all []Given, err error) {
	found, err := s.lookUp(ctx, campaignID, entries)
	if err != nil {
		return nil, err
	}
	if all = givenIn(entries, &found); len(all) == 0 {
		return nil, nil
	}
	coming, err := s.Coming(ctx, campaignID)
	if err != nil {
		return nil, err
	}
	return coming.hide(all), nil
}

// Mistakes lists the questions whose last answer was wrong, the latest first. It leaves out those whose answers are still secret.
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
