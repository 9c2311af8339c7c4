package tasks

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"daka/services/domain/model"
	"daka/services/platform/problem"
)

// askedQuestion is a question as one attempt shows it.
type askedQuestion struct {
	model.Question
	order []int             // indexes of the stored options, in the order shown
	hash  [sha256.Size]byte // orders the pool, and seeds the shuffle of the options
}

// paper is the questions of one attempt. If too few questions are left to ask, struck ones fill the gap and count as right.
type paper struct {
	asked, struck []askedQuestion
}

// paperSize returns the number of questions in an attempt at a task.
func paperSize(task model.Task) (size int) {
	for _, question := range task.Questions {
		if !question.Struck {
			size++
		}
	}
	return min(size, cmp.Or(task.Draw, size))
}

// paperFor draws an attempt's questions with a keyed hash, so that a reload gives the same paper and nobody can predict one.
// Each question is hashed separately, so correcting one doesn't change the papers that don't include it.
func (s *Service) paperFor(task model.Task, studentID int64, attempt int) (p paper) {
	seed := s.Keys.Hash("task draws", fmt.Sprint(studentID, task.Day, attempt))
	task.Questions = sampleOf(task.Questions, sha256.Sum256(seed))
	pool := make([]askedQuestion, len(task.Questions))
	for i, question := range task.Questions {
		pool[i] = askedQuestion{Question: question, hash: sha256.Sum256(append(slices.Clip(seed), question.ID...))}
	}
	if task.Draw > 0 {
		slices.SortFunc(pool, func(a, b askedQuestion) int { return bytes.Compare(a.hash[:], b.hash[:]) })
	}
	size := paperSize(task)
	for _, question := range pool {
		switch {
		case !question.Struck && len(p.asked) < size:
			question.arrange(task.Draw > 0)
			p.asked = append(p.asked, question)
		case question.Struck && size+len(p.struck) < cmp.Or(task.Draw, len(pool)):
			p.struck = append(p.struck, question)
		}
	}
	return p
}

// arrange sets the order in which the options are shown.
func (a *askedQuestion) arrange(shuffled bool) {
	shuffled = shuffled && !a.Truth && !KeepsOrder(a.Question)
	var movable []int
	for i := range a.Options {
		a.order = append(a.order, i)
		if shuffled && !strings.Contains(a.Fixed, Letter(i)) {
			movable = append(movable, i)
		}
	}
	rand.New(rand.NewChaCha8(a.hash)).Shuffle(len(movable), func(i, j int) {
		a.order[movable[i]], a.order[movable[j]] = a.order[movable[j]], a.order[movable[i]]
	})
}

// shown returns the questions with only their prompts, pictures and options, in the paper's order.
func (p paper) shown() []model.Question {
	questions := make([]model.Question, len(p.asked))
	for i, question := range p.asked {
		questions[i] = model.Question{Prompt: question.Prompt, Picture: question.Picture, Truth: question.Truth}
		for _, stored := range question.order {
			questions[i].Options = append(questions[i].Options, question.Options[stored])
		}
	}
	return questions
}

// mark marks the answers to a paper. It refuses unanswered questions, so that sending the form by accident costs no attempt.
func (p paper) mark(answers Answers) (marked []model.Answer, err error) {
	if answers["version"] != versionOf(p.shown()) {
		return nil, taskChanged()
	}
	var unanswered problem.List
	for i, question := range p.asked {
		letters, valid := lettersIn(answers[AnswerField(i)], len(question.Options))
		if !valid || letters == "" || len(letters) > 1 && len(question.Right) == 1 {
			unanswered.Add(problem.InField(AnswerField(i), "task_unanswered"))
			continue
		}
		chosen, _ := lettersIn(strings.Map(func(shown rune) rune { return 'A' + rune(question.order[shown-'A']) }, letters), MaxOptions)
		marked = append(marked, model.Answer{Question: question.ID, Chosen: chosen, Right: earns(question.Question, chosen)})
	}
	for _, question := range p.struck {
		marked = append(marked, model.Answer{Question: question.ID, Right: true})
	}
	return marked, unanswered.Err()
}

// earns reports whether a choice gets a question's credits. If several options are right, exactly those must be chosen.
func earns(question model.Question, chosen string) bool {
	return question.Struck || chosen == "" || chosen == question.Right
}

func taskChanged() error { return problem.New(problem.Conflict, "task_changed") }

// versionOf hashes the prompts, pictures and options in the order shown, so that a form is never marked against another order.
// It leaves out the right answers, which could be guessed from a hash.
func versionOf(questions []model.Question) string {
	var shown []byte
	for _, question := range questions {
		shown = fmt.Appendf(shown, "%q%q%s", question.Prompt, question.Options, question.Picture)
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(shown))
}
