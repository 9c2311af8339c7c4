package rankings_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/family/students"
	"daka/services/platform/civil"
	"daka/services/platform/confirm"
	"daka/services/school/classes"
	"daka/services/school/rosters"
	"daka/services/school/schools"
	"daka/services/testkit/apptest"
)

const (
	the30th = "2026-12-30"
	the31st = "2026-12-31"
)

// term is a campaign that begins on the 30th, on which its clock starts.
type term struct {
	*apptest.App
	campaign *model.Campaign
}

func newTerm(app *apptest.App) *term {
	app.Clock.Set(the30th + "T12:00:00+08:00")
	return &term{App: app, campaign: app.Campaign(campaigns.Form{
		"start": the30th, "end": "2027-01-10", "missed_day": "keep", "min_enrolment": "10", "divisions": "低=1-3,高=4-6", "joining": "link",
	})}
}

// list returns a roster's rows for the numbers first to last.
func list(school, class string, first, last int) string {
	var rows strings.Builder
	for number := first; number <= last; number++ {
		fmt.Fprintf(&rows, "%s,%s,%d,学生%c\n", school, class, number, '一'+rune(number))
	}
	return rows.String()
}

func (m *term) credit(day string, credits int64, students ...model.Student) {
	on, _ := civil.ParseDay(day)
	for _, student := range students {
		appendEntry(m.App, m.campaign, student.ID, scoring.Entry{Day: on, Kind: scoring.Attempt, Score: credits})
	}
}

func (m *term) nextDay() { m.Clock.Advance(24 * time.Hour) }

func (m *term) join(schoolID int64, class, name string) model.Student {
	school, err := m.DB.School(m.Ctx, schoolID)
	m.Must(err)
	link := students.JoinLink{SchoolID: schoolID, Token: m.Schools.JoinToken(school)}
	student, err := m.Students.Join(m.Ctx, m.Latest(m.campaign), link, name, class, "127.0.0.1")
	m.Must(err)
	return student
}

func (m *term) add(mate model.Student, number string) model.Student {
	newcomer := classes.Newcomer{Class: mate.Class, Number: number, Name: "新同学"}
	student, err := m.Classes.Add(m.Ctx, access.Operator(), m.campaign.ID, mate.SchoolID, newcomer)
	m.Must(err)
	return student
}

func (m *term) delete(students ...model.Student) {
	for _, student := range students {
		m.Must(m.Records.Delete(m.Ctx, access.Operator(), m.campaign.ID, student.ID))
	}
}

// relist imports rows, and accepts every move that the plan proposes.
func (m *term) relist(rows string) rosters.Plan {
	plan, err := m.Rosters.Plan(m.Ctx, access.Operator(), m.campaign.ID, []byte("school,class,student_no,name\n"+rows), rosters.ReadOptions{})
	m.Must(err)
	plan.Decide(func(rosters.Match) bool { return true })
	m.Must(m.Rosters.Apply(m.Ctx, access.Operator(), plan, confirm.Anything(), nil))
	return plan
}

func (m *term) lock(locked bool) {
	m.Must(m.Schools.LockEnrolments(m.Ctx, access.Operator(), m.campaign.ID, locked))
}

func (m *term) view() rankings.View {
	m.Settle()
	m.campaign = m.Latest(m.campaign)
	view, err := m.Rankings.View(m.Ctx, m.campaign)
	m.Must(err)
	return view
}

func (m *term) period(name string) scoring.Period {
	period, err := rankings.ParsePeriod(m.campaign, name, 0)
	m.Must(err)
	return period
}

// averages gives a period's boards of classes, schools by student, participation and districts.
func (m *term) averages(period, division string) string {
	var boards []string
	for _, kind := range []rankings.Kind{rankings.Classes, rankings.PerStudent, rankings.Participation, rankings.Districts} {
		board, err := m.view().Board(m.Ctx, rankings.Query{Kind: kind, Period: m.period(period), Division: division})
		m.Must(err)
		var scores []int64
		for _, row := range board.Rows {
			scores = append(scores, row.Score)
		}
		boards = append(boards, fmt.Sprint(scores))
	}
	return strings.Join(boards, " ")
}

func (m *term) expect(period, division, want string) {
	m.T.Helper()
	if got := m.averages(period, division); got != want {
		m.T.Fatalf("%s %s: got %s, want %s", period, division, got, want)
	}
}

func (m *term) hasPerfectClass(period string) bool {
	recap, err := m.view().Recap(m.Ctx, m.period(period))
	m.Must(err)
	return slices.ContainsFunc(recap.Classes, func(class rankings.GroupResult) bool { return class.Class != "" && class.Days == class.Due })
}

// reported gives the enrolment in the statistics up to the 30th, and the report's participation in all and on the first day.
func (m *term) reported() string {
	m.view()
	figures, err := m.Statistics.Report(m.Ctx, access.Operator(), m.campaign, map[string]string{"to": the30th})
	m.Must(err)
	_, err = m.Reports.Report(m.Ctx, access.Operator(), m.campaign, nil)
	m.Must(err)
	m.Must(m.Reports.PrepareWanted(m.Ctx))
	report, err := m.Reports.Report(m.Ctx, access.Operator(), m.campaign, nil)
	m.Must(err)
	got := fmt.Sprint(figures.Enrolled)
	for _, table := range report.Tables {
		switch table.Name {
		case "activity":
			got += fmt.Sprintf(" %.1f%%", table.Rows[1].Cells[0].Value)
		case "days":
			got += fmt.Sprintf(" %.1f%%", table.Rows[0].Cells[1].Value)
		}
	}
	return got
}

// perfectDay has all 15 of a class check in on the 30th, and moves on to the 31st.
func perfectDay(app *apptest.App) (*term, []model.Student) {
	m := newTerm(app)
	class := m.Enrol(m.campaign, list("东湖小学", "三年级1班", 1, 15))
	m.District(m.campaign, class[0].SchoolID, "东区")
	m.credit(the30th, 12, class...)
	m.nextDay()
	return m, class
}

const (
	of15 = "[1200] [1200] [10000] [1200]"
	of16 = "[1125] [1125] [9375] [1125]"
)

func TestADayThatHasEndedKeepsItsFigures(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		m, class := perfectDay(app)
		newcomer := m.join(class[0].SchoolID, "三年级1班", "林小雨")
		m.credit(the31st, 12, append(class, newcomer)...)
		m.expect(the30th, "", of15)
		m.expect("overall", "", "[1200] [2325] [10000] [2325]")
		if got := m.reported(); got != "15 100.0% 100.0%" {
			t.Errorf("reported %s", got)
		}
		m.nextDay()
		check := func() {
			t.Helper()
			m.expect(the30th, "", of15)
			m.expect(the30th, "低", of15)
			m.expect("2026-12", "", "[2325] [2325] [10000] [2325]")
			if !m.hasPerfectClass(the30th) || !m.hasPerfectClass(the31st) {
				t.Fatal("the perfect class is gone")
			}
		}
		check()
		m.Clock.Set("2027-01-11T12:00:00+08:00")
		m.Finalise(m.campaign)
		check()
		m.Must(m.Students.Delete(m.Ctx, newcomer, true))
		m.Must(m.Students.Delete(m.Ctx, class[0], true))
		check()
		report, err := m.BoardUpdater.VerifyResults(m.Ctx, m.campaign.ID)
		if err != nil || len(report.Differences) > 0 {
			t.Fatalf("verify found %q, %v", report.Differences, err)
		}
		m.Must(m.Results.Purge(m.Ctx, access.Operator(), m.campaign.ID, "read"))
		m.expect(the30th, "", of15)
		m.expect("2026-12", "低", "[2325] [2325] [10000] [2325]")
	})
}

func TestTheDayFromWhichAStudentCounts(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]func(m *term, class []model.Student){
		"a later list counts from its day": func(m *term, _ []model.Student) {
			m.Enrol(m.campaign, list("东湖小学", "三年级1班", 1, 16))
			m.expect(the30th, "", of15)
		},
		"another class's first list counts from the first day": func(m *term, _ []model.Student) {
			m.Enrol(m.campaign, list("东湖小学", "三年级2班", 21, 35))
			m.expect(the30th, "", "[1200] [600] [5000] [600]")
		},
		"a first list covers those of it who had joined, but waits for a freeze": func(m *term, class []model.Student) {
			m.join(class[0].SchoolID, "三年级2班", "林小雨")
			m.join(class[0].SchoolID, "三年级2班", "周可欣")
			m.Clock.Advance(time.Second)
			m.Change(m.campaign, campaigns.Form{"publishing": "frozen", "frozen_at": ""})
			m.Enrol(m.campaign, list("东湖小学", "三年级2班", 21, 34)+"东湖小学,三年级2班,35,林小雨\n")
			m.expect(the30th, "", of15)
			m.Change(m.campaign, campaigns.Form{"publishing": "live"})
			m.expect(the30th, "", "[1200] [600] [5000] [600]")
		},
		"an earlier credit moves it back, and a void forward": func(m *term, class []model.Student) {
			newcomer := m.add(class[0], "16")
			m.expect(the30th, "", of15)
			entry := scoring.Entry{Day: m.campaign.First, Kind: scoring.Attempt, Score: 28}
			appendFrom(m.App, m.campaign, newcomer.ID, entry, model.FromMakeUp)
			m.expect(the30th, "", "[1200] [1300] [10000] [1300]") // the public class board waits for midnight
			m.nextDay()
			m.expect(the30th, "", "[1300] [1300] [10000] [1300]")
			appendEntry(m.App, m.campaign, newcomer.ID, scoring.Entry{Day: m.campaign.First, Kind: scoring.Void})
			m.expect(the30th, "", of15)
		},
		"imported check-ins move it back": func(m *term, class []model.Student) {
			m.add(class[0], "16")
			m.History(m.Latest(m.campaign), "东湖小学,16,2026-12-30 08:00,28")
			m.expect(the30th, "", "[1300] [1300] [10000] [1300]")
		},
		"merged records count from the earlier day": func(m *term, class []model.Student) {
			absentee := m.add(class[0], "16")
			m.nextDay()
			double := m.add(class[0], "17")
			m.Must(m.Records.Merge(m.Ctx, access.Operator(), m.campaign.ID, absentee.ID, double.ID, confirm.Anything()))
			m.credit(the31st, 12, class...)
			m.nextDay()
			m.expect(the30th, "", of15)
			m.expect(the31st, "", of16)
		},
		"a lock keeps each day's size": func(m *term, class []model.Student) {
			newcomer := m.add(class[0], "16")
			m.credit(the31st, 12, class...)
			m.lock(true)
			m.delete(newcomer)
			m.nextDay()
			m.expect(the30th, "", of15)
			m.expect(the31st, "", of16)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			apptest.OnBoth(t, func(_ *testing.T, app *apptest.App) { test(perfectDay(app)) })
		})
	}
}

// lockedRivals has 24 of 40 check in at 东湖小学, and 14 of 20 at 南沙小学. It returns the 40.
func lockedRivals(app *apptest.App) (*term, []model.Student) {
	m := newTerm(app)
	all := m.Enrol(m.campaign, list("东湖小学", "三年级1班", 1, 40)+list("南沙小学", "三年级1班", 41, 60))
	m.District(m.campaign, all[0].SchoolID, "东区")
	m.credit(the30th, 10, slices.Concat(all[:24], all[40:54])...)
	m.nextDay()
	m.lock(true)
	return m, all[:40]
}

const secondOfTwo = "[700 600] [700 600] [7000 6000] [600]"

func TestDeletingAbsenteesUnderALockMovesNothing(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		m, class := lockedRivals(app)
		m.delete(class[24:]...)
		for range 2 { // held until midnight, and then kept by the lock
			m.expect(the30th, "", secondOfTwo)
			m.expect(the30th, "低", secondOfTwo)
			if m.hasPerfectClass(the30th) {
				t.Fatal("the class became perfect")
			}
			m.nextDay()
		}
		if got := m.reported(); got != "60 15.8% 63.3%" {
			t.Errorf("reported %s", got)
		}
		sizes, err := m.Schools.Enrolments(m.Ctx, access.Operator(), m.campaign.ID)
		m.Must(err)
		if kept := sizes[0].Kept; len(kept) != 1 || kept[0].Enrolled != 24 || kept[0].Kept.Total() != 40 || len(sizes[1].Kept) != 0 ||
			fmt.Sprint(sizes[0].Divisions) != "[{低 40 24}]" {
			t.Errorf("the page lists %+v", sizes)
		}
		m.lock(false)
		m.expect(the30th, "低", "[1000 700] [1000 700] [10000 7000] [1000]")
	})
}

func TestWhatALockKeeps(t *testing.T) {
	t.Parallel()
	move := func(m *term, class string, students ...model.Student) {
		for _, student := range students {
			m.Must(m.move(access.Operator(), student, class))
		}
	}
	for name, test := range map[string]struct {
		change func(m *term, class []model.Student)
		want   string // on the boards of the lower division
	}{
		"a move to another grade keeps the place": {
			func(m *term, class []model.Student) { move(m, "四年级1班", class[24:]...) }, secondOfTwo,
		},
		"a move within the division counts once there": {
			func(m *term, class []model.Student) {
				move(m, "三年级2班", class[30:]...)
				move(m, "二年级1班", class[24:30]...)
			}, secondOfTwo,
		},
		"the keen can't leave for a new class": {
			func(m *term, class []model.Student) { move(m, "三年级2班", class[:24]...) }, secondOfTwo,
		},
		"a class written anew counts once": {
			func(m *term, _ []model.Student) { m.relist(list("东湖小学", "二年级5班", 1, 40)) }, secondOfTwo,
		},
		"a class written anew without a grade counts once when it has one": {
			func(m *term, class []model.Student) {
				m.relist(list("东湖小学", "向日葵班", 1, 40))
				m.Must(m.regrade(access.Operator(), m.classOf(class[0]), "向日葵班", 3))
			}, secondOfTwo,
		},
		"a class that gets its old label back counts once": {
			func(m *term, class []model.Student) {
				move(m, "三年级2班", class...)
				m.Must(m.regrade(access.Operator(), m.classOf(class[0]), "三年级1班", 3))
			}, secondOfTwo,
		},
		"an administrator's new grade takes the places along": {
			func(m *term, class []model.Student) {
				m.delete(class[24:]...)
				m.Must(m.regrade(access.Operator(), m.classOf(class[0]), "四年级1班", 4))
				m.nextDay()
				m.expect(the30th, "高", "[600] [600] [6000] [600]")
			}, "[700] [700] [7000] []",
		},
		"a class that is emptied keeps its places": {
			func(m *term, class []model.Student) {
				move(m, "三年级2班", class[30:]...)
				m.delete(class[30:]...)
			}, secondOfTwo,
		},
		"merged classes add their places up": {
			func(m *term, class []model.Student) {
				move(m, "三年级2班", class[30:]...)
				m.delete(class[24:36]...)
				both, err := m.DB.Classes(m.Ctx, class[0].SchoolID)
				m.Must(err)
				m.Must(m.Classes.Merge(m.Ctx, access.Operator(), m.campaign.ID, class[0].SchoolID, both[1].ID, both[0].ID, nil, confirm.Anything()))
			}, secondOfTwo,
		},
		"merging an absentee away keeps the place": {
			func(m *term, class []model.Student) {
				m.Must(m.Records.Merge(m.Ctx, access.Operator(), m.campaign.ID, class[39].ID, class[0].ID, confirm.Anything()))
			}, secondOfTwo,
		},
		"a later double keeps none": {
			func(m *term, class []model.Student) {
				double := m.add(class[0], "99")
				m.credit(the30th, 10, double)
				m.Must(m.Records.Merge(m.Ctx, access.Operator(), m.campaign.ID, double.ID, class[0].ID, confirm.Anything()))
			}, secondOfTwo,
		},
		"a newcomer fills a kept place": {
			func(m *term, class []model.Student) {
				m.delete(class[0])
				m.credit(the30th, 10, m.add(class[0], "99"))
			}, secondOfTwo,
		},
		"a typed figure locks the classes too": {
			func(m *term, class []model.Student) {
				m.lock(false)
				m.Must(m.Schools.SetEnrolment(m.Ctx, access.Operator(), m.campaign.ID, class[0].SchoolID, "50"))
				m.delete(class[24:]...)
				m.nextDay()
				m.expect(the30th, "", "[700 600] [700 480] [7000 4800] [480]")
			}, secondOfTwo,
		},
		"merged schools bring their places": {
			func(m *term, class []model.Student) {
				m.delete(class[24:]...)
				merging := schools.MergeRequest{CampaignID: m.campaign.ID, FromID: m.Roster(m.campaign)[24].SchoolID, IntoID: class[0].SchoolID}
				m.Must(m.Schools.Merge(m.Ctx, access.Operator(), merging, confirm.Anything()))
			}, "[633] [633] [6333] [633]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m, class := lockedRivals(apptest.Open(t, apptest.Stores{}))
			test.change(m, class)
			m.nextDay()
			m.expect(the30th, "低", test.want)
		})
	}
}

func TestAnImportThatMovesAbsenteesKeepsTheirPlaces(t *testing.T) {
	t.Parallel()
	m := newTerm(apptest.Open(t, apptest.Stores{}))
	class := m.Enrol(m.campaign, list("东湖小学", "三年级1班", 1, 40))
	m.credit(the30th, 10, class[:24]...)
	m.lock(true)
	m.nextDay()
	plan := m.relist(list("东湖小学", "三年级1班", 1, 24) + list("东湖小学", "四年级1班", 25, 40))
	if len(plan.Moved) != 16 {
		t.Fatalf("%d moved", len(plan.Moved))
	}
	m.expect(the30th, "低", "[600] [600] [6000] []")
	if got := m.reported(); got != "40 30.0% 60.0%" { // they are still in the school, and count once
		t.Errorf("reported %s", got)
	}
}
