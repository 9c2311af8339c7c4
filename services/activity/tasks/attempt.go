package tasks

import (
	"context"
	"errors"
	"strconv"

	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/problem"
)

// Answers is a student's form: day, version, attempt (its number, from 1), and the chosen letters in each AnswerField.
type Answers map[string]string

// AnswerField names the field that answers the question at an index.
func AnswerField(index int) string { return "answer_" + strconv.Itoa(index+1) }

const (
	usedUp    ledger.Outcome = "no_attempts_left"
	outOfTurn ledger.Outcome = "out_of_turn"
)

// Attempt marks answers to today's task, and returns once the score is on disk.
// If an attempt of that number has been made, it adds nothing and returns ledger.Already.
func (s *Service) Attempt(ctx context.Context, campaign *model.Campaign, student model.Student, answers Answers) (ledger.Outcome, error) {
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
	entry, task, err := s.marked(ctx, campaign, student, answers)
	if err != nil {
		return "", err
	}
	draft := ledger.Draft{Entry: entry, Admit: admit(entry.Sheet().Number, task.Attempts)}
	if sizeOf(task) == 0 {
		draft.Source, draft.Answers, draft.Admit = model.FromTap, "", ledger.Once
	}
	outcome, err := s.Queue.Append(ctx, campaign.ID, draft)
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

// marked returns the entry that answers would make. A task without questions is handed in only where that is the way to check in.
func (s *Service) marked(
	ctx context.Context, campaign *model.Campaign, student model.Student, answers Answers,
) (entry model.Entry, task model.Task, err error) {
	now := s.Now()
	if task, err = s.taskFor(ctx, campaign, divisionOf(campaign, student), campaign.Today(now)); err != nil {
		return entry, task, err
	}
	sheet := model.AnswerSheet{TaskKey: task.Key, Credits: task.Credits}
	if sheet.Number, err = strconv.Atoi(answers["attempt"]); err != nil || sheet.Number < 1 {
		return entry, task, problem.New(problem.Invalid, "bad_request")
	}
	if sizeOf(task) == 0 && (IsEmpty(task) || campaign.CheckingIn != model.ByTask) {
		return entry, task, taskChanged()
	}
	sheet.Answers, err = s.paperFor(task, student.ID, sheet.Number).mark(answers)
	return ledger.Attempt(student.ID, task.Day, campaign.BaseCredits, now, model.FromTask).Answered(sheet), task, err
}

// ScoredAlike reports whether today's attempt of the answers' number is known to have scored what they would.
func (s *Service) ScoredAlike(ctx context.Context, campaign *model.Campaign, student model.Student, answers Answers) bool {
	shown, unread := s.Show(ctx, campaign, student, "")
	entry, task, unmarked := s.marked(ctx, campaign, student, answers)
	number := entry.Sheet().Number
	return errors.Join(unread, unmarked) == nil &&
		(sizeOf(task) == 0 || number <= len(shown.Made) && shown.Made[number-1].Score == entry.Score)
}

// admit lets in only the next attempt. It runs while the student's row is locked.
func admit(number, limit int) func([]model.Entry) ledger.Outcome {
	return func(day []model.Entry) ledger.Outcome {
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
