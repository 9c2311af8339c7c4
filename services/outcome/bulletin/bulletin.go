// Package bulletin summarises an ended day or week from the published boards; start at Service.Of. A bulletin names no child, and names a
// school or class only to praise it. The views turn its figures into text.
package bulletin

import (
	"context"
	"slices"

	"daka/services/activity/tasks"
	"daka/services/boards/goals"
	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/problem"
)

// Service makes bulletins.
type Service struct {
	Rankings *rankings.Reader
	Goals    *goals.Service
	Tasks    *tasks.Service
	// Texts renders a bulletin's text in each language, for webhooks. It is nil unless the process serves the site.
	Texts func(*model.Campaign, Bulletin) map[string]string
}

// Bulletin holds the figures of one day or week. Its JSON is public.
type Bulletin struct {
	Period      scoring.Period `json:"-"`
	First, Last civil.Day      `json:"-"` // the part of the period that is within the campaign
	Trend       []int64        `json:"-"` // the daily check-ins up to Last

	Name     string  `json:"period"`
	Number   int     `json:"number"` // the day's or week's number in the campaign
	Excused  bool    `json:"excused"`
	Students int64   `json:"students"`
	Schools  int     `json:"schools"`
	Checkins int64   `json:"checkins"`
	Change   *Change `json:"change,omitempty"`

	Total     int64 `json:"total_checkins"`
	Milestone int64 `json:"milestone,omitempty"` // a round number that Total passed in this period
	Record    bool  `json:"record"`              // no earlier day had as many
	Goal      *Goal `json:"goal,omitempty"`

	Honours  []Honour  `json:"honours"`
	Question *Question `json:"hardest_question,omitempty"`
}

// Change compares the number of participants with the previous period's. Excused days aren't compared.
type Change struct {
	Period   scoring.Period `json:"-"`
	Name     string         `json:"period"`
	Students int64          `json:"students"` // the difference, negative if fewer took part
}

// Goal is the progress towards the city's goal.
type Goal struct {
	Measure model.GoalMeasure `json:"measure"`
	Done    int64             `json:"done"`
	Target  int64             `json:"target"`
	Percent int               `json:"percent"`
}

// Question is the question with the lowest share of right answers.
type Question struct {
	model.Question `json:"-"`

	Text    string   `json:"question"`
	Answer  []string `json:"answer"`
	Why     string   `json:"explanation,omitempty"`
	Answers int      `json:"answers"`
	Correct int      `json:"right"`
}

func daysOf(c *model.Campaign, period scoring.Period) (first, last civil.Day) {
	return max(period.First, c.First), min(period.Last(), c.Last)
}

// Published lists the days, or the weeks, that have a bulletin.
func Published(c *model.Campaign, view rankings.View, span scoring.Span) []scoring.Period {
	ended := view.LastEnded()
	if ended < c.First {
		return nil
	}
	return slices.DeleteFunc(span.Between(c.First, ended), func(period scoring.Period) bool {
		_, last := daysOf(c, period)
		return last > ended
	})
}

// ErrNotYet means that a period hasn't ended, or that the boards don't show its end yet.
var ErrNotYet = problem.New(problem.NotFound, "bulletin_not_yet")

// Parse reads the name of a day or a week of the campaign, such as 2026-12-25 or 2026-W52, whether it is published or not.
func Parse(c *model.Campaign, name string) (scoring.Period, error) {
	if name == latest {
		name = string(scoring.Daily)
	}
	period, known := scoring.ParsePeriod(name, c.First)
	if !known || period.Span != scoring.Daily && period.Span != scoring.Weekly || !c.Touches(period) {
		return period, problem.New(problem.NotFound, "no_bulletin", "First", c.First.String(), "Last", c.Last.String())
	}
	return period, nil
}

const latest = "latest"

// Find is Parse for a published bulletin. The names latest, day and week mean the last one published.
func Find(c *model.Campaign, view rankings.View, name string) (scoring.Period, error) {
	period, err := Parse(c, name)
	if err != nil {
		return period, err
	}
	published := Published(c, view, period.Span)
	if len(published) > 0 && (name == latest || name == string(period.Span)) {
		period = published[len(published)-1]
	}
	if !slices.Contains(published, period) {
		return period, ErrNotYet
	}
	return period, nil
}

// Of returns the bulletin of a period, which must be one that Published lists.
func (s *Service) Of(ctx context.Context, c *model.Campaign, view rankings.View, period scoring.Period) (Bulletin, error) {
	b := Bulletin{Period: period, Name: period.String(), Number: len(period.Span.Between(c.First, max(c.First, period.First)))}
	b.First, b.Last = daysOf(c, period)
	daily, err := view.DailyCheckins(ctx, b.Last)
	if err != nil {
		return b, err
	}
	now, err := view.Recap(ctx, period)
	if err != nil {
		return b, err
	}
	turnout, err := view.Participants(ctx, period)
	if err != nil {
		return b, err
	}
	b.Excused, b.Students, b.Schools = now.DaysDue == 0, turnout.Students, turnout.Schools
	b.count(c, daily)
	var before rankings.Recap
	if previous, found := previousOf(c, period); found && !b.Excused {
		if before, err = view.Recap(ctx, previous); err != nil {
			return b, err
		}
		if turnout, err = view.Participants(ctx, previous); err != nil {
			return b, err
		}
		if turnout.Students > 0 && before.DaysDue == now.DaysDue {
			b.Change = &Change{Period: previous, Name: previous.String(), Students: b.Students - turnout.Students}
		}
	}
	b.Honours = slices.DeleteFunc(honoursOf(now, before), func(h Honour) bool { return !boardOf[h.Feat].Public(c) })
	goal, err := s.Goals.CityBy(ctx, c, view, b.Last, b.Total)
	if err != nil {
		return b, err
	}
	if goal.Target > 0 && goal.Done > 0 {
		b.Goal = &Goal{Measure: c.Goal.Measure, Done: goal.Done, Target: goal.Target, Percent: goal.Percent()}
	}
	hardest, err := s.Tasks.Hardest(ctx, c, b.First, b.Last)
	if err != nil {
		return b, err
	}
	if hardest.Answers > 0 {
		right := tasks.Given{Question: hardest.Question, Chosen: hardest.Right}.ChosenOptions()
		b.Question = &Question{
			Question: hardest.Question, Text: hardest.Prompt, Answer: right, Why: hardest.Explanation,
			Answers: hardest.Answers, Correct: hardest.Correct,
		}
	}
	return b, nil
}

func (b *Bulletin) count(c *model.Campaign, daily []int64) {
	const trendDays, fewestForRecord = 14, 2
	earlier, own := daily[:b.First-c.First], daily[b.First-c.First:]
	b.Checkins = sum(own)
	b.Total = sum(daily)
	b.Trend = daily[max(0, len(daily)-trendDays):]
	if b.Period.Span == scoring.Daily {
		b.Record = len(earlier) >= fewestForRecord && b.Checkins > slices.Max(earlier) && sum(earlier) > 0
	}
	if round := roundBelow(b.Total); round > sum(earlier) {
		b.Milestone = round
	}
}

// previousOf returns the nearest earlier period that isn't wholly excused.
func previousOf(c *model.Campaign, period scoring.Period) (scoring.Period, bool) {
	for period.First > c.First {
		period = period.Span.Around(period.First - 1)
		if c.DaysDue(period, scoring.Cutoff{Current: c.Last}) > 0 {
			return period, true
		}
	}
	return period, false
}

func sum(counts []int64) (sum int64) {
	for _, count := range counts {
		sum += count
	}
	return sum
}

// roundBelow returns the highest milestone that a count has reached: 100, 200, 500, 1,000 and so on, and then each whole million.
func roundBelow(count int64) (round int64) {
	const million = 1_000_000
	if count >= million {
		return count / million * million
	}
	for scale := int64(100); scale < million; scale *= 10 {
		for _, step := range []int64{1, 2, 5} {
			if step*scale <= count {
				round = step * scale
			}
		}
	}
	return round
}
