package rehearsal

import (
	"encoding/json"
	"slices"
	"strings"

	"daka/services/activity/tasks"
	"daka/services/platform/civil"
)

// Script is all that a rehearsal remembers: what its invented child did. It is kept in the browser, as JSON in a cookie.
type Script struct {
	CampaignID int64  `json:"c"`
	Division   int    `json:"d"`
	Seed       int64  `json:"r"` // decides which questions are drawn
	Steps      []Step `json:"s"`
}

// Step is one thing that the child did on a day.
type Step struct {
	Day    civil.Day `json:"d"`
	Kind   StepKind  `json:"k"`
	Values []string  `json:"v,omitempty"`
}

// StepKind says what a Step did, and so what its values are.
type StepKind int

const (
	tapped    StepKind = iota + 1
	attempted          // the attempt's number, the paper's version, and the chosen letters with commas between questions
	noted              // the book and the minutes
	madeUp             // the missed day
	missed
)

func attemptStep(day civil.Day, answers tasks.Answers) Step {
	var chosen []string
	for i := 0; answers[tasks.AnswerField(i)] != ""; i++ {
		chosen = append(chosen, answers[tasks.AnswerField(i)])
	}
	return Step{Day: day, Kind: attempted, Values: []string{answers["attempt"], answers["version"], strings.Join(chosen, ",")}}
}

func (s Step) answers() tasks.Answers {
	answers := tasks.Answers{"day": s.Day.String(), "attempt": s.Values[0], "version": s.Values[1]}
	for i, chosen := range strings.Split(s.Values[2], ",") {
		answers[tasks.AnswerField(i)] = chosen
	}
	return answers
}

// add appends a step, and forgets the oldest ones if a cookie couldn't hold them all. Their days are then invented again.
func (s *Script) add(step Step) {
	const mostBytes = 2000
	replaced := func(old Step) bool { return step.Kind == noted && old.Kind == noted && old.Day == step.Day }
	s.Steps = append(slices.DeleteFunc(slices.Clone(s.Steps), replaced), step)
	for {
		if encoded, _ := json.Marshal(s); len(encoded) <= mostBytes { // numbers and strings always encode
			return
		}
		s.Steps = s.Steps[1:]
	}
}
