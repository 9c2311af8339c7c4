// Package bulletin summarises an ended day or week from the published boards, and keeps each edition as it was published. Start at
// Service.Read for readers, Service.Desk for editors, and Service.PublishDue for automatic editions. A bulletin names no child, and
// names a school or class only to praise it. The views turn its figures into text.
package bulletin

import (
	"context"
	"slices"
	"sync"
	"time"

	"daka/services/activity/tasks"
	"daka/services/boards/goals"
	"daka/services/boards/rankings"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/privacy"
	"daka/services/domain/scoring"
	"daka/services/platform/cache"
	"daka/services/platform/civil"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

const cachedEditions = 2000

// Service makes, publishes and reads bulletins.
type Service struct {
	DB       *store.DB
	Keys     *secret.Keys
	Catalog  *campaigns.Catalog
	Editor   *campaigns.Editor
	Rankings *rankings.Reader
	Goals    *goals.Service
	Tasks    *tasks.Service
	Now      func() time.Time
	// Texts renders a bulletin's text in each language, for webhooks. It is nil unless the process serves the site.
	Texts func(*model.Campaign, Bulletin) map[string]string

	once   sync.Once
	cached *cache.Cache[readingKey, Version, cachedReading]
	checks sync.Map // campaign ID to lastCheck
}

func (s *Service) readings() *cache.Cache[readingKey, Version, cachedReading] {
	s.once.Do(func() {
		s.cached = cache.New[readingKey, Version](cachedEditions, func(r cachedReading) int { return 1 + len(r.Editions) })
	})
	return s.cached
}

// Bulletin holds the figures of one day or week. Its JSON is public, and is also stored.
type Bulletin struct {
	Period      scoring.Period `json:"-"`
	First, Last civil.Day      `json:"-"` // the part of the period that is within the campaign
	Trend       []int64        `json:"-"` // the daily check-ins up to Last
	Closing     bool           `json:"-"` // Last is the campaign's last day
	Smallest    int64          `json:"-"` // the fewest students of a school that is compared
	Edition     Edition        `json:"-"`
	Words       Words          `json:"-"`

	Name     string  `json:"period"`
	Number   int     `json:"number"` // the day's or week's number in the campaign
	Excused  bool    `json:"excused"`
	Students int64   `json:"students"`
	Schools  int     `json:"schools"`
	Checkins int64   `json:"checkins"`
	Change   *Change `json:"change,omitempty"`

	GrantedDays    int64 `json:"granted_days,omitempty"`     // one for each student and day; none is among the check-ins
	GrantedLeftOut bool  `json:"granted_left_out,omitempty"` // a granted day kept some schools or classes from being compared

	Total     int64 `json:"total_checkins"`
	Milestone int64 `json:"milestone,omitempty"` // a round number that Total passed in this period
	Record    bool  `json:"record"`              // no earlier day had as many
	Goal      *Goal `json:"goal,omitempty"`

	Honours  []Honour  `json:"honours"`
	Question *Question `json:"hardest_question,omitempty"`

	asOf   int64           // the moment that the boards stood for, in Unix milliseconds
	boards []rankings.Kind // those that were public then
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
	Granted int64             `json:"granted_days,omitempty"` // of Done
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

// figures returns what the boards now say of a period that has ended.
func (s *Service) figures(ctx context.Context, c *model.Campaign, view rankings.View, period scoring.Period) (Bulletin, error) {
	b := Bulletin{Period: period, Name: period.String(), Number: len(period.Span.Between(c.First, max(c.First, period.First)))}
	b.First, b.Last = daysOf(c, period)
	b.Closing, b.Smallest, b.asOf = b.Last == c.Last, privacy.SmallestMentioned(c), view.AsOf().UnixMilli()
	b.boards = slices.DeleteFunc(rankings.Kinds(), func(kind rankings.Kind) bool { return !kind.Public(c) })
	daily, err := view.DailyCheckins(ctx, b.Last)
	if err != nil {
		return b, err
	}
	now, err := view.Recap(ctx, period)
	if err != nil {
		return b, err
	}
	granted, err := s.grantedUpTo(ctx, c, view, b.Last)
	if err != nil {
		return b, err
	}
	turnout, err := granted.participants(ctx, period)
	if err != nil {
		return b, err
	}
	b.Excused, b.Students, b.Schools = now.DaysDue == 0, turnout.Students, turnout.Schools
	b.count(c, daily)
	_, b.GrantedDays = granted.bySchool(period)
	if err := b.compare(ctx, c, granted, now); err != nil {
		return b, err
	}
	goal, err := s.Goals.CityBy(ctx, c, view, b.Last, b.Total+granted.total)
	if err != nil {
		return b, err
	}
	if goal.Target > 0 && goal.Done > 0 {
		b.Goal = &Goal{Measure: c.Goal.Measure, Done: goal.Done, Target: goal.Target, Percent: goal.Percent()}
		if c.Goal.Measure != model.MinuteGoal {
			b.Goal.Granted = granted.total
		}
	}
	hardest, err := s.Tasks.Hardest(ctx, c, b.First, b.Last)
	if err != nil {
		return b, err
	}
	if hardest.Answers > 0 && !c.Purged() {
		right := tasks.Given{Question: hardest.Question, Chosen: hardest.Right}.ChosenOptions()
		b.Question = &Question{
			Question: hardest.Question, Text: hardest.Prompt, Answer: right, Why: hardest.Explanation,
			Answers: hardest.Answers, Correct: hardest.Correct,
		}
	}
	return b, nil
}

// compare works out the change since the period before, and the honours.
func (b *Bulletin) compare(ctx context.Context, c *model.Campaign, granted grantedDays, now rankings.Recap) (err error) {
	b.GrantedLeftOut = granted.leaveOut(&now, b.Period)
	var before rankings.Recap
	if previous, found := previousOf(c, b.Period); found && !b.Excused {
		if before, err = granted.view.Recap(ctx, previous); err != nil {
			return err
		}
		turnout, err := granted.participants(ctx, previous)
		if err != nil {
			return err
		}
		if turnout.Students > 0 && before.DaysDue == now.DaysDue {
			b.Change = &Change{Period: previous, Name: previous.String(), Students: b.Students - turnout.Students}
		}
		b.GrantedLeftOut = granted.leaveOut(&before, previous) || b.GrantedLeftOut
	}
	orderTies(c, b.Period, now.Schools)
	orderTies(c, b.Period, now.Classes)
	b.Honours = slices.DeleteFunc(honoursOf(now, before), func(h Honour) bool { return !boardOf[h.Feat].Public(c) })
	return nil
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
