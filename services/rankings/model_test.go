package rankings_test

import (
	"fmt"
	"slices"
	"time"
)

// model works scores out the slow, obvious way. It shares no code with the product.
// Days count from 2025-12-26, which lies just before a new week, month and ISO year.
type model struct {
	today, first, last       int
	bonusEvery, bonusCredits int
	reset                    bool
	excused                  []int
	lines                    map[studentDay][]line
}

type studentDay struct {
	student int64
	day     int
}

type line struct {
	attempt, correction, voided bool
	score                       int64
}

func dateOf(day int) time.Time { return time.Date(2025, 12, 26+day, 0, 0, 0, 0, time.UTC) }

func nameOf(day int) string { return dateOf(day).Format(time.DateOnly) }

func periodsOf(day int) []string {
	year, week := dateOf(day).ISOWeek()
	return []string{nameOf(day), fmt.Sprintf("%d-W%02d", year, week), dateOf(day).Format("2006-01")}
}

func (m *model) periods() []string {
	names := []string{"overall"}
	for day := m.first; day <= m.last; day++ {
		names = append(names, periodsOf(day)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (m *model) checked(student int64, day int) bool {
	return slices.ContainsFunc(m.lines[studentDay{student, day}], func(l line) bool { return l.attempt && !l.voided })
}

func (m *model) missed(student int64, day int) bool {
	return day < m.today && !slices.Contains(m.excused, day) && !m.checked(student, day)
}

func (m *model) worth(student int64, day int) int64 {
	var best, extra int64
	for _, l := range m.lines[studentDay{student, day}] {
		if l.attempt && !l.voided {
			best = max(best, l.score)
		}
		if l.correction && !l.voided {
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

func (m *model) score(student int64, period string) (sum int64) {
	for day := min(m.today, m.last); day >= m.first; day-- {
		if period == "overall" && m.reset && m.missed(student, day) {
			break
		}
		if period == "overall" || slices.Contains(periodsOf(day), period) {
			sum += m.worth(student, day)
		}
	}
	return sum
}

type ranked struct{ id, rank, score int64 }

func rankNaively(scores map[int64]int64) []ranked {
	var rows []ranked
	for id, score := range scores {
		row := ranked{id, 1, score}
		for _, other := range scores {
			if other > score {
				row.rank++
			}
		}
		if score > 0 {
			rows = append(rows, row)
		}
	}
	slices.SortFunc(rows, func(a, b ranked) int { return slices.Compare([]int64{a.rank, a.id}, []int64{b.rank, b.id}) })
	return rows
}
