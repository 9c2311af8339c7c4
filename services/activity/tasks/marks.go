package tasks

import (
	"context"
	"fmt"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

const studentsPerBatch = 400

// Effect is what a correction does to the attempts that were made.
type Effect struct {
	Attempts   int // attempts whose marks change
	Gain, Lose int // students whose best score of the day rises, or falls
	Detached   int // attempts that keep their mark for a question that is removed or rewritten
}

// Any reports whether the correction affects any attempt.
func (e Effect) Any() bool { return e != Effect{} }

func (e Effect) plus(other Effect) Effect {
	return Effect{
		Attempts: e.Attempts + other.Attempts, Gain: e.Gain + other.Gain, Lose: e.Lose + other.Lose, Detached: e.Detached + other.Detached,
	}
}

// kinds caps each count at 1, keeping only which kinds of change occur.
func (e Effect) kinds() Effect {
	return Effect{Attempts: min(e.Attempts, 1), Gain: min(e.Gain, 1), Lose: min(e.Lose, 1), Detached: min(e.Detached, 1)}
}

// Unconfirmed is the error for a change whose effect hasn't been confirmed, or that isn't the one confirmed. It holds the preview.
type Unconfirmed struct {
	Effect
	Growing     bool // the effect includes today's attempts, of which more may come
	Tasks       int  // how many tasks are set, from First to Last
	First, Last civil.Day
	Taken       problem.List // what a file's changed rows are taken for
	Digest      confirm.Digest
	refusal     error
}

func (u *Unconfirmed) Error() string { return u.refusal.Error() }

// Unwrap returns why the answer doesn't confirm the change.
func (u *Unconfirmed) Unwrap() error { return u.refusal }

// Summary returns the effect as a message for staff.
func (e Effect) Summary() *problem.Problem {
	if !e.Any() {
		return problem.New(problem.Conflict, "task_remarks_nothing")
	}
	if e.Detached == 0 {
		return problem.New(problem.Conflict, "task_remarks", "Count", e.Attempts, "Gain", e.Gain, "Lose", e.Lose)
	}
	return problem.New(problem.Conflict, "task_remarks_detached", "Count", e.Attempts, "Gain", e.Gain, "Lose", e.Lose, "Detached", e.Detached)
}

// validSheets filters a student's entries of one day to those that have answers and aren't voided.
func validSheets(day []model.Entry) []model.Entry {
	scored := model.ScoringEntries(day)
	return slices.DeleteFunc(slices.Clone(day), func(entry model.Entry) bool { return entry.Answers == "" || entry.VoidedIn(scored) })
}

// answerKey holds the questions of one day's tasks.
type answerKey map[questionRef]*model.Question

// questionRef is how an answer sheet refers to a question.
type questionRef struct {
	taskKey int
	id      string
}

func answerKeyOf(tasks []model.Task) answerKey {
	key := answerKey{}
	for _, task := range tasks {
		for i, question := range task.Questions {
			key[refOf(task.Key, question.ID)] = &task.Questions[i]
		}
	}
	return key
}

// mark returns an attempt as marked by the key, and how many of its questions the key contains.
func (k answerKey) mark(attempt model.Entry) (marked model.Entry, known int) {
	sheet := attempt.Sheet()
	for i, answer := range sheet.Answers {
		if question := k[refOf(sheet.TaskKey, answer.Question)]; question != nil {
			sheet.Answers[i].Right = earns(*question, answer.Chosen)
			known++
		}
	}
	return attempt.Answered(sheet), known
}

// regraded returns a student's valid attempts of one day whose marks the key changes, with their new marks.
func (k answerKey) regraded(day []model.Entry) (attempts []model.Entry) {
	for _, attempt := range validSheets(day) {
		if marked, _ := k.mark(attempt); marked != attempt {
			attempts = append(attempts, marked)
		}
	}
	return attempts
}

// byStudent calls visit with each student's entries. The entries must be sorted by student.
func byStudent(entries []model.Entry, visit func([]model.Entry)) {
	for len(entries) > 0 {
		count := 1
		for count < len(entries) && entries[count].StudentID == entries[0].StudentID {
			count++
		}
		visit(entries[:count])
		entries = entries[count:]
	}
}

// eachLedger visits the entries that each student has on a day.
func eachLedger(ctx context.Context, q store.Queries, campaignID int64, day civil.Day, visit func([]model.Entry)) error {
	arrived, err := q.ArrivedStudents(ctx, campaignID, day)
	if err != nil {
		return fmt.Errorf("listing the day's students: %w", err)
	}
	for ids := range slices.Chunk(arrived, studentsPerBatch) {
		entries, err := q.EntriesBetween(ctx, ids, day, day)
		if err != nil {
			return fmt.Errorf("loading the day's entries: %w", err)
		}
		byStudent(entries, visit)
	}
	return nil
}

// answeredOn returns the questions that have an answer on a day. A voided attempt's count too, since it may be restored.
func answeredOn(ctx context.Context, q store.Queries, campaignID int64, day civil.Day) (map[questionRef]bool, error) {
	answered := map[questionRef]bool{}
	err := eachLedger(ctx, q, campaignID, day, func(entries []model.Entry) {
		for _, entry := range entries {
			sheet := entry.Sheet()
			for _, answer := range sheet.Answers {
				answered[refOf(sheet.TaskKey, answer.Question)] = true
			}
		}
	})
	return answered, err
}

// add counts the effect on one student's day of replacing the answer key was by now.
func (e *Effect) add(was, now answerKey, day []model.Entry) {
	var before, after int64
	scored := model.ScoringEntries(day)
	for _, attempt := range day {
		if attempt.Kind != scoring.Attempt || attempt.VoidedIn(scored) {
			continue
		}
		marked := attempt
		if attempt.Answers != "" {
			_, wereKnown := was.mark(attempt)
			var known int
			marked, known = now.mark(attempt)
			if known < wereKnown {
				e.Detached++
			}
		}
		before = max(before, attempt.Score)
		after = max(after, marked.Score)
		if marked != attempt {
			e.Attempts++
		}
	}
	if after > before {
		e.Gain++
	} else if after < before {
		e.Lose++
	}
}
