package tasks

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"

	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
)

// Deal is one way of spreading the bank over the days that haven't begun.
type Deal struct {
	model.DealTerms
	Days        int // how many days ask from the bank, from First to Last
	First, Last civil.Day
	Questions   int // how many different questions they ask
	Shortages   []Shortage
	Shown       int  // questions that come back, although children may have seen their answers
	KeepsToday  bool // today stays as it is, since somebody has answered

	table *table
	hands []model.Hand
}

// Shortage says how many more questions a division needs, so that every day has enough and none is asked twice.
type Shortage struct {
	Division string // empty for everyone, or in a campaign with divisions for the classes that are in none
	More     int
	Others   bool // whether an empty Division means the classes in none
}

// Message words the shortage for staff.
func (s Shortage) Message() *problem.Problem {
	switch {
	case s.Division != "":
		return problem.New(problem.Conflict, "deal_short_division", "Division", s.Division, "Count", s.More)
	case s.Others:
		return problem.New(problem.Conflict, "deal_short_others", "Count", s.More)
	default:
		return problem.New(problem.Conflict, "deal_short", "Count", s.More)
	}
}

// Summary words the deal for staff.
func (d Deal) Summary() *problem.Problem {
	return problem.New(problem.Conflict, "deal_summary",
		"Count", d.Days, "First", d.First.String(), "Last", d.Last.String(), "Draw", d.Draw, "Questions", d.Questions)
}

// Warnings words all that staff should know besides the summary.
func (d Deal) Warnings() (warnings []*problem.Problem) {
	for _, shortage := range d.Shortages {
		warnings = append(warnings, shortage.Message())
	}
	if d.Shown > 0 {
		warnings = append(warnings, problem.New(problem.Conflict, "deal_shown", "Count", d.Shown))
	}
	if d.KeepsToday {
		warnings = append(warnings, problem.New(problem.Conflict, "deal_keeps_today"))
	}
	return warnings
}

// Digest covers the deal as its preview shows it.
func (d Deal) Digest() confirm.Digest {
	return confirm.DigestOf(d.DealTerms, d.Days, d.First, d.Last, d.Questions, d.Shortages, d.Shown)
}

// piles holds the numbers of the questions of each day.
type piles map[civil.Day][]int64

// unasked lists the questions of a division, or those for everyone, that no day has had.
func unasked(cards []card, division string) (numbers []int64) {
	for _, c := range cards {
		if !c.asked && c.division == division {
			numbers = append(numbers, c.number)
		}
	}
	return numbers
}

// spread gives each question to a day that has the fewest, in the bank's order. So every day gets some of each stretch of a bank that is
// sorted by kind or topic.
func (p piles) spread(numbers []int64, days []civil.Day, random *rand.Rand) {
	if len(days) == 0 {
		return
	}
	var round []civil.Day
	for _, number := range numbers {
		if len(round) == 0 {
			round = p.smallest(days)
			random.Shuffle(len(round), func(i, j int) { round[i], round[j] = round[j], round[i] })
		}
		p[round[0]], round = append(p[round[0]], number), round[1:]
	}
}

func (p piles) smallest(days []civil.Day) (smallest []civil.Day) {
	for _, day := range days {
		switch {
		case len(smallest) == 0 || len(p[day]) < len(p[smallest[0]]):
			smallest = append(smallest[:0], day)
		case len(p[day]) == len(p[smallest[0]]):
			smallest = append(smallest, day)
		}
	}
	return smallest
}

// fill gives each of some questions to a day that has fewer than draw, while there is one.
func (p piles) fill(numbers []int64, days []civil.Day, draw int) {
	for _, day := range days {
		count := min(len(numbers), max(0, draw-len(p[day])))
		p[day], numbers = append(p[day], numbers[:count]...), numbers[count:]
	}
}

// topUp repeats questions on the days that have fewer than draw, and returns how many were missing. The questions take turns, and one
// whose answer was shown is used only if no other will do.
func (p piles) topUp(cards []card, division string, days []civil.Day, draw int, random *rand.Rand) (missing int) {
	var secret, shown []int64
	for _, c := range cards {
		switch {
		case c.division != "" && c.division != division:
		case c.shown:
			shown = append(shown, c.number)
		default:
			secret = append(secret, c.number)
		}
	}
	queues := [][]int64{secret, shown}
	for _, queue := range queues {
		random.Shuffle(len(queue), func(i, j int) { queue[i], queue[j] = queue[j], queue[i] })
	}
	next := make([]int, len(queues))
	for _, day := range days {
		missing += max(0, draw-len(p[day]))
		for i, queue := range queues {
			for tried := 0; tried < len(queue) && len(p[day]) < draw; tried++ {
				if number := queue[next[i]%len(queue)]; !slices.Contains(p[day], number) {
					p[day] = append(p[day], number)
				}
				next[i]++
			}
		}
	}
	return missing
}

// spreadCommon spreads everyone's questions. A division that needs the bank on only some days is served first, since a question that
// falls on another day is lost to it.
func (t *table) spreadCommon(cards []card, draw int, random *rand.Rand) piles {
	common, rest, all := piles{}, unasked(cards, ""), t.daysInNeed()
	byDays := func(a, b string) int { return cmp.Compare(len(t.daysOf(a)), len(t.daysOf(b))) }
	for _, division := range slices.SortedStableFunc(slices.Values(t.audiences), byDays) {
		days, missing := t.daysOf(division), 0
		if len(days) == len(all) {
			break
		}
		for _, day := range days {
			missing += max(0, draw-len(common[day]))
		}
		if division != "" {
			missing -= len(unasked(cards, division))
		}
		count := min(max(0, missing), len(rest))
		common.spread(rest[:count], days, random)
		rest = rest[count:]
	}
	common.spread(rest, all, random)
	return common
}

// deal spreads everyone's questions first, so that each falls on the same day in all divisions. Each division then adds its own.
// The same table always gives the same deal.
func (t *table) deal(terms model.DealTerms) Deal {
	d := Deal{DealTerms: terms, table: t, KeepsToday: t.from > t.today && t.campaign.Includes(t.today)}
	cards, random := t.cards(), rand.New(rand.NewChaCha8(t.seed))
	common := t.spreadCommon(cards, terms.Draw, random)
	dealt := map[string]piles{}
	for _, division := range append([]string{""}, t.campaign.Divisions.Names()...) {
		days, own := t.daysOf(division), piles{}
		for _, day := range days {
			own[day] = slices.Clone(common[day])
		}
		dealt[division] = own
		if division != "" {
			own.spread(unasked(cards, division), days, random)
		}
		if slices.Contains(t.audiences, division) {
			own.fill(t.owedTo(division, cards), days, terms.Draw)
			// Each division has the same seed, so that those with the same questions repeat them on the same days.
			if more := own.topUp(cards, division, days, terms.Draw, rand.New(rand.NewChaCha8(t.seed))); more > 0 {
				d.Shortages = append(d.Shortages, Shortage{Division: division, More: more, Others: len(t.campaign.Divisions) > 0})
			}
		}
		for _, day := range days {
			if len(own[day]) > 0 && (division == "" || !slices.Equal(own[day], dealt[""][day])) {
				d.hands = append(d.hands, model.Hand{Day: day, Division: division, DealTerms: terms, Numbers: own[day]})
			}
		}
	}
	d.count(cards)
	return d
}

func (d *Deal) count(cards []card) {
	days, numbers := map[civil.Day]bool{}, map[int64]bool{}
	for _, hand := range d.hands {
		days[hand.Day] = true
		for _, number := range hand.Numbers {
			numbers[number] = true
		}
	}
	d.Days, d.Questions = len(days), len(numbers)
	if sorted := slices.Sorted(maps.Keys(days)); len(sorted) > 0 {
		d.First, d.Last = sorted[0], sorted[len(sorted)-1]
	}
	for _, c := range cards {
		if c.shown && numbers[c.number] {
			d.Shown++
		}
	}
}
