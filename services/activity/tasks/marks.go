package tasks

import (
	"context"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

const studentsAtOnce = 400

// Effect is what a correction does to the attempts that were made.
type Effect struct {
	Attempts   int // that are marked otherwise
	Gain, Lose int // students, by the day's best score
	Detached   int // attempts that keep their mark for a question that is removed or rewritten
}

func (e Effect) plus(other Effect) Effect {
	return Effect{
		Attempts: e.Attempts + other.Attempts, Gain: e.Gain + other.Gain, Lose: e.Lose + other.Lose, Detached: e.Detached + other.Detached,
	}
}

// kinds says which of the counts aren't zero.
func (e Effect) kinds() Effect {
	return Effect{Attempts: min(e.Attempts, 1), Gain: min(e.Gain, 1), Lose: min(e.Lose, 1), Detached: min(e.Detached, 1)}
}

// Unconfirmed refuses a correction until its effect has been agreed to, and holds the preview of it.
type Unconfirmed struct {
	Effect
	Growing bool // the effect includes today's attempts, of which more may come
	Digest  confirm.Digest
	refusal error
}

func (u *Unconfirmed) Error() string { return u.refusal.Error() }

// Unwrap returns the refusal of confirm.Answer.Check.
func (u *Unconfirmed) Unwrap() error { return u.refusal }

// Summary puts the effect into words.
func (e Effect) Summary() *problem.Problem {
	return problem.New(problem.Conflict, "task_remarks", "Count", e.Attempts, "Gain", e.Gain, "Lose", e.Lose, "Detached", e.Detached)
}

// standingSheets returns those of a student's entries of one day that hold answers and aren't voided.
func standingSheets(day []model.Entry) []model.Entry {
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
			key[questionRef{taskKey: task.Key, id: question.ID}] = &task.Questions[i]
		}
	}
	return key
}

// mark returns an attempt as the key marks it, and how many of its questions the key has.
func (k answerKey) mark(attempt model.Entry) (marked model.Entry, known int) {
	sheet := attempt.Sheet()
	for i, answer := range sheet.Answers {
		if question := k[questionRef{taskKey: sheet.TaskKey, id: answer.Question}]; question != nil {
			sheet.Answers[i].Right, known = earns(*question, answer.Chosen), known+1
		}
	}
	return attempt.Answered(sheet), known
}

// remarked returns those of a student's standing attempts of one day that the key marks otherwise, with their new marks.
func (k answerKey) remarked(day []model.Entry) (attempts []model.Entry) {
	for _, attempt := range standingSheets(day) {
		if marked, _ := k.mark(attempt); marked != attempt {
			attempts = append(attempts, marked)
		}
	}
	return attempts
}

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
	arrived, err := q.Arrived(ctx, campaignID, day)
	for ids := range slices.Chunk(arrived, studentsAtOnce) {
		entries, err := q.EntriesBetween(ctx, ids, day, day)
		if err != nil {
			return err
		}
		byStudent(entries, visit)
	}
	return err
}

// add counts what replacing a day's tasks does to one student.
func (e *Effect) add(was, now answerKey, day []model.Entry) {
	var before, after int64
	scored := model.ScoringEntries(day)
	for _, attempt := range day {
		if attempt.Kind != scoring.Attempt || attempt.VoidedIn(scored) {
			continue
		}
		marked := attempt
		if attempt.Answers != "" {
			var known int
			_, wereKnown := was.mark(attempt)
			if marked, known = now.mark(attempt); known < wereKnown {
				e.Detached++
			}
		}
		if before, after = max(before, attempt.Score), max(after, marked.Score); marked != attempt {
			e.Attempts++
		}
	}
	if after > before {
		e.Gain++
	} else if after < before {
		e.Lose++
	}
}
