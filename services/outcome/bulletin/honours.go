package bulletin

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
)

// Feat is what some schools or classes are praised for.
type Feat string

// The feats.
const (
	TopSchools      Feat = "top_schools"      // by credits
	KeenestSchools  Feat = "keenest_schools"  // by participation
	ImprovedSchools Feat = "improved_schools" // by the rise in participation, in percentage points
	TopClasses      Feat = "top_classes"      // by credits per student
	ImprovedClasses Feat = "improved_classes"
	PerfectClasses  Feat = "perfect_classes" // everyone checked in on every day due
)

// boardOf names the board whose figures each feat gives away. A bulletin tells of a feat only while that board is public.
var boardOf = map[Feat]rankings.Kind{
	TopSchools: rankings.Schools, KeenestSchools: rankings.Participation, ImprovedSchools: rankings.Participation,
	TopClasses: rankings.Classes, ImprovedClasses: rankings.Classes, PerfectClasses: rankings.Classes,
}

// Honour lists the schools or classes that did best in a feat.
type Honour struct {
	Feat  Feat      `json:"feat"`
	Count int       `json:"count"` // how many share the lead
	First []Mention `json:"first"` // the leaders; if they are many, the first few in tie-break order
	Next  []Mention `json:"next"`
}

// Mention is one school or class.
type Mention struct {
	School string  `json:"school"`
	Class  string  `json:"class,omitempty"`
	Score  float64 `json:"score"`

	id int64
}

const (
	mostNamed   = 3
	mostPerfect = 5
	hundredths  = 100
)

// orderTies shuffles groups in a way that holds for good. The boards' order of ties changes daily, which would look like a correction.
func orderTies(c *model.Campaign, period scoring.Period, groups []rankings.GroupResult) {
	lots, seed := make(map[int64]string, len(groups)), fmt.Sprint(c.TieSalt, " ", period)
	for _, group := range groups {
		lot := sha256.Sum256(fmt.Append(nil, seed, " ", group.ID))
		lots[group.ID] = string(lot[:8])
	}
	slices.SortFunc(groups, func(a, b rankings.GroupResult) int { return cmp.Compare(lots[a.ID], lots[b.ID]) })
}

func honoursOf(now, before rankings.Recap) []Honour {
	credits := func(s rankings.GroupResult) int64 {
		if s.School == "" { // too small to be named
			return 0
		}
		return s.Credits * hundredths
	}
	honours := []Honour{
		leading(TopSchools, now.Schools, credits),
		leading(KeenestSchools, now.Schools, func(s rankings.GroupResult) int64 { return s.Percent }),
		improved(ImprovedSchools, now.Schools, before.Schools),
		leading(TopClasses, now.Classes, func(s rankings.GroupResult) int64 { return s.PerHead }),
		improved(ImprovedClasses, now.Classes, before.Classes),
		perfect(now),
	}
	// Drop the top schools if an unnamed small school is level with or ahead of a named one, since the list would then be false.
	if len(honours[0].First) > 0 && slices.ContainsFunc(now.Schools, func(s rankings.GroupResult) bool {
		named := slices.Concat(honours[0].First, honours[0].Next)
		return credits(s) == 0 && float64(s.Credits) >= named[len(named)-1].Score
	}) {
		honours[0] = Honour{}
	}
	return slices.DeleteFunc(honours, func(h Honour) bool { return h.Count == 0 })
}

func mentions(all []rankings.GroupResult, hundredthsOf func(rankings.GroupResult) int64) []Mention {
	named := []Mention{}
	for _, s := range all {
		if score := hundredthsOf(s); score > 0 {
			named = append(named, Mention{School: s.School, Class: s.Class, Score: float64(score) / hundredths, id: s.ID})
		}
	}
	slices.SortStableFunc(named, func(a, b Mention) int { return cmp.Compare(b.Score, a.Score) })
	return named
}

// countAtLeast counts the mentions with at least the given score. They must be sorted, highest first.
func countAtLeast(ranked []Mention, score float64) int {
	if below := slices.IndexFunc(ranked, func(m Mention) bool { return m.Score < score }); below >= 0 {
		return below
	}
	return len(ranked)
}

// leading returns the leaders by score. It names nobody in the lower half, so that a short list doesn't single out the last. If all are
// equal, nobody leads.
func leading(feat Feat, all []rankings.GroupResult, score func(rankings.GroupResult) int64) Honour {
	ranked := mentions(all, score)
	if len(ranked) == 0 || countAtLeast(ranked, ranked[0].Score) == len(all) {
		return Honour{}
	}
	first := countAtLeast(ranked, ranked[0].Score)
	named := first
	for named < len(ranked) && countAtLeast(ranked, ranked[named].Score) <= min(mostNamed, len(all)/2) {
		named = countAtLeast(ranked, ranked[named].Score)
	}
	return Honour{Feat: feat, Count: first, First: ranked[:min(first, mostNamed)], Next: ranked[first:named]}
}

// improved returns the groups whose participation rose most. It counts only groups that took part before and now reach the average, since
// praising a rise from nothing would reveal who lagged.
func improved(feat Feat, now, before []rankings.GroupResult) Honour {
	const leastRise = 5 * hundredths
	was := map[int64]int64{}
	for _, s := range before {
		was[s.ID] = s.Percent
	}
	var weighted, enrolled int64
	for _, s := range now {
		weighted += s.Percent * s.Enrolled
		enrolled += s.Enrolled * min(s.Percent, 1)
	}
	ranked := mentions(now, func(s rankings.GroupResult) int64 {
		if rise := s.Percent - was[s.ID]; was[s.ID] > 0 && rise >= leastRise && s.Percent*enrolled >= weighted {
			return rise
		}
		return 0
	})
	if len(ranked) == 0 {
		return Honour{}
	}
	first := countAtLeast(ranked, ranked[0].Score)
	return Honour{Feat: feat, Count: first, First: ranked[:min(first, mostNamed)], Next: []Mention{}}
}

func perfect(now rankings.Recap) Honour {
	classes := mentions(now.Classes, func(s rankings.GroupResult) int64 {
		if s.Days < s.Due {
			return 0
		}
		return s.Percent
	})
	return Honour{Feat: PerfectClasses, Count: len(classes), First: classes[:min(len(classes), mostPerfect)], Next: []Mention{}}
}
