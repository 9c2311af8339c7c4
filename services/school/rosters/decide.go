package rosters

import (
	"cmp"

	"daka/services/platform/problem"
)

// Decide turns each proposed move into a move, if it is confirmed, or else into a new student.
func (p *Plan) Decide(confirmed func(Match) bool) {
	for _, proposal := range p.Proposed {
		p.settle(proposal, confirmed(proposal))
	}
	p.Proposed = nil
}

// Answer is the user's reply to one of a plan's Doubts.
type Answer string

// The answers. Any other leaves the doubt open.
const (
	SameChild  Answer = "same"
	OtherChild Answer = "other"
)

// Resolve applies the user's answers to the doubts. Unanswered doubts stay in p.Doubts.
func (p *Plan) Resolve(answerTo func(Match) Answer) {
	var open []Match
	for _, doubt := range p.Doubts {
		if answer := answerTo(doubt); answer == SameChild || answer == OtherChild {
			p.settle(doubt, answer == SameChild)
		} else {
			open = append(open, doubt)
		}
	}
	p.Doubts = open
}

func (p *Plan) settle(m Match, sameChild bool) {
	if sameChild {
		p.accept(m)
		return
	}
	if m.HolderStays {
		p.withhold(&m.Row, m.Was)
	}
	p.New = append(p.New, m.Row)
	if m.Unseats {
		p.Unseated = append(p.Unseated, m.Was)
	}
}

// Undecided returns a problem for each proposed move and each doubt.
func (p *Plan) Undecided() problem.List {
	var problems problem.List
	ask := func(key string, m Match) {
		problems.Add(problem.New(problem.Conflict, key, "Name", m.Name, "Other", m.Was.Name,
			"School", m.Was.School, "Class", m.Was.Class, "Number", cmp.Or(m.Was.Number, "—")).At(m.Sheet, m.Line))
	}
	for _, doubt := range p.Doubts {
		if doubt.Renames() {
			ask("rename_unconfirmed", doubt)
		} else {
			ask("namesake_unconfirmed", doubt)
		}
	}
	for _, proposal := range p.Proposed {
		ask("move_unconfirmed", proposal)
	}
	return problems
}
