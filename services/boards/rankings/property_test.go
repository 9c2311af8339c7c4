package rankings_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"daka/services/activity/checkins"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/school/classes"
	"daka/services/school/records"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

// TestMain sets defaults that the command line overrides, as in -rapid.seed=0 -rapid.checks=500.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "25", "rapid.nofailfile": "true"} {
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
			actions := []func(){w.tap, w.tap, w.tap, w.attempt, w.attempt, w.correct, w.correct, w.void, w.void, w.regroup, w.arrive}
			for range 12 {
				switch event := w.draw("event", 0, 7); {
				case event == 0:
					w.changeMode()
				case event == 1 && !w.frozen:
					w.campaign = w.Change(w.campaign, w.drawRule(w.draw("rule", 0, ruleGroups-1)))
				case event == 2 && !w.frozen:
					w.lockOrUnlock()
				case event >= 4:
					w.passDays()
				}
				for range w.draw("actions", 2, 8) {
					actions[w.draw("action", 0, len(actions)-1)]()
					w.Clock.Advance(time.Second)
				}
				if w.draw("unrefreshed at midnight", 0, 5) == 5 {
					w.passDays()
				}
				if w.draw("lost with changes waiting", 0, 5) == 5 {
					w.Must(w.Boards.Drop(w.Ctx, w.campaign.ID))
				}
				w.Settle()
				if w.draw("lost", 0, 3) == 3 {
					w.Must(w.Boards.Drop(w.Ctx, w.campaign.ID))
					w.Settle()
				}
				w.campaign = w.Latest(w.campaign)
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
	expected
	t        *rapid.T
	campaign *model.Campaign
	students []model.Student
	arrivals int
}

var worldClasses = []pupil{
	{school: "东湖小学", class: "一年级1班"}, {school: "东湖小学", class: "四年级1班"},
	{school: "南沙小学", class: "一年级1班"}, {school: "西山小学", class: "Oak"},
}

func newWorld(t *rapid.T, app apptest.App) *world {
	app.T = t
	w := &world{App: app, t: t, expected: expected{
		lines: map[studentDay][]line{}, pupils: map[int64]*pupil{}, districts: map[string]string{}, held: map[string]heldClass{},
		locked: map[string]byDay{}, kept: map[string]byDay{},
	}}
	w.today = w.draw("today", 1, 5)
	w.Clock.Set(nameOf(w.today) + "T00:00:00+08:00")
	settings := campaigns.Form{"divisions": "低=1-3,高=4-6"}
	for group := range ruleGroups {
		maps.Copy(settings, w.drawRule(group))
	}
	w.campaign = w.Campaign(settings)
	var roster strings.Builder
	for i, class := range worldClasses {
		for number := range []int{10, 10, 11, 2}[i] {
			fmt.Fprintf(&roster, "%s,%s,%d,学生%c\n", class.school, class.class, 100*i+number+1, '一'+rune(20*i+number))
		}
	}
	for _, student := range w.Enrol(w.campaign, roster.String()) {
		w.pupils[student.ID] = &pupil{school: student.School, class: student.Class}
		if number, _ := strconv.Atoi(student.Number); number%100 <= 2 {
			w.students = append(w.students, w.Consenting(student))
		}
	}
	w.setDistrict(w.students[0], "甲区")
	w.setDistrict(w.students[4], "乙区")
	w.Clock.Advance(time.Second)
	w.Settle()
	return w
}

func (w *world) remove() {
	w.Must(w.Catalog.Write(w.Ctx, func(tx *store.Tx) error { return tx.DeleteCampaign(w.Ctx, w.campaign.ID) }))
}

func (w *world) draw(label string, least, most int) int {
	return rapid.IntRange(least, most).Draw(w.t, label)
}

func (w *world) drawStudent() model.Student {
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
		w.excused = rapid.SliceOfN(rapid.IntRange(w.first, w.last), 0, 3).Draw(w.t, "excused")
		var dates []string
		for _, day := range w.excused {
			dates = append(dates, nameOf(day))
		}
		return campaigns.Form{"excused": strings.Join(dates, " ")}
	default:
		students, schools := w.draw("student rows", 1, 6), w.draw("school rows", 1, 3)
		w.minEnrolment = 1 + 10*w.draw("large schools only", 0, 1)
		return campaigns.Form{
			"student_rows": strconv.Itoa(students), "school_rows": strconv.Itoa(schools), "min_enrolment": strconv.Itoa(w.minEnrolment),
		}
	}
}

func (w *world) passDays() {
	days := w.draw("days", 1, 2)
	w.today += days
	w.Clock.Advance(time.Duration(days) * 24 * time.Hour)
	if w.daily && !w.frozen {
		w.cut = time.Date(2025, 12, 26+w.today, 0, 0, 0, 0, shanghai)
	}
}

// changeMode takes back nothing, and shows more only on the way to a faster mode.
func (w *world) changeMode() {
	mode := []string{"daily", "live", "frozen"}[w.draw("mode", 0, 2)]
	if !w.daily && !w.frozen {
		w.cut = w.Now()
	}
	if w.frozen = mode == "frozen"; !w.frozen {
		w.daily = mode == "daily"
		if midnight := time.Date(2025, 12, 26+w.today, 0, 0, 0, 0, shanghai); midnight.After(w.cut) {
			w.cut = midnight
		}
	}
	w.campaign = w.Change(w.campaign, campaigns.Form{"publishing": mode, "frozen_at": ""})
}

func (w *world) setDistrict(student model.Student, district string) {
	w.Must(w.Schools.Update(w.Ctx, access.Operator(), w.campaign.ID, student.SchoolID, student.School, district))
	w.districts[student.School], w.campaign = district, w.Latest(w.campaign)
}

func (w *world) regroup() {
	at := w.draw("student", 0, len(w.students)-1)
	student, p := w.students[at], w.pupils[w.students[at].ID]
	change := records.Correction{
		Actor: access.Operator(), Campaign: w.campaign, StudentID: student.ID, Form: map[string]string{"reason": "-"},
	}
	switch other, kind := w.drawStudent(), w.draw("regrouping", 0, 3); {
	case kind == 0 && len(w.students) > 4:
		w.hold(p.school, p.class)
		w.leave(p)
		w.Must(w.Students.Delete(w.Ctx, student, true))
		w.students = slices.Delete(w.students, at, at+1)
		delete(w.pupils, student.ID)
	case kind == 1:
		w.hold(p.school, p.class)
		if p.disqualified = !p.disqualified; p.disqualified {
			w.Must(w.Records.Disqualify(w.Ctx, change))
		} else {
			w.Must(w.Records.Reinstate(w.Ctx, change))
		}
	case w.frozen:
	case kind == 2:
		w.setDistrict(student, []string{"甲区", "乙区"}[w.draw("district", 0, 1)])
	case other.School != student.School || other.Class != student.Class:
		change.Form["school"], change.Form["class"] = fmt.Sprint(other.SchoolID), other.Class
		w.hold(p.school, p.class)
		w.hold(other.School, other.Class)
		w.leave(p)
		w.Must(w.Records.Move(w.Ctx, change))
		p.school, p.class = other.School, other.Class
		w.students[at].School, w.students[at].SchoolID, w.students[at].Class = other.School, other.SchoolID, other.Class
	}
	w.campaign = w.Latest(w.campaign)
}

// arrive adds a pupil by hand to another's class.
func (w *world) arrive() {
	mate, number := w.drawStudent(), strconv.Itoa(1000+w.arrivals)
	w.arrivals++
	newcomer := classes.Newcomer{Class: mate.Class, Number: number, Name: "新同学"}
	student, err := w.Classes.Add(w.Ctx, access.Operator(), w.campaign.ID, mate.SchoolID, newcomer)
	w.Must(err)
	w.pupils[student.ID] = &pupil{school: student.School, class: student.Class, added: w.Now()}
	w.students, w.campaign = append(w.students, w.Consenting(student)), w.Latest(w.campaign)
}

func (w *world) lockOrUnlock() {
	lock := w.draw("lock", 0, 3) > 0
	w.Must(w.Schools.LockEnrolments(w.Ctx, access.Operator(), w.campaign.ID, lock))
	w.campaign = w.Latest(w.campaign)
	if !lock {
		clear(w.locked)
		clear(w.kept)
		return
	}
	for _, p := range w.pupils {
		if _, already := w.locked[p.school]; !already {
			w.locked[p.school] = w.unpublished().roster(p.school, "")
		}
	}
}

func (w *world) tap() {
	student := w.drawStudent()
	want := ledger.Accepted
	switch place := (studentDay{student.ID, w.today}); {
	case w.today < w.first || w.today > w.last:
		want = checkins.Closed
	case slices.ContainsFunc(w.lines[place], func(l line) bool { return l.attempt && l.voided.IsZero() }):
		want = ledger.Already
	default:
		w.lines[place] = append(w.lines[place], line{attempt: true, score: 10, stored: w.Now()})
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
		if seq := w.draw("voided", 0, len(lines)-1); (lines[seq].attempt || lines[seq].correction) && lines[seq].voided.IsZero() {
			byHand := w.add(place, scoring.Entry{Kind: scoring.Void, Voids: seq}, line{})
			w.lines[place][seq].voided, w.lines[place][seq].voidedByHand = w.Now(), byHand
		}
	}
}

func (w *world) add(place studentDay, entry scoring.Entry, modelled line) (byHand bool) {
	entry.Day, _ = civil.ParseDay(nameOf(place.day))
	source := []model.EntrySource{model.FromImport, model.FromCorrection}[w.draw("by hand", 0, 1)]
	appendFrom(&w.App, w.campaign, place.student, entry, source)
	modelled.stored, modelled.byHand = w.Now(), source == model.FromCorrection
	w.lines[place] = append(w.lines[place], modelled)
	return modelled.byHand
}
