package tasks

import (
	"context"
	"errors"
	"strconv"

	"daka/services/ledger"
	"daka/services/problem"
	"daka/services/scoring"
	"daka/services/store"
)

// Answers is a student's form: day, version, attempt (its number, from 1), and a letter in each AnswerField.
type Answers map[string]string

// AnswerField names the field that answers the question at an index.
func AnswerField(index int) string { return "answer_" + strconv.Itoa(index+1) }

const (
	usedUp    ledger.Outcome = "no_attempts_left"
	outOfTurn ledger.Outcome = "out_of_turn"
)

// Attempt marks answers to today's task, and returns once the score is on disk.
// If an attempt of that number has been made, it adds nothing and returns ledger.Already.
func (s *Service) Attempt(ctx context.Context, campaign *store.Campaign, student store.Student, answers Answers) (ledger.Outcome, error) {
	now := s.Now()
	today := campaign.Today(now)
	switch err := ledger.MayTakePart(student); {
	case err != nil:
		return "", err
	case campaign.PhaseAt(now) != scoring.Open:
		return "", problem.New(problem.Conflict, "task_closed")
	case answers["day"] != today.String():
		return "", problem.New(problem.Conflict, "task_other_day")
	}
	task, err := taskOn(ctx, s.DB.Queries, campaign, today)
	if err != nil {
		return "", err
	}
	number, err := strconv.Atoi(answers["attempt"])
	if err != nil || number < 1 {
		return "", problem.New(problem.Invalid, "bad_request")
	}
	right, err := answers.mark(task.Questions)
	if err != nil {
		return "", err
	}
	entry := ledger.Attempt(student.ID, today, scoreOf(campaign, task, right), now, store.FromTask)
	outcome, err := s.Queue.Append(ctx, campaign.ID, ledger.Draft{Entry: entry, Admit: admit(number, task.Attempts)})
	switch outcome {
	case usedUp:
		return "", problem.New(problem.Conflict, "task_used_up")
	case outOfTurn:
		return "", problem.New(problem.Invalid, "bad_request")
	case ledger.UnknownStudent:
		return "", problem.New(problem.SignedOut, "signed_out")
	default:
		return outcome, err
	}
}

func scoreOf(campaign *store.Campaign, task store.Task, right int64) int64 {
	return campaign.BaseCredits + right*task.Credits
}

// ScoredAlike reports whether today's attempt of the answers' number is known to have scored what they would.
func (s *Service) ScoredAlike(ctx context.Context, campaign *store.Campaign, student store.Student, answers Answers) bool {
	shown, unread := s.Show(ctx, campaign, student, "")
	task, unfound := taskOn(ctx, s.DB.Queries, campaign, shown.Day)
	right, unmarked := answers.mark(task.Questions)
	number, _ := strconv.Atoi(answers["attempt"])
	return errors.Join(unread, unfound, unmarked) == nil && 1 <= number && number <= len(shown.Made) &&
		shown.Made[number-1].Score == scoreOf(campaign, task, right)
}

// mark counts the right answers. Every question needs an answer, so that a slip of the thumb costs no attempt.
func (a Answers) mark(questions []store.Question) (right int64, err error) {
	if len(questions) == 0 || a["version"] != versionOf(questions) {
		return 0, problem.New(problem.Conflict, "task_changed")
	}
	var unanswered problem.List
	for i, question := range questions {
		switch letter := a[AnswerField(i)]; {
		case !namesOption(letter, question.Options):
			unanswered.Add(problem.InField(AnswerField(i), "task_unanswered"))
		case letter == question.Right:
			right++
		}
	}
	return right, unanswered.Err()
}

// admit lets in only the next attempt. It runs while the student's row is locked.
func admit(number, limit int) func([]store.Entry) ledger.Outcome {
	return func(day []store.Entry) ledger.Outcome {
		made := 0
		for _, entry := range day {
			if isTaskAttempt(entry) {
				made++
			}
		}
		switch {
		case number <= made:
			return ledger.Already
		case made >= limit:
			return usedUp
		case number > made+1:
			return outOfTurn
		default:
			return ledger.Accepted
		}
	}
}
