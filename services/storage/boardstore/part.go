package boardstore

import (
	"context"
	"maps"
	"slices"

	"daka/services/domain/scoring"
)

// Group is a class of a school.
type Group struct {
	School, Class int64
}

// Tie identifies the students of one school who hold one score.
type Tie struct {
	Score, School int64
}

// Part is one slot's table of the students of one district and division.
type Part struct {
	Leaders []Member              // the best students, in order
	Holders map[int64]int64       // how many students hold each score
	Groups  map[Group]scoring.Sum // what each class has
	Ties    map[Tie]int64         // how many students each school has at each score that a leader holds
}

// Parts is one slot's whole table, keyed by StudentScores.Part.
type Parts map[string]Part

// NewPart returns an empty part.
func NewPart() Part {
	return Part{Holders: map[int64]int64{}, Groups: map[Group]scoring.Sum{}, Ties: map[Tie]int64{}}
}

// Total returns how many students have a score.
func (p Part) Total() (total int64) {
	for _, count := range p.Holders {
		total += count
	}
	return total
}

// Add merges another part into p. It leaves the leaders unsorted.
func (p *Part) Add(other Part) {
	p.Leaders = append(p.Leaders, other.Leaders...)
	for score, count := range other.Holders {
		addCount(p.Holders, score, count)
	}
	for group, sum := range other.Groups {
		p.addSum(group, sum)
	}
	for tie, count := range other.Ties {
		addCount(p.Ties, tie, count)
	}
}

// Merged returns all the parts added up.
func (all Parts) Merged() Part {
	whole := NewPart()
	for _, part := range all {
		whole.Add(part)
	}
	return whole
}

// SchoolCredits returns the credits of each school that has any.
func (p Part) SchoolCredits() map[int64]int64 {
	schools := map[int64]int64{}
	for group, sum := range p.Groups {
		addCount(schools, group.School, sum.Credits)
	}
	return schools
}

// count adds a student to the counts, or removes one if sign is -1. Ties are counted only from the score leastListed up. The
// caller updates the leaders.
func (p Part) count(group Group, sum scoring.Sum, sign, leastListed int64) {
	p.addSum(group, scoring.Sum{Credits: sign * sum.Credits, Days: sign * sum.Days})
	if sum.Credits > 0 {
		addCount(p.Holders, sum.Credits, sign)
		if sum.Credits >= leastListed {
			addCount(p.Ties, Tie{Score: sum.Credits, School: group.School}, sign)
		}
	}
}

func (p Part) addSum(group Group, sum scoring.Sum) {
	sum = sum.Plus(p.Groups[group])
	if sum == (scoring.Sum{}) {
		delete(p.Groups, group)
	} else {
		p.Groups[group] = sum
	}
}

func addCount[Key comparable](counts map[Key]int64, key Key, more int64) {
	more += counts[key]
	if more == 0 {
		delete(counts, key)
	} else {
		counts[key] = more
	}
}

// setLeaders replaces the leaders, and drops the ties below the last one's score.
func (p *Part) setLeaders(leaders []Member) {
	p.Leaders = leaders
	maps.DeleteFunc(p.Ties, func(tie Tie, _ int64) bool { return len(leaders) == 0 || tie.Score < leaders[len(leaders)-1].Score })
}

// Differences names the fields in which a stored part differs from a freshly counted one. The stored part may list fewer
// leaders, but no fewer than least.
func (p Part) Differences(counted Part, least int) (what []string) {
	counted.Ties = maps.Clone(counted.Ties)
	counted.setLeaders(counted.Leaders[:min(max(len(p.Leaders), least), len(counted.Leaders))])
	for name, equal := range map[string]bool{
		"leaders":          slices.Equal(p.Leaders, counted.Leaders) && maps.Equal(p.Ties, counted.Ties),
		"counts of scores": maps.Equal(p.Holders, counted.Holders),
		"classes' sums":    maps.Equal(p.Groups, counted.Groups),
	} {
		if !equal {
			what = append(what, name)
		}
	}
	slices.Sort(what)
	return what
}

// Read returns one slot's table.
func Read(ctx context.Context, store Store, head Head, slot int) (Parts, error) {
	tables, err := readParts(ctx, store, head, map[int][]string{slot: nil})
	return tables[slot], err
}

func readParts(ctx context.Context, store Store, head Head, names map[int][]string) (map[int]Parts, error) {
	stored, err := store.parts(ctx, head, names)
	if err != nil {
		return nil, err
	}
	tables := map[int]Parts{}
	for slot, packed := range stored {
		tables[slot] = Parts{}
		for name, bytes := range packed {
			if tables[slot][name], err = decodePart(bytes); err != nil {
				return nil, err
			}
		}
	}
	return tables, nil
}
