package boardstore

import (
	"math"

	"daka/services/domain/scoring"
)

// Count builds one table from scratch, a student at a time.
type Count struct {
	order TieOrder
	keep  int
	parts map[string]*counting
}

type counting struct {
	Part
	last Member // nobody behind this member can become a leader; zero until known
}

// NewCount returns an empty Count whose parts list keep leaders each.
func NewCount(order TieOrder, keep int) *Count {
	return &Count{order: order, keep: keep, parts: map[string]*counting{}}
}

// Add counts one student.
func (c *Count) Add(id int64, part string, group Group, sum scoring.Sum) {
	if sum == (scoring.Sum{}) {
		return
	}
	p := c.parts[part]
	if p == nil {
		p = &counting{Part: NewPart()}
		if c.keep == 0 {
			p.last.Score = math.MaxInt64
		}
		c.parts[part] = p
	}
	p.count(group, sum, 1, p.last.Score)
	member := Member{ID: id, Score: sum.Credits}
	if member.Score == 0 || c.order.Compare(member, p.last) > 0 {
		return
	}
	p.Leaders = append(p.Leaders, member)
	// Sort and trim only once there are half as many again as are kept.
	if len(p.Leaders)-c.keep > c.keep/2 {
		p.setLeaders(c.order.Best(p.Leaders, c.keep))
		p.last = p.Leaders[c.keep-1]
	}
}

// Parts returns the table so far.
func (c *Count) Parts() Parts {
	all := Parts{}
	for name, p := range c.parts {
		p.setLeaders(c.order.Best(p.Leaders, c.keep))
		all[name] = p.Part
	}
	return all
}

// Tally is a Count for each slot.
type Tally struct {
	counts []*Count
}

// Tally returns an empty tally of the layout's slots.
func (l Layout) Tally() *Tally {
	tally := &Tally{}
	for index, slot := range l.Slots {
		tally.counts = append(tally.counts, NewCount(l.TieBreak.Order(slot.Name), l.keep(index)))
	}
	return tally
}

// Add counts one student.
func (t *Tally) Add(id int64, studentScores StudentScores) {
	for slot := range studentScores.Scores {
		t.counts[slot].Add(id, studentScores.Part, studentScores.Group(), studentScores.Sum(slot))
	}
}

// Parts returns one slot's table so far.
func (t *Tally) Parts(slot int) Parts { return t.counts[slot].Parts() }
