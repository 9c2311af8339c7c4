package review

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"daka/services/core/ledger"
	"daka/services/core/precompute"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

var (
	simulatedSchools = flag.Int("schools", 2, "how many schools of each kind the simulation has")
	simulatedDays    = flag.Int("days", 30, "how long its campaign lasts")
)

// visit is what one child does on one day. The zero value stays away.
type visit struct {
	at     time.Duration // after midnight
	score  int64
	source model.EntrySource
}

// classDay lets a habit rewrite what a class of honest children would do.
type classDay struct {
	*rand.Rand
	visits []visit
	day    int
	knack  float64 // a number from 0 to 1 that stays with the class
}

func (c classDay) between(from, to time.Duration) time.Duration {
	return from + time.Duration(c.Int64N(int64(to-from)))
}

func (c classDay) marks(skill float64) (score int64) {
	for range 5 {
		if c.Float64() < skill {
			score += 2
		}
	}
	return 10 + score
}

// usualTime is mostly the evening, with a morning, a lunch hour, and a few who are up very late.
func (c classDay) usualTime() time.Duration {
	switch throw := c.Float64(); {
	case throw < 0.01:
		return c.between(time.Second, 5*time.Hour)
	case throw < 0.12:
		return c.between(6*time.Hour, 8*time.Hour)
	case throw < 0.22:
		return c.between(11*time.Hour, 18*time.Hour)
	default:
		return min(20*time.Hour+time.Duration(c.NormFloat64()*float64(80*time.Minute)), 24*time.Hour-c.between(time.Second, time.Hour))
	}
}

func (c classDay) everyone() []int { return c.those(func(int) bool { return c.Float64() < 0.97 }) }

func (c classDay) absent() []int { return c.those(func(i int) bool { return c.visits[i].source == 0 }) }

func (c classDay) those(test func(int) bool) (seats []int) {
	for i := range c.visits {
		if test(i) {
			seats = append(seats, i)
		}
	}
	return seats
}

func (c classDay) shuffled(seats []int) []int {
	c.Shuffle(len(seats), func(i, j int) { seats[i], seats[j] = seats[j], seats[i] })
	return seats
}

func (c classDay) inTurn(seats []int, start, shortest, longest time.Duration) {
	for _, i := range seats {
		start += c.between(shortest, longest+1)
		c.visits[i] = visit{start, c.marks(0.7), model.FromImport}
	}
}

func (c classDay) within(seats []int, start, length time.Duration, source model.EntrySource) {
	for _, i := range seats {
		c.visits[i] = visit{c.between(start, start+length+1), c.marks(0.7), source}
	}
}

func (c classDay) evening() time.Duration { return c.between(18*time.Hour, 22*time.Hour) }

func (c classDay) lesson() bool { return c.day%7 == int(5*c.knack) }

func (c classDay) skilled(skill float64) {
	for i := range c.visits {
		c.visits[i].score = c.marks(skill)
	}
}

func (c classDay) rounded(to time.Duration) {
	for i := range c.visits {
		c.visits[i].at = c.visits[i].at.Truncate(to)
	}
}

var honest = map[string]func(classDay){
	"ordinary": func(classDay) {},
	"keen, at 95%": func(c classDay) {
		for i := range c.visits {
			if c.visits[i] = (visit{}); c.Float64() < 0.95 {
				c.visits[i] = visit{c.usualTime(), c.marks(0.9), model.FromImport}
			}
		}
	},
	"excellent, with 96% of answers right": func(c classDay) { c.skilled(0.96) },
	"a weekly lesson": func(c classDay) {
		if c.lesson() {
			c.within(c.everyone(), 14*time.Hour, c.between(time.Minute, 15*time.Minute), model.FromImport)
		}
	},
	"a weekly lesson, in turns": func(c classDay) {
		if c.lesson() {
			c.inTurn(c.everyone(), 10*time.Hour, 5*time.Second, 40*time.Second)
		}
	},
	"a daily lesson, timed to the minute": func(c classDay) {
		c.within(c.everyone(), 9*time.Hour, 20*time.Minute, model.FromImport)
		c.rounded(time.Minute)
	},
	"siblings on one phone": func(c classDay) {
		for i := 1; i < len(c.visits); i += 3 {
			c.visits[i] = c.visits[i-1]
			c.visits[i].at += c.between(10*time.Second, 40*time.Second)
		}
	},
	"a reminder in the class's chat": func(c classDay) { c.within(c.absent(), 20*time.Hour, 15*time.Minute, model.FromImport) },
	"a partner's batch, at night":    func(c classDay) { c.within(c.everyone(), 2*time.Hour, 0, model.FromPartner) },
	"a file of bare dates":           func(c classDay) { c.rounded(24 * time.Hour) },
	"a teacher recording a few children": func(c classDay) {
		c.within([]int{1, 4, 5, 9, 12, 17}, 16*time.Hour, time.Minute, model.FromTeacher)
	},
	"one day granted to a few children": func(c classDay) {
		if c.day == 9 {
			c.within([]int{0, 2, 3, 7, 8, 11, 15, 20}, 0, 0, model.FromCorrection)
		}
	},
}

var dishonest = map[string]func(classDay){
	"a script, every 4 s":        func(c classDay) { c.inTurn(c.everyone(), c.evening(), 4*time.Second, 4*time.Second) },
	"a script, shuffled, 2-9 s":  func(c classDay) { c.inTurn(c.shuffled(c.everyone()), c.evening(), 2*time.Second, 9*time.Second) },
	"a script, all in 2 minutes": func(c classDay) { c.within(c.everyone(), c.evening(), 2*time.Minute, model.FromImport) },
	"a script, on one day in five": func(c classDay) {
		if c.day%5 == 2 {
			c.inTurn(c.shuffled(c.everyone()), c.between(8*time.Hour, 22*time.Hour), 25*time.Second, 35*time.Second)
		}
	},
	"a script, for the absent only": func(c classDay) { c.inTurn(c.shuffled(c.absent()), c.evening(), 3*time.Second, 5*time.Second) },
	"down the roster, with slips": func(c classDay) {
		seats := c.everyone()
		for range 4 {
			i := c.IntN(len(seats) - 1)
			seats[i], seats[i+1] = seats[i+1], seats[i]
		}
		c.inTurn(seats, c.between(8*time.Hour, 21*time.Hour), 3*time.Second, 90*time.Second)
	},
	"down the roster, for the absent only": func(c classDay) { c.inTurn(c.absent(), c.evening(), 5*time.Second, time.Minute) },
	"at night, on one day in three": func(c classDay) {
		if c.day%3 == 0 {
			c.within(c.everyone(), c.between(time.Hour, 3*time.Hour), time.Hour, model.FromImport)
		}
	},
	"the absent, just before midnight": func(c classDay) {
		c.within(c.absent(), 23*time.Hour+30*time.Minute, 29*time.Minute, model.FromImport)
	},
	"full marks, nearly always": func(c classDay) { c.skilled(0.995) },
	"full marks, in the last third": func(c classDay) {
		if c.day >= *simulatedDays*2/3 {
			c.skilled(1)
		}
	},
	"a teacher recording all the absent": func(c classDay) { c.within(c.absent(), 16*time.Hour, 0, model.FromTeacher) },
	"days granted to half of the absent": func(c classDay) { c.within(c.absent()[len(c.absent())/2:], 0, 0, model.FromCorrection) },
	grantedOneByOne: func(c classDay) {
		if c.day == 9 {
			c.within(c.everyone(), 0, 0, model.FromCorrection)
		}
	},
}

const grantedOneByOne = "one day granted to all, one by one"

func TestADayGrantedToAClassOneByOneIsFlagged(t *testing.T) {
	t.Parallel()
	random, first := rand.New(rand.NewPCG(1, 2)), civil.Day(20_800)
	c := &model.Campaign{Rules: scoring.Rules{Zone: time.UTC, First: first, Last: first + 59}}
	o := newObserver(c, (c.Last + 1).Start(c.Zone))
	o.read(simulate(random, c, 1, dishonest[grantedOneByOne], 1))
	o.read(simulate(random, c, 2, honest["one day granted to a few children"], 4))
	flags := o.detectFlags().Flags
	if len(flags) != 1 || flags[0].SchoolID != 1 || flags[0].Signal != Corrected || !slices.Equal(flags[0].Days, []civil.Day{first + 9}) {
		t.Errorf("got %+v", flags)
	}
}

// simulate returns a school of four classes, of which the first so many have a habit.
func simulate(random *rand.Rand, c *model.Campaign, id int64, habit func(classDay), classesWithIt int) precompute.School {
	school := precompute.School{School: model.School{ID: id, Name: fmt.Sprint("school ", id)}}
	var children []precompute.Child
	for number := range 4 {
		class := model.Class{ID: 4*id + int64(number), Label: fmt.Sprint("class ", number), Students: 25 + random.IntN(25)}
		school.Classes = append(school.Classes, class)
		first, keenness, skill, knack := len(children), 0.35+0.4*random.Float64(), 0.55+0.3*random.Float64(), random.Float64()
		for seat := range class.Students {
			children = append(children, precompute.Child{Student: model.Student{Class: class.Label, Number: fmt.Sprint(seat + 1)}})
		}
		for day := c.First; day <= c.Last; day++ {
			today := classDay{random, make([]visit, class.Students), int(day - c.First), knack}
			for seat := range today.visits {
				if random.Float64() < keenness {
					today.visits[seat] = visit{today.usualTime(), today.marks(skill), model.FromImport}
				}
			}
			if number < classesWithIt {
				habit(today)
			}
			for seat, v := range today.visits {
				if child := &children[first+seat]; v.source != 0 {
					child.Entries = append(child.Entries,
						ledger.Attempt(0, day, v.score, day.Start(c.Zone).Add(v.at.Truncate(time.Second)), v.source))
				}
			}
		}
	}
	school.Children = slices.Values(children)
	return school
}

// docs/campaigns/fair-play.md has the figures of a larger run: go test ./services/outcome/review -run Simulat -v -schools 100
func TestSimulatedCityIsFlaggedWithinItsAims(t *testing.T) {
	t.Parallel()
	random, first := rand.New(rand.NewPCG(1, 2)), civil.Day(20_800)
	c := &model.Campaign{Rules: scoring.Rules{Zone: time.FixedZone("", 8*60*60), First: first, Last: first + civil.Day(*simulatedDays-1)}}
	o, habitOf := newObserver(c, (c.Last+1).Start(c.Zone)), []string{""}
	add := func(name string, habit func(classDay), classesWithIt int) {
		for range *simulatedSchools {
			o.read(simulate(random, c, int64(len(habitOf)), habit, classesWithIt))
			habitOf = append(habitOf, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(honest)) {
		add(name, honest[name], 4)
	}
	for _, name := range slices.Sorted(maps.Keys(dishonest)) {
		add(name, dishonest[name], 1)
	}
	flagged, counted, found, bystanders := map[string]int{}, map[int64]bool{}, 0, 0
	for _, flag := range o.detectFlags().Flags {
		switch name := habitOf[flag.SchoolID]; {
		case dishonest[name] != nil && flag.Class != "class 0":
			bystanders++
		case !counted[flag.SchoolID]:
			counted[flag.SchoolID] = true
			if flagged[name]++; dishonest[name] != nil {
				found++
			}
		}
	}
	for _, name := range slices.Compact(habitOf[1:]) {
		t.Logf("honest %-5t %-40s %d of %d", honest[name] != nil, name, flagged[name], *simulatedSchools)
	}
	cheats, innocents, alarms := len(dishonest)**simulatedSchools, len(honest)**simulatedSchools, len(counted)-found
	t.Logf("found %d of %d dishonest classes, and flagged %d of %d honest schools and %d bystanders", found, cheats, alarms,
		innocents, bystanders)
	if 100*found < 95*cheats || 100*(alarms+bystanders) >= 2*innocents {
		t.Error("that misses the aims: 95% found, and under 2% flagged")
	}
}
