package report

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"daka/services/domain/badges"
	"daka/services/domain/model"
	"daka/services/domain/privacy"
)

const (
	testDays   = 6
	testGrades = 3
	everywhere = "campaign"
)

// fact names a figure of a school, a district or the campaign.
type fact struct{ place, figure string }

// world is a random campaign, with the true value of every fact.
type world struct {
	figures
	campaign *model.Campaign
	truth    map[fact]float64
	parts    map[string][]string // the districts of the campaign, and the schools of each district

	missedLast map[string][testGrades]int64 // by school and grade: who missed the last day
	known      []fact                       // what a reader knows of a grant without any report
	grantSums  [][]fact
}

// newWorld makes schools of 30 to 3*largestGrade students. A hamlet is a district whose only school has 1 to 4.
func newWorld(seed uint64, districts, schools, largestGrade int, hamlet bool) world {
	random := rand.New(rand.NewPCG(seed, 22))
	w := world{campaign: &model.Campaign{MinNamedSchool: 5}, truth: map[fact]float64{}, parts: map[string][]string{}}
	w.missedLast = map[string][testGrades]int64{}
	w.campaign.First, w.campaign.Last = 20000, 20000+testDays-1
	w.campaign.FinishDays = 4
	finishers := model.Badge{Motif: "leaf", Measure: badges.Days, Need: 4}
	w.figures = figures{Days: testDays, Ended: testDays, Badges: []model.Badge{finishers}, Rewards: []prize{{ID: 1}}}
	for i := range schools {
		var sizes [testGrades]int
		for grade := range sizes {
			sizes[grade] = 10 + random.IntN(largestGrade-9)
		}
		w.addSchool(random, fmt.Sprint("district ", i%districts), sizes[:])
	}
	if hamlet {
		w.addSchool(random, "hamlet", []int{1 + random.IntN(4)})
	}
	return w
}

func (w *world) addSchool(random *rand.Rand, district string, sizes []int) {
	s := emptySchool(testDays)
	s.ID = int64(len(w.Schools) + 1)
	s.Name, s.District = fmt.Sprint("school ", s.ID), district
	note := func(figure string, n int64) int64 {
		for _, place := range []string{s.Name, district, everywhere} {
			w.truth[fact{place: place, figure: figure}] += float64(n)
		}
		return n
	}
	keen := random.Float64()
	var missedLast [testGrades]int64
	for grade, size := range sizes {
		for range size {
			takesPart, keenness := random.Float64() < keen, random.Float64()
			var days int64
			for day := range testDays {
				came := note(fmt.Sprint("day ", day), oneIf(takesPart && random.Float64() < keenness))
				s.Checkins[day] += came
				days += came
				missedLast[grade] += oneIf(day == testDays-1 && came == 0)
			}
			own := counts{
				Enrolled: note("enrolled", 1), SignedIn: note("signed_in", oneIf(days > 1)), TookPart: note("took_part", oneIf(days > 0)),
				Finished: note("finished", oneIf(days > 3)), Checkins: note("checkins", days), OnDueDays: days, Minutes: note("minutes", 7*days),
			}
			note(fmt.Sprint("took_part ", grade+1), own.TookPart)
			note(fmt.Sprint("finished ", grade+1), own.Finished)
			s.Grades[grade+1] = s.Grades[grade+1].plus(own)
			s.Runs[3] += note("run", oneIf(days > 4))
			s.Badges[0] += note("badge", own.Finished) // a badge may repeat another figure
			s.Claimed[1] += note("claimed", oneIf(days == testDays))
		}
	}
	w.missedLast[s.Name] = missedLast
	if w.parts[district] == nil {
		w.parts[everywhere] = append(w.parts[everywhere], district)
	}
	w.parts[district], w.Schools = append(w.parts[district], s.Name), append(w.Schools, s)
}

// grantLastDay makes a grant whose area everyone knows, with that area's enrolment. A grant to one class is for the first grade.
func (w *world) grantLastDay(g grant) {
	g.Day = testDays - 1
	w.Grants = []grant{g}
	lastDay := fmt.Sprint("day ", g.Day)
	touched := map[string]bool{}
	for _, s := range w.Schools {
		var days, students int64
		for grade, own := range s.Grades {
			if g.touches(s) && (!g.OneClass || grade == 1) {
				own.OnlyGranted = own.Enrolled - own.TookPart
				s.Grades[grade], days, students = own, days+w.missedLast[s.Name][grade-1], students+own.OnlyGranted
			}
		}
		s.Granted[g.Day] = days
		for _, place := range []string{s.Name, s.District, everywhere} {
			w.truth[fact{place, "granted"}] += float64(days)
			w.truth[fact{place, "only_granted"}] += float64(students)
			all, seen := touched[place]
			touched[place] = (all || !seen) && g.touches(s) && !g.OneClass
		}
		switch class := (fact{"a class", "enrolled"}); {
		case !g.touches(s):
			w.known = append(w.known, fact{s.Name, "granted"}, fact{s.Name, "only_granted"})
		case g.OneClass:
			w.truth[class], w.known = float64(s.Grades[1].Enrolled), append(w.known, class)
			w.grantSums = append(w.grantSums, []fact{class, {s.Name, "took_part 1"}, {s.Name, "only_granted"}})
		}
	}
	for place, whole := range touched {
		if enrolled := (fact{place, "enrolled"}); whole {
			w.known = append(w.known, enrolled)
			w.grantSums = append(w.grantSums,
				[]fact{enrolled, {place, "took_part"}, {place, "only_granted"}}, []fact{enrolled, {place, lastDay}, {place, "granted"}})
		}
	}
}

type bounds struct{ low, high float64 }

// reader holds some reports, and keeps the bounds that it has worked out for each fact.
type reader struct {
	known  map[fact]bounds
	secret []fact
}

func (r *reader) of(f fact) bounds {
	if b, found := r.known[f]; found {
		return b
	}
	return bounds{high: 1e12}
}

func (r *reader) learn(f fact, low, high float64) (news bool) {
	was := r.of(f)
	r.known[f] = bounds{low: max(was.low, math.Ceil(low-1e-6)), high: min(was.high, math.Floor(high+1e-6))}
	return r.known[f] != was
}

// see learns from a cell, which is the fact divided by scale.
func (r *reader) see(place, figure string, cell Cell, scale float64) {
	f := fact{place: place, figure: figure}
	switch cell.Form {
	case Few:
		r.learn(f, 0, privacy.SmallestGroup-1)
		r.secret = append(r.secret, f)
	case Count, Percent:
		r.learn(f, scale*cell.Value, scale*(cell.Value+cell.Spread))
	default:
	}
}

func (r *reader) read(w world, place string, scope Scope) {
	a := areaOf(w.figures, w.campaign, scope)
	if a.enrolled() < privacy.SmallestGroup {
		return
	}
	onePercent := float64(a.enrolled()) / 100
	if w.Grants != nil && len(a.granted().Rows) == 0 {
		r.learn(fact{place, "granted"}, 0, 0)
	}
	for _, table := range a.tables() {
		for i, row := range table.Rows {
			switch first := row.Cells[0]; table.Name {
			case "reach":
				r.see(place, row.Figure, first, 1)
				r.see(place, row.Figure, row.Cells[1], onePercent)
			case "activity":
				switch row.Figure {
				case "participation":
					r.see(place, "checkins", first, onePercent*testDays)
				case "checkins", "minutes":
					r.see(place, row.Figure, first, 1)
				}
			case "granted":
				// A few who missed a day are no secret: the enrolled less those who came give their number.
				if first.Form == Few {
					first = Cell{Form: Count, Spread: privacy.SmallestGroup - 1}
				}
				r.see(place, row.Figure, first, 1)
			case "days":
				r.see(place, fmt.Sprint("day ", i), first, 1)
				r.see(place, fmt.Sprint("day ", i), row.Cells[1], onePercent)
			case "districts", "schools":
				if len(row.Names) == 1 && row.Figure == "" {
					r.see(row.Names[0], "took_part", row.Cells[1], 1)
					r.see(row.Names[0], "finished", row.Cells[2], 1)
					r.see(row.Names[0], "checkins", row.Cells[3], first.Value/100*testDays)
				}
			case "grades":
				if len(row.Grades) == 1 && row.Figure == "" && (place != everywhere || w.parts["hamlet"] == nil) {
					r.see(place, fmt.Sprint("took_part ", row.Grades[0]), row.Cells[1], 1)
					r.see(place, fmt.Sprint("finished ", row.Grades[0]), row.Cells[2], 1)
				}
			case "runs":
				r.see(place, "run", first, 1)
			case "badges":
				r.see(place, "badge", first, 1)
			case "rewards":
				r.see(place, "claimed", first, 1)
			}
		}
	}
}

// subtract narrows every fact by every sum, until nothing more can be learned. Each sum is a total followed by its parts.
func (r *reader) subtract(sums [][]fact) {
	for news := true; news; {
		news = false
		for _, sum := range sums {
			var all bounds
			for _, part := range sum[1:] {
				all.low, all.high = all.low+r.of(part).low, all.high+r.of(part).high
			}
			news = r.learn(sum[0], all.low, all.high) || news
			total := r.of(sum[0])
			for _, part := range sum[1:] {
				own := r.of(part)
				news = r.learn(part, total.low-(all.high-own.high), total.high-(all.low-own.low)) || news
			}
		}
	}
}

// sums lists what a reader knows to add up: narrower places to wider ones, and days and grades to their totals.
func (w world) sums() (sums [][]fact) {
	for f := range w.truth {
		if places := w.parts[f.place]; places != nil {
			sum := []fact{f}
			for _, place := range places {
				sum = append(sum, fact{place: place, figure: f.figure})
			}
			sums = append(sums, sum)
		}
		sum := []fact{f}
		switch f.figure {
		case "checkins":
			for day := range testDays {
				sum = append(sum, fact{place: f.place, figure: fmt.Sprint("day ", day)})
			}
		case "took_part", "finished":
			for grade := range testGrades {
				sum = append(sum, fact{place: f.place, figure: fmt.Sprint(f.figure, " ", grade+1)})
			}
		default:
			continue
		}
		sums = append(sums, sum)
	}
	return sums
}

// asObservers reads the report of every district and school.
func (r *reader) asObservers(w world) {
	for _, district := range w.parts[everywhere] {
		r.read(w, district, Scope{District: district})
	}
	for _, s := range w.Schools {
		r.read(w, s.Name, Scope{School: model.School{ID: s.ID}})
	}
}

func (r *reader) asSponsor(w world) { r.read(w, everywhere, Scope{}) }

func readerOf(w world, read func(*reader, world)) *reader {
	r := &reader{known: map[fact]bounds{}}
	read(r, w)
	for _, f := range r.secret {
		r.learn(f, min(1, w.truth[f]), privacy.SmallestGroup-1)
	}
	for f, value := range w.truth {
		tookPart := w.truth[fact{place: f.place, figure: "took_part"}]
		quiet := privacy.Few(int64(tookPart)) && slices.Contains([]string{"checkins", "minutes"}, f.figure)
		if value > 0 && f.figure != "enrolled" && (quiet || f.place == "hamlet") {
			r.secret = append(r.secret, f)
		}
	}
	for _, f := range w.known {
		r.learn(f, w.truth[f], w.truth[f])
	}
	r.subtract(append(w.sums(), w.grantSums...))
	return r
}

func TestNoReaderWorksOutAHiddenCount(t *testing.T) {
	t.Parallel()
	for name, size := range map[string]struct {
		districts, schools, seeds int
		read                      func(*reader, world)
	}{
		"an observer of one school": {districts: 1, schools: 1, seeds: 100, read: (*reader).asObservers},
		"a town's observers":        {districts: 2, schools: 5, seeds: 100, read: (*reader).asObservers},
		"a county's observers":      {districts: 3, schools: 20, seeds: 30, read: (*reader).asObservers},
		"a city's observers":        {districts: 4, schools: 120, seeds: 3, read: (*reader).asObservers},
		"a sponsor of one school":   {districts: 1, schools: 1, seeds: 100, read: (*reader).asSponsor},
		"a town's sponsor":          {districts: 3, schools: 3, seeds: 300, read: (*reader).asSponsor},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			secrets := 0
			for seed := range size.seeds {
				w := newWorld(uint64(seed), size.districts, size.schools, 30, seed%3 == 0)
				r := readerOf(w, size.read)
				for f, value := range w.truth {
					if b := r.of(f); value < b.low || value > b.high {
						t.Fatalf("seed %d: %v is %v, but the reports say %v", seed, f, value, b)
					}
				}
				for _, f := range r.secret {
					if b := r.of(f); b.low == b.high {
						t.Errorf("seed %d: %v is found to be %v", seed, f, b.low)
					}
				}
				secrets += len(r.secret)
			}
			if secrets < 100 {
				t.Errorf("only %d counts were hidden", secrets)
			}
		})
	}
}

func TestGrantedDaysGiveNoHiddenCountAway(t *testing.T) {
	t.Parallel()
	for area, g := range map[string]grant{
		"the city": {}, "a district": {District: "district 0"}, "a school": {School: 1}, "a class": {School: 1, OneClass: true},
	} {
		for name, size := range map[string]struct {
			districts, schools int
			read               func(*reader, world)
		}{
			"observers":            {2, 5, (*reader).asObservers},
			"a sponsor":            {3, 3, (*reader).asSponsor},
			"one school's sponsor": {1, 1, (*reader).asSponsor},
		} {
			t.Run(area+", read by "+name, func(t *testing.T) {
				t.Parallel()
				for seed := range uint64(100) {
					w := newWorld(seed, size.districts, size.schools, 30, false)
					w.grantLastDay(g)
					r := readerOf(w, size.read)
					for f, value := range w.truth {
						if b := r.of(f); value < b.low || value > b.high {
							t.Fatalf("seed %d: %v is %v, but the reports say %v", seed, f, value, b)
						}
					}
					for _, f := range r.secret {
						if b := r.of(f); b.low == b.high {
							t.Fatalf("seed %d: %v is found to be %v", seed, f, b.low)
						}
					}
				}
			})
		}
	}
}

func TestRangesStayNarrowEnoughToUse(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		world  world
		scope  Scope
		widest float64 // in percentage points, and twice that for a grade
	}{
		"a district of five schools": {world: newWorld(1, 1, 5, 60, false), scope: Scope{District: "district 0"}, widest: 9},
		"a district of 200 schools":  {world: newWorld(1, 1, 200, 60, false), scope: Scope{District: "district 0"}, widest: 1},
		"a whole campaign is exact":  {world: newWorld(1, 3, 20, 60, true)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := areaOf(tc.world.figures, tc.world.campaign, tc.scope)
			_, grades := a.byAge()
			for _, table := range []Table{a.reach(), a.activity(), a.byDay(), grades, a.runs(), a.badges()} {
				widest := tc.widest
				if table.Name == "grades" {
					widest *= 2
				}
				for _, row := range table.Rows {
					last := row.Cells[len(row.Cells)-1]
					if last.Form == Hidden || last.Form == Percent && last.Spread > widest {
						t.Errorf("%s: %+v", table.Name, row)
					}
				}
			}
		})
	}
}
