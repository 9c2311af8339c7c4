package rankings_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"time"
)

// expected works scores out the slow, obvious way. It shares no code with the product.
// Days count from 2025-12-26, which lies just before a new week, month and ISO year.
type expected struct {
	today, first, last       int
	bonusEvery, bonusCredits int
	reset                    bool
	excused                  []int
	lines                    map[studentDay][]line

	daily, frozen bool
	cut           time.Time // of boards that aren't live
	pupils        map[int64]*pupil
	districts     map[string]string // by school
	minEnrolment  int
	untilMidnight bool                 // as public class boards count
	held          map[string]heldClass // by school and class
	locked        map[string]byDay     // by school
	kept          map[string]byDay     // by school and class
}

// byDay is a group's size on each day.
type byDay [40]int64

// heldClass is what public boards showed of a class before one of its pupils was regrouped.
type heldClass struct {
	under  string
	scores map[string]int64 // by period
}

type pupil struct {
	school, class string
	disqualified  bool
	added         time.Time // zero for a pupil of a first list
}

type studentDay struct {
	student int64
	day     int
}

type line struct {
	attempt, correction  bool
	score                int64
	stored, voided       time.Time
	byHand, voidedByHand bool
}

var shanghai = time.FixedZone("", 8*60*60)

func dayAt(instant time.Time) int {
	return int(instant.Sub(time.Date(2025, 12, 26, 0, 0, 0, 0, shanghai)).Hours()) / 24
}

func (m *expected) shows(instant time.Time, byHand bool) bool {
	today := m.today
	if m.daily || m.frozen {
		today = dayAt(m.cut)
	}
	waits := m.untilMidnight && byHand && dayAt(instant) >= today
	return !instant.IsZero() && !waits && (!m.daily && !m.frozen || instant.Before(m.cut))
}

func (m *expected) counts(l line) bool {
	return m.shows(l.stored, l.byHand) && !m.shows(l.voided, l.voidedByHand)
}

// shownDays returns the latest day that the boards count, and the latest that they take as ended.
func (m *expected) shownDays() (current, ended int) {
	if current, ended = m.today, m.today-1; m.daily || m.frozen {
		current, ended = dayAt(m.cut.Add(-time.Millisecond)), dayAt(m.cut)-1
	}
	if m.untilMidnight {
		current = ended
	}
	return min(current, m.last), max(min(ended, m.last), m.first-1)
}

func dateOf(day int) time.Time { return time.Date(2025, 12, 26+day, 0, 0, 0, 0, time.UTC) }

func nameOf(day int) string { return dateOf(day).Format(time.DateOnly) }

func periodsOf(day int) []string {
	year, week := dateOf(day).ISOWeek()
	return []string{nameOf(day), fmt.Sprintf("%d-W%02d", year, week), dateOf(day).Format("2006-01")}
}

func (m *expected) periods() []string {
	names := []string{"overall"}
	for day := m.first; day <= m.last; day++ {
		names = append(names, periodsOf(day)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (m *expected) checked(student int64, day int) bool {
	return slices.ContainsFunc(m.lines[studentDay{student, day}], func(l line) bool { return l.attempt && m.counts(l) })
}

func (m *expected) missed(student int64, day int) bool {
	_, ended := m.shownDays()
	return day <= ended && !slices.Contains(m.excused, day) && !m.checked(student, day)
}

func (m *expected) worth(student int64, day int) int64 {
	var best, extra int64
	for _, l := range m.lines[studentDay{student, day}] {
		if l.attempt && m.counts(l) {
			best = max(best, l.score)
		}
		if l.correction && m.counts(l) {
			extra += l.score
		}
	}
	run := 0
	for earlier := day; earlier >= m.first && !m.missed(student, earlier); earlier-- {
		if m.checked(student, earlier) {
			run++
		}
	}
	if m.checked(student, day) && m.bonusEvery > 0 && run%m.bonusEvery == 0 {
		extra += int64(m.bonusCredits)
	}
	return max(0, best+extra)
}

func (m *expected) score(student int64, period string) (sum int64) {
	for day, _ := m.shownDays(); day >= m.first; day-- {
		if period == "overall" && m.reset && m.missed(student, day) {
			break
		}
		if period == "overall" || slices.Contains(periodsOf(day), period) {
			sum += m.worth(student, day)
		}
	}
	return sum
}

// daysOf lists the days of a period that have begun.
func (m *expected) daysOf(period string) (days []int) {
	current, _ := m.shownDays()
	for day := m.first; day <= current; day++ {
		if period == "overall" || slices.Contains(periodsOf(day), period) {
			days = append(days, day)
		}
	}
	return days
}

// enrolledOn reports whether a pupil had arrived by a day, or had been credited by then.
func (m *expected) enrolledOn(id int64, day int) bool {
	switch added := m.pupils[id].added; {
	case added.IsZero():
		return true
	case !m.shows(added, false):
		return false
	case dayAt(added) <= day:
		return true
	}
	for earlier := m.first; earlier <= day; earlier++ {
		if slices.ContainsFunc(m.lines[studentDay{id, earlier}], func(l line) bool { return (l.attempt || l.score > 0) && m.counts(l) }) {
			return true
		}
	}
	return false
}

func (m *expected) roster(school, class string) (sizes byDay) {
	for id, p := range m.pupils {
		for day := range sizes {
			if p.school == school && (class == "" || p.class == class) && m.enrolledOn(id, day) {
				sizes[day]++
			}
		}
	}
	return sizes
}

// places is a class's roster, or what a lock keeps of it.
func (m *expected) places(school, class string) byDay {
	sizes := m.roster(school, class)
	for day, kept := range m.kept[school+class] {
		sizes[day] = max(sizes[day], kept)
	}
	return sizes
}

// unpublished is the model with all that is stored, except in a freeze.
func (m *expected) unpublished() *expected {
	live := *m
	live.daily = false
	return &live
}

// leave keeps the size of a class that a pupil is about to leave.
func (m *expected) leave(p *pupil) {
	if _, locked := m.locked[p.school]; locked {
		m.kept[p.school+p.class] = m.unpublished().places(p.school, p.class)
	}
}

func (m *expected) groupOf(kind string, p *pupil) string {
	switch kind {
	case "classes":
		return p.school + p.class
	case "districts":
		return m.districts[p.school]
	default:
		return p.school
	}
}

// sizes returns what each group is divided by on each day.
func (m *expected) sizes(kind, district, division string) map[string]byDay {
	sizes, counted := map[string]byDay{}, map[string]bool{}
	for _, class := range worldClasses {
		if !m.isIn(&class, district, division) || counted[class.school] {
			continue
		}
		own := m.places(class.school, class.class)
		if locked, found := m.locked[class.school]; found && kind != "classes" && division == "" {
			own, counted[class.school] = locked, true
		}
		name := m.groupOf(kind, &class)
		for day, others := range sizes[name] {
			own[day] += others
		}
		sizes[name] = own
	}
	return sizes
}

// scores ranks students by id, and groups by name.
func (m *expected) scores(kind, period, district, division string) map[string]int64 {
	scores, checkins, children := map[string]int64{}, map[string]int64{}, map[string]int64{}
	days := m.daysOf(period)
	if len(days) == 0 {
		return scores
	}
	end := days[len(days)-1]
	days = slices.DeleteFunc(days, func(day int) bool { return slices.Contains(m.excused, day) })
	for id, p := range m.pupils {
		name := m.groupOf(kind, p)
		if kind == "students" {
			name = fmt.Sprint(id)
		}
		if name == "" || !m.isIn(p, district, division) {
			continue
		}
		if m.enrolledOn(id, end) {
			children[name]++
		}
		if p.disqualified {
			continue
		}
		scores[name] += m.score(id, period)
		for _, day := range days {
			if m.checked(id, day) {
				checkins[name]++
			}
		}
	}
	if kind != "students" && kind != "schools" {
		for name, sizes := range m.sizes(kind, district, division) {
			var due int64
			for _, day := range days {
				due += sizes[day]
			}
			tooSmall := kind == "classes" && children[name] < 10 ||
				(kind == "per-student" || kind == "participation") && sizes[end] < int64(m.minEnrolment)
			switch {
			case tooSmall, sizes[end] == 0, kind == "participation" && due == 0:
				scores[name] = 0
			case kind == "participation":
				scores[name] = min(10_000, int64(math.Round(float64(10_000*checkins[name])/float64(due))))
			default:
				scores[name] = int64(math.Round(float64(100*scores[name]) / float64(sizes[end])))
			}
		}
	}
	maps.DeleteFunc(scores, func(_ string, score int64) bool { return score == 0 })
	return scores
}

// holdsUnder changes when holds lapse: at the boards' midnight, and with the rules.
func (m *expected) holdsUnder() string {
	today := m.today
	if m.daily || m.frozen {
		today = dayAt(m.cut)
	}
	excused := slices.Compact(slices.Sorted(slices.Values(m.excused)))
	return fmt.Sprint(max(today, m.first), m.first, m.last, m.reset, m.bonusEvery, excused)
}

func (m *expected) hold(school, class string) {
	if m.held[school+class].under == m.holdsUnder() {
		return
	}
	held := heldClass{under: m.holdsUnder(), scores: map[string]int64{}}
	for _, period := range m.periods() {
		held.scores[period] = m.publicScores("classes", period, "", "")[school+class]
	}
	m.held[school+class] = held
}

// publicScores is like scores, but classes wait for midnight.
func (m *expected) publicScores(kind, period, district, division string) map[string]int64 {
	public := *m
	public.untilMidnight = kind == "classes"
	scores := public.scores(kind, period, district, division)
	for _, p := range m.pupils {
		if held := m.held[p.school+p.class]; kind == "classes" && held.under == m.holdsUnder() && m.isIn(p, district, division) {
			scores[p.school+p.class] = held.scores[period]
		}
	}
	maps.DeleteFunc(scores, func(_ string, score int64) bool { return score == 0 })
	return scores
}

func (m *expected) isIn(p *pupil, district, division string) bool {
	inDivision := map[string]string{"一年级1班": "低", "四年级1班": "高"}[p.class]
	return (district == "" || district == m.districts[p.school]) && (division == "" || division == inDivision)
}

func rankAmong(scores map[string]int64, score int64) int64 {
	rank := int64(1)
	for _, other := range scores {
		if other > score {
			rank++
		}
	}
	return rank
}
