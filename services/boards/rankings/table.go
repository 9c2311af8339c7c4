package rankings

import (
	"iter"
	"slices"
	"sync"
	"time"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

// table joins one slot's parts with the campaign's directory. Every board of that period is ranked from it, at most once.
type table struct {
	slotParts
	campaign  *model.Campaign
	directory *directory
	days      calendar
	areas     map[string]area             // by part name
	held      map[int64]store.HeldFigures // by class; they replace what the parts and the directory say

	rankings      sync.Map // memoizes rank, by Query
	shownRankings sync.Map // memoizes shownRanking, by Query
	sums          sync.Map // memoizes sumsOf, by sumKey

	leftOut func() map[int64]bool // memoizes findLeftOut
}

// slotParts is one slot as it was stored.
type slotParts struct {
	boardstore.Parts
	order    boardstore.TieOrder
	cutoff   scoring.Cutoff
	scores   scoresStamp
	asOf     time.Time
	midnight time.Time // what the sums count up to; zero unless they are ended sums
}

func (s slotParts) size() int {
	size := 10
	for _, part := range s.Parts {
		size += len(part.Leaders) + len(part.Holders) + 2*len(part.Groups) + len(part.Ties)
	}
	return size
}

func newTable(campaign *model.Campaign, d *directory, slot string, parts slotParts) *table {
	t := &table{slotParts: parts, campaign: campaign, directory: d, areas: make(map[string]area, len(parts.Parts))}
	t.leftOut = sync.OnceValue(t.findLeftOut)
	name, _ := periodOfSlot(slot)
	period, ok := scoring.ParsePeriod(name, 0)
	if !ok { // the totals cover the whole campaign
		period = scoring.Period{Span: scoring.Overall}
	}
	t.days = calendarOf(campaign.Rules, period, parts.cutoff)
	for name := range parts.Parts {
		t.areas[name] = d.areaOfPart(name)
	}
	return t
}

// ranking is one whole board. For students it holds only the histogram, since there may be millions.
type ranking struct {
	histogram scoring.Histogram
	groups    []entrant // in order
	scores    map[int64]int64
}

// entrant is a class, a school or a district.
type entrant struct {
	boardstore.Member
	name   string
	school *model.SchoolSize // for a district, its first school
	size
}

// memoize returns work(key), computing it only once even for concurrent callers.
func memoize[Key comparable, Value any](results *sync.Map, key Key, work func(Key) Value) Value {
	value, known := results.Load(key)
	if !known {
		value, _ = results.LoadOrStore(key, sync.OnceValue(func() Value { return work(key) }))
	}
	return value.(func() Value)()
}

// ranking returns the board for a resolved query. It ignores the query's period, since the table has only one.
func (t *table) ranking(query Query) ranking {
	query.Period = scoring.Period{}
	return memoize(&t.rankings, query, t.rank)
}

func (t *table) rank(query Query) ranking {
	if query.Kind.Unit() == Student {
		return ranking{histogram: scoring.NewHistogram(t.holders(query))}
	}
	var groups []entrant
	sums := t.sumsOf(query)
	for _, group := range t.entrants(query) {
		if !group.reaches(query.Kind, t.campaign) {
			continue
		}
		group.Score = query.Kind.score(sums[group.ID], group.size)
		if group.Score > 0 {
			groups = append(groups, group)
		}
	}
	slices.SortFunc(groups, func(a, b entrant) int { return t.order.Compare(a.Member, b.Member) })
	return rankingOf(groups)
}

// rankingOf ranks groups that are in order.
func rankingOf(groups []entrant) ranking {
	scores, holders := make(map[int64]int64, len(groups)), map[int64]int64{}
	for _, group := range groups {
		scores[group.ID] = group.Score
		holders[group.Score]++
	}
	return ranking{histogram: scoring.NewHistogram(holders), groups: groups, scores: scores}
}

// holders counts the students who have each score.
func (t *table) holders(query Query) map[int64]int64 {
	holders := map[int64]int64{}
	for part := range t.partsIn(query) {
		for score, count := range part.Holders {
			holders[score] += count
		}
	}
	return holders
}

func (t *table) partsIn(query Query) iter.Seq[boardstore.Part] {
	wanted := t.directory.areaOf(query)
	return func(yield func(boardstore.Part) bool) {
		for name, part := range t.Parts {
			if wanted.holds(t.areas[name]) && !yield(part) {
				return
			}
		}
	}
}

// leaders returns a board's first students. Each part lists at least as many as a board shows.
func (t *table) leaders(query Query, count int) (leaders []boardstore.Member) {
	for part := range t.partsIn(query) {
		leaders = append(leaders, part.Leaders[:min(count, len(part.Leaders))]...)
	}
	return t.order.Best(leaders, count)
}

// schoolsByScore counts, for each score from least up, the schools that its holders come from. least must be the score of a
// row that the board shows, since parts count no ties below their leaders.
func (t *table) schoolsByScore(query Query, least int64) map[int64]int64 {
	seen, schools := map[boardstore.Tie]bool{}, map[int64]int64{}
	note := func(tie boardstore.Tie) {
		if tie.Score >= least && !seen[tie] {
			seen[tie] = true
			schools[tie.Score]++
		}
	}
	switch query.Kind.Unit() {
	case Student:
		for part := range t.partsIn(query) {
			for tie := range part.Ties {
				note(tie)
			}
		}
	case Class:
		for _, class := range t.shownRanking(query).groups {
			note(boardstore.Tie{Score: class.Score, School: class.school.SchoolID})
		}
	}
	return schools
}

type sumKey struct {
	unit     Unit
	division int
}

// sumsOf adds the classes up into the groups that a query ranks.
func (t *table) sumsOf(query Query) map[int64]scoring.Sum {
	d := t.directory
	return memoize(&t.sums, sumKey{unit: query.Kind.Unit(), division: d.areaOf(query).division}, func(by sumKey) map[int64]scoring.Sum {
		sums := map[int64]scoring.Sum{}
		for _, part := range t.Parts {
			for group, sum := range part.Groups {
				if by.division == 0 || by.division == d.classInfoOf(group).division {
					id := d.memberOf(by.unit, group)
					sums[id] = sums[id].Plus(sum)
				}
			}
		}
		if by.unit == Class {
			for id, held := range t.held {
				sums[id] = held.Sum
			}
		}
		return sums
	})
}

func (r ranking) rows(kind Kind, count int) []Row {
	rows := make([]Row, min(count, len(r.groups)))
	for i := range rows {
		group := r.groups[i]
		rows[i] = Row{ID: group.ID, Rank: r.histogram.Rank(group.Score), Name: group.name, Score: group.Score}
		if kind.Unit() == Class {
			rows[i].School = group.school.School
		}
	}
	return rows
}

func idsOf(members []boardstore.Member) []int64 {
	ids := make([]int64, len(members))
	for i, member := range members {
		ids[i] = member.ID
	}
	return ids
}
