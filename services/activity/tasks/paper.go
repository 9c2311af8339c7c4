package tasks

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"daka/services/domain/model"
	"daka/services/platform/problem"
)

// asked is a question as one attempt meets it.
type asked struct {
	model.Question
	order []int // of the stored options
	lot   [sha256.Size]byte
}

// paper is what one attempt is asked. Struck questions make up its number if too few others are left, and count as right.
type paper struct {
	asked, struck []asked
}

// sizeOf returns how many questions an attempt at a task is asked.
func sizeOf(task model.Task) (size int) {
	for _, question := range task.Questions {
		if !question.Struck {
			size++
		}
	}
	return min(size, cmp.Or(task.Draw, size))
}

// paperFor draws by the installation's secret, so that a reload gives the same paper and nobody can foresee one.
// Each question has a lot of its own, and so correcting one leaves the papers without it as they were.
func (s *Service) paperFor(task model.Task, studentID int64, attempt int) (p paper) {
	seed := s.Keys.Hash("task draws", fmt.Sprint(studentID, task.Day, attempt))
	pool := make([]asked, len(task.Questions))
	for i, question := range task.Questions {
		pool[i] = asked{Question: question, lot: sha256.Sum256(append(slices.Clip(seed), question.ID...))}
	}
	if task.Draw > 0 {
		slices.SortFunc(pool, func(a, b asked) int { return bytes.Compare(a.lot[:], b.lot[:]) })
	}
	size := sizeOf(task)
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

var (
	// sumsUp matches an option that speaks of those before it.
	sumsUp = regexp.MustCompile(`(?i)^以上|^上述|^全?部?都不?(?:是|对|正确)$|\b(?:all|none|both|neither) of (?:the above|these|them)\b`)
	// namesLetters matches one that speaks of others by their letters, which must then all keep theirs.
	namesLetters = regexp.MustCompile(`\b[A-F] ?(?:和|与|及|或|、|,|&|and|or|nor) ?[A-F]\b|^[A-F]{2,} ?(?:都|均)`)
)

func (a *asked) arrange(shuffled bool) {
	shuffled = shuffled && !a.Truth && !slices.ContainsFunc(a.Options, namesLetters.MatchString)
	var movable []int
	for i, option := range a.Options {
		if a.order = append(a.order, i); shuffled && !strings.Contains(a.Fixed, Letter(i)) && !sumsUp.MatchString(option) {
			movable = append(movable, i)
		}
	}
	rand.New(rand.NewChaCha8(a.lot)).Shuffle(len(movable), func(i, j int) {
		a.order[movable[i]], a.order[movable[j]] = a.order[movable[j]], a.order[movable[i]]
	})
}

// shown returns the questions with nothing but their prompts and their options, in the paper's order.
func (p paper) shown() []model.Question {
	questions := make([]model.Question, len(p.asked))
	for i, question := range p.asked {
		questions[i] = model.Question{Prompt: question.Prompt, Truth: question.Truth}
		for _, stored := range question.order {
			questions[i].Options = append(questions[i].Options, question.Options[stored])
		}
	}
	return questions
}

// mark returns the answers to a paper. Every question needs one, so that a slip of the thumb costs no attempt.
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

// earns reports whether a choice gets a question's credits. Of several right options, it needs all and no other.
func earns(question model.Question, chosen string) bool {
	return question.Struck || chosen == "" || chosen == question.Right
}

func taskChanged() error { return problem.New(problem.Conflict, "task_changed") }

// versionOf leaves out the right answers: they are so few that a hash of them would give them away.
func versionOf(questions []model.Question) string {
	var shown []byte
	for _, question := range questions {
		shown = fmt.Appendf(shown, "%q%q", question.Prompt, question.Options)
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(shown))
}
