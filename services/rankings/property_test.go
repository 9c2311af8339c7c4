package rankings_test

import (
	"flag"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"daka/services/apptest"
	"daka/services/campaigns"
	"daka/services/checkins"
	"daka/services/ledger"
	"daka/services/rankings"
	"daka/services/scoring"
	"daka/services/store"
)

// TestMain sets defaults that the command line overrides, as in -rapid.seed=0 -rapid.checks=500.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "40", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func TestRefreshedBoardsEqualANaiveRecomputation(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		rapid.Check(t, func(t *rapid.T) {
			w := newWorld(t, *app)
			defer w.remove()
			actions := []func(){w.tap, w.tap, w.tap, w.attempt, w.attempt, w.correct, w.correct, w.void, w.void}
			for range 12 {
				switch w.draw("event", 0, 7) {
				case 4, 5:
					w.passDays()
				case 2, 3:
					w.campaign = w.Change(w.campaign, w.drawRule(w.draw("rule", 0, ruleGroups-1)))
				}
				for range w.draw("actions", 2, 8) {
					actions[w.draw("action", 0, len(actions)-1)]()
				}
				w.Settle()
				w.compare()
				if differences := verify(&w.App, w.campaign); len(differences) > 0 {
					t.Fatalf("verify found %q", differences)
				}
			}
		})
	})
}

// world does everything twice: to an installation and to the model.
type world struct {
	apptest.App
	model
	t        *rapid.T
	campaign *store.Campaign
	students []store.Student
}

func newWorld(t *rapid.T, app apptest.App) *world {
	app.T = t
	w := &world{App: app, t: t, model: model{lines: map[studentDay][]line{}}}
	w.today = w.draw("today", 1, 5)
	w.Clock.Set(nameOf(w.today) + "T00:00:00+08:00")
	settings := campaigns.Form{}
	for group := range ruleGroups {
		maps.Copy(settings, w.drawRule(group))
	}
	w.campaign = w.Campaign(settings)
	roster := "东湖小学,1,1,甲\n东湖小学,1,2,乙\n东湖小学,1,3,丙\n南沙小学,1,4,丁\n南沙小学,1,5,戊\n西山小学,1,6,己\n"
	for _, student := range w.Enrol(w.campaign, roster) {
		w.students = append(w.students, w.Consenting(student))
	}
	w.Settle()
	return w
}

func (w *world) remove() {
	w.Must(w.Catalog.Write(w.Ctx, func(tx *store.Tx) error { return tx.DeleteCampaign(w.Ctx, w.campaign.ID) }))
}

func (w *world) draw(label string, least, most int) int {
	return rapid.IntRange(least, most).Draw(w.t, label)
}

func (w *world) drawStudent() store.Student {
	return w.students[w.draw("student", 0, len(w.students)-1)]
}

func (w *world) drawPlace() studentDay {
	return studentDay{w.drawStudent().ID, w.today - w.draw("days ago", 0, w.today)}
}

const ruleGroups = 5

// drawRule draws one group of settings, so that the rebuild for one change can't hide a missed one.
func (w *world) drawRule(group int) campaigns.Form {
	switch group {
	case 0:
		w.first, w.last = w.draw("first", 0, 3), 11-w.draw("days cut", 0, 7)
		return campaigns.Form{"start": nameOf(w.first), "end": nameOf(w.last)}
	case 1:
		w.reset = rapid.Bool().Draw(w.t, "reset")
		return campaigns.Form{"missed_day": map[bool]string{true: "reset", false: "keep"}[w.reset]}
	case 2:
		w.bonusEvery = w.draw("bonus every", 0, 3)
		w.bonusCredits = 5 * min(w.bonusEvery, 1)
		return campaigns.Form{"bonus_every": strconv.Itoa(w.bonusEvery), "bonus_credits": strconv.Itoa(w.bonusCredits)}
	case 3:
		w.excused = rapid.SliceOfN(rapid.IntRange(0, 11), 0, 3).Draw(w.t, "excused")
		var dates []string
		for _, day := range w.excused {
			dates = append(dates, nameOf(day))
		}
		return campaigns.Form{"excused": strings.Join(dates, " ")}
	default:
		students, schools := w.draw("student rows", 1, 6), w.draw("school rows", 1, 3)
		return campaigns.Form{"student_rows": strconv.Itoa(students), "school_rows": strconv.Itoa(schools)}
	}
}

func (w *world) passDays() {
	days := w.draw("days", 1, 2)
	w.today += days
	w.Clock.Advance(time.Duration(days) * 24 * time.Hour)
}

func (w *world) tap() {
	student := w.drawStudent()
	want := ledger.Accepted
	switch place := (studentDay{student.ID, w.today}); {
	case w.today < w.first || w.today > w.last:
		want = checkins.Closed
	case w.checked(student.ID, w.today):
		want = ledger.Already
	default:
		w.lines[place] = append(w.lines[place], line{attempt: true, score: 10})
	}
	if got, err := w.Checkins.Tap(w.Ctx, w.campaign, student); err != nil || got != want {
		w.t.Fatalf("tap gave %q, %v; want %q", got, err, want)
	}
}

func (w *world) attempt() {
	score := 5 * int64(w.draw("score", 0, 4))
	w.add(w.drawPlace(), scoring.Entry{Kind: scoring.Attempt, Score: score}, line{attempt: true, score: score})
}

func (w *world) correct() {
	score := 5 * int64(w.draw("correction", -4, 4))
	w.add(w.drawPlace(), scoring.Entry{Kind: scoring.Adjustment, Score: score}, line{correction: true, score: score})
}

func (w *world) void() {
	place := w.drawPlace()
	for place.day > 0 && len(w.lines[place]) == 0 {
		place.day--
	}
	if lines := w.lines[place]; len(lines) > 0 {
		if seq := w.draw("voided", 0, len(lines)-1); lines[seq].attempt || lines[seq].correction {
			lines[seq].voided = true
			w.add(place, scoring.Entry{Kind: scoring.Void, Voids: seq}, line{})
		}
	}
}

func (w *world) add(place studentDay, entry scoring.Entry, modelled line) {
	entry.Day, _ = scoring.ParseDay(nameOf(place.day))
	appendEntry(&w.App, w.campaign, place.student, entry)
	w.lines[place] = append(w.lines[place], modelled)
}

func (w *world) compare() {
	view, err := w.Rankings.View(w.Ctx, w.campaign)
	w.Must(err)
	for _, name := range w.periods() {
		period, err := rankings.ParsePeriod(w.campaign, name, view.Current())
		w.Must(err)
		scores, sums := map[int64]int64{}, map[int64]int64{}
		for _, student := range w.students {
			scores[student.ID] = w.score(student.ID, name)
			sums[student.SchoolID] += scores[student.ID]
		}
		students := rankNaively(scores)
		w.compareBoard(view, rankings.Query{Kind: rankings.Students, Period: period}, students, w.campaign.StudentRows)
		w.compareBoard(view, rankings.Query{Kind: rankings.Schools, Period: period}, rankNaively(sums), w.campaign.SchoolRows)
		for _, student := range w.students {
			w.comparePlace(view, period, student.ID, students)
		}
	}
}

func (w *world) compareBoard(view rankings.View, query rankings.Query, all []ranked, limit int) {
	board, err := view.Board(w.Ctx, query)
	w.Must(err)
	shown := all[:min(limit, len(all))]
	var moreTied int64
	for _, hidden := range all[len(shown):] {
		if hidden.rank == shown[len(shown)-1].rank {
			moreTied++
		}
	}
	var got []ranked
	for _, row := range board.Rows {
		got = append(got, ranked{row.ID, row.Rank, row.Score})
	}
	if !slices.Equal(got, shown) || board.Total != int64(len(all)) || board.MoreTied != moreTied {
		w.t.Fatalf("%v: got %v of %d, %d more tied; want %v of %d, %d more tied",
			query, got, board.Total, board.MoreTied, shown, len(all), moreTied)
	}
}

func (w *world) comparePlace(view rankings.View, period scoring.Period, student int64, all []ranked) {
	got, err := view.Place(w.Ctx, student, period)
	w.Must(err)
	want := rankings.Place{Total: int64(len(all))}
	if i := slices.IndexFunc(all, func(row ranked) bool { return row.id == student }); i >= 0 {
		want.Rank, want.Score = all[i].rank, all[i].score
	}
	for _, row := range all {
		if row.score > want.Score {
			want.Gap = row.score - want.Score
		}
	}
	if got != want {
		w.t.Fatalf("%v: student %d stands at %+v, want %+v", period, student, got, want)
	}
}
