package bulletin

import (
	"cmp"
	"slices"

	"daka/services/boards/rankings"
)

// Feat is what some schools or classes are praised for.
type Feat string

// The feats.
const (
	TopSchools      Feat = "top_schools"      // by credits
	KeenestSchools  Feat = "keenest_schools"  // by participation
	ImprovedSchools Feat = "improved_schools" // by its rise, in points
	TopClasses      Feat = "top_classes"      // by credits per student
	ImprovedClasses Feat = "improved_classes"
	PerfectClasses  Feat = "perfect_classes" // in which everyone checked in on every day due
)

// Honour is those who did best in a feat.
type Honour struct {
	Feat  Feat      `json:"feat"`
	Count int       `json:"count"` // who share the lead
	First []Mention `json:"first"` // some of them, by lot, if they are many
	Next  []Mention `json:"next"`
}

// Mention is one school or class.
type Mention struct {
	School string  `json:"school"`
	Class  string  `json:"class,omitempty"`
	Score  float64 `json:"score"`
}

const (
	mostNamed   = 3
	mostPerfect = 5
	hundredths  = 100
)

func honoursOf(now, before rankings.Recap) []Honour {
	credits := func(s rankings.GroupResult) int64 {
		if s.School == "" { // it is too small to be mentioned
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
	// To say that the rest lead would be false if a small school were ahead of them.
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
			named = append(named, Mention{School: s.School, Class: s.Class, Score: float64(score) / hundredths})
		}
	}
	slices.SortStableFunc(named, func(a, b Mention) int { return cmp.Compare(b.Score, a.Score) })
	return named
}

// reaching counts those of a sorted list who have a score or more.
func reaching(ranked []Mention, score float64) int {
	if below := slices.IndexFunc(ranked, func(m Mention) bool { return m.Score < score }); below >= 0 {
		return below
	}
	return len(ranked)
}

// leading names nobody from the lower half, so that a short list points at no laggard. Nobody leads where all are equal.
func leading(feat Feat, all []rankings.GroupResult, score func(rankings.GroupResult) int64) Honour {
	ranked := mentions(all, score)
	if len(ranked) == 0 || reaching(ranked, ranked[0].Score) == len(all) {
		return Honour{}
	}
	first := reaching(ranked, ranked[0].Score)
	named := first
	for named < len(ranked) && reaching(ranked, ranked[named].Score) <= min(mostNamed, len(all)/2) {
		named = reaching(ranked, ranked[named].Score)
	}
	return Honour{Feat: feat, Count: first, First: ranked[:min(first, mostNamed)], Next: ranked[first:named]}
}

// improved takes only those who had begun before, and have now reached the average: to rise from nothing is to have lagged.
func improved(feat Feat, now, before []rankings.GroupResult) Honour {
	const leastRise = 5 * hundredths
	was := map[int64]int64{}
	for _, s := range before {
		was[s.ID] = s.Percent
	}
	var weighted, enrolled int64
	for _, s := range now {
		weighted, enrolled = weighted+s.Percent*s.Enrolled, enrolled+s.Enrolled*min(s.Percent, 1)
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
	first := reaching(ranked, ranked[0].Score)
	return Honour{Feat: feat, Count: first, First: ranked[:min(first, mostNamed)], Next: []Mention{}}
}

func perfect(now rankings.Recap) Honour {
	classes := mentions(now.Classes, func(s rankings.GroupResult) int64 {
		if s.Days < s.Enrolled*now.DaysDue {
			return 0
		}
		return s.Percent
	})
	return Honour{Feat: PerfectClasses, Count: len(classes), First: classes[:min(len(classes), mostPerfect)], Next: []Mention{}}
}
