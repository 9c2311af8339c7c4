package tasks

import (
	"context"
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
	perfect   ledger.Outcome = "full_marks"
)

// Attempt marks answers to today's task, and returns after the entry is committed.
// If an attempt with that number exists, it adds nothing and returns ledger.Already.
func (s *Service) Attempt(ctx context.Context, campaign *model.Campaign, student model.Student, answers Answers) (ledger.Outcome, error) {
	now := s.Now()
	today := campaign.Today(now)
	if err := ledger.MayTakePart(student); err != nil {
		return "", err
	}
	switch {
	case campaign.PhaseAt(now) != scoring.Open:
		return "", problem.New(problem.Conflict, "task_closed")
	case answers["day"] != today.String():
		return "", problem.New(problem.Conflict, "task_other_day")
	}
	entry, task, err := s.markAttempt(ctx, campaign, student, answers)
	if err != nil {
		return "", err
	}
	draft := ledger.Draft{Entry: entry, Admit: admit(campaign, task, entry.Sheet().Number)}
	if paperSize(task) == 0 {
		draft.Source, draft.Answers, draft.Admit = model.FromTap, "", ledger.Once
	}
	draft.Admit = ledger.UnlessFaked(draft.Admit)
	outcome, err := s.Queue.Append(ctx, campaign.ID, draft)
	switch outcome {
	case usedUp:
		return "", problem.New(problem.Conflict, "task_used_up")
	case perfect:
		return "", problem.New(problem.Conflict, "task_full_marks")
	case ledger.DayVoided:
		return "", problem.New(problem.Conflict, "day_voided")
	case outOfTurn:
		return "", problem.New(problem.Invalid, "bad_request")
	case ledger.UnknownStudent:
		return "", problem.New(problem.SignedOut, "signed_out")
	default:
		return outcome, err
	}
}

// markAttempt marks answers and returns the entry to store. It accepts a task without questions only if tasks are the way to check in.
func (s *Service) markAttempt(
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
	if paperSize(task) == 0 && (IsEmpty(task) || campaign.CheckingIn != model.ByTask) {
		return entry, task, taskChanged()
	}
	sheet.Answers, err = s.paperFor(task, student.ID, sheet.Number).mark(answers)
	if err != nil {
		return entry, task, err
	}
	return ledger.OwnAttempt(student, task.Day, campaign.BaseCredits, now, model.FromTask).Answered(sheet), task, nil
}

// ScoredAlike reports whether today's stored attempt with the same number scored what these answers would. On an error it returns false.
func (s *Service) ScoredAlike(ctx context.Context, campaign *model.Campaign, student model.Student, answers Answers) bool {
	offer, err := s.Show(ctx, campaign, student, "")
	if err != nil {
		return false
	}
	entry, task, err := s.markAttempt(ctx, campaign, student, answers)
	if err != nil {
		return false
	}
	if paperSize(task) == 0 {
		return true
	}
	number := entry.Sheet().Number
	return number <= len(offer.Made) && offer.Made[number-1].Score == entry.Score
}

// admit returns a ledger check that accepts only the next attempt within the limit, and none after full marks.
// The check runs while the student's row is locked.
func admit(campaign *model.Campaign, task model.Task, number int) func([]model.Entry) ledger.Outcome {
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
		case made >= task.Attempts+undoneAttempts(day):
			return usedUp
		case hasFullMarks(campaign, task, day):
			return perfect
		case number > made+1:
			return outOfTurn
		default:
			return ledger.Accepted
		}
	}
}
