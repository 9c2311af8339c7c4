package backup_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"daka/services/activity/tasks"
	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/family/students"
	"daka/services/platform/confirm"
	"daka/services/testkit/apptest"
)

// schema21 is the invented installation that testdata/README.md describes.
type schema21 struct {
	*apptest.App
	printed map[string]string
}

func TestTheInstallationOfSchema21KeepsItsValues(t *testing.T) {
	t.Parallel()
	for source, load := range map[string]func(p *place, database string){
		"database": func(p *place, database string) {
			p.Secret = fixtureSecret
			p.exec(string(read(p.t, "testdata/schema-21."+database+".sql")))
		},
		"backup": func(p *place, _ string) { p.restored("testdata/schema-21.backup") },
	} {
		t.Run(source, func(t *testing.T) {
			t.Parallel()
			onBoth(t, func(t *testing.T, database string) {
				p := newPlace(t, database)
				p.clock.Set("2026-12-15T12:01:00+08:00")
				load(&p, database)
				s := schema21{App: p.open()}
				s.Must(json.Unmarshal(read(t, "testdata/schema-21.printed.json"), &s.printed))
				s.Case(t, "stored reports", s.checkSurveys)
				s.Case(t, "settings", s.checkSettings)
				s.Case(t, "boards and results", s.checkBoards)
				s.Case(t, "a child's records", s.checkChild)
				s.Case(t, "unfinished imports", s.checkImports)
				s.Case(t, "stored answers are marked again", s.checkCorrection)
			})
		})
	}
}

func (s schema21) campaign(slug string) *model.Campaign {
	campaign, err := s.Catalog.BySlug(s.Ctx, slug)
	s.Must(err)
	return campaign
}

func (s schema21) checkSurveys(t *testing.T) {
	s.Reports.Large = 1 // so that both are read as they were stored
	const storedAt = "2026-12-15T04:00:30Z"
	report, err := s.Reports.Report(s.Ctx, access.Operator(), s.campaign("autumn"), nil)
	s.Must(err)
	same(t, report.AsOf.UTC().Format(time.RFC3339), storedAt)
	figures := map[string]float64{}
	for _, row := range report.Tables[0].Rows {
		figures[row.Figure] = row.Cells[0].Value
	}
	same(t, figures["enrolled"], 15)

	review, err := s.Review.Queue(s.Ctx, access.Operator(), s.campaign("winter"))
	s.Must(err)
	same(t, review.AsOf.UTC().Format(time.RFC3339), storedAt)
	flag := review.Cases[0].Flags[0]
	same(t, fmt.Sprintln(flag.School, flag.Class, flag.Signal, len(flag.Days), flag.Count, flag.Of), "虚构一小 三年级1班 regular_gaps 5 60 60\n")
	same(t, fmt.Sprintln(flag.Example.Day, flag.Example.Count, flag.Example.Longest), "2026-12-11 12 2000\n")
}

func (s schema21) checkSettings(t *testing.T) {
	autumn := s.campaign("autumn")
	same(t, autumn.Divisions[1].Name, "高年级")
	same(t, autumn.Branding.Backers[0].Name, "虚构书店")
	same(t, fmt.Sprintln(autumn.Badges[0].Name, autumn.Badges[0].Motif, autumn.Badges[0].Need), "虚构风筝 kite 2\n")
	same(t, s.campaign("winter").CopiedFrom, autumn.ID)
}

func (s schema21) checkBoards(t *testing.T) {
	for _, board := range []struct {
		slug   string
		kind   rankings.Kind
		period string
		want   string
	}{
		{slug: "autumn", kind: rankings.Students, period: "overall", want: "[64 50 50 50 50 50 50 50 50 50 50 50 50 20]"},
		{slug: "autumn", kind: rankings.Students, period: "2026-12-02", want: "[14 10 10 10 10 10 10 10 10 10 10 10 10 10]"},
		{slug: "autumn", kind: rankings.Schools, period: "overall", want: "[600 84]"},
		{slug: "winter", kind: rankings.Students, period: "overall", want: "[90 50 50 50 50 50 50 50 50 50 50 50 50 42]"},
		{slug: "winter", kind: rankings.Students, period: "2026-W50", want: "[70 50 50 50 50 50 50 50 50 50 50 50 50 32]"},
		{slug: "winter", kind: rankings.Students, period: "2026-12-08", want: "[12 10 10 10 10 10 10 10 10 10 10 10 10 10]"},
		{slug: "winter", kind: rankings.Schools, period: "overall", want: "[600 132]"},
	} {
		s.Case(t, fmt.Sprint(board.slug, " ", board.kind, " ", board.period), func(t *testing.T) {
			var got []int64
			for _, row := range s.Board(s.campaign(board.slug), board.kind, board.period).Rows {
				got = append(got, row.Score)
			}
			if fmt.Sprint(got) != board.want {
				t.Errorf("got %v, want %s", got, board.want)
			}
		})
	}
	verified, err := s.BoardUpdater.VerifyResults(s.Ctx, s.campaign("autumn").ID)
	s.Must(err)
	same(t, fmt.Sprint(verified.Differences), "[]")
	honour, err := s.Results.Verify(s.Ctx, s.campaign("autumn"), s.printed["certificate"])
	s.Must(err)
	same(t, fmt.Sprintln(honour.Name, honour.Award, honour.Rank, honour.Score), "学生甲 虚构金奖 1 64\n")
}

func (s schema21) checkChild(t *testing.T) {
	s.Settle()
	places, err := s.Students.PlacesOfCode(s.Ctx, s.printed["code"], "192.0.2.1")
	s.Must(err)
	got := map[string]string{}
	for _, place := range places {
		record, err := s.Students.Record(s.Ctx, place.Student)
		s.Must(err)
		answers, err := s.Tasks.Answered(s.Ctx, place.Campaign.ID, record.Entries)
		s.Must(err)
		facts := []any{record.Name, record.Class}
		for _, reading := range record.Readings {
			facts = append(facts, reading.Title, reading.Minutes)
		}
		for _, given := range answers {
			facts = append(facts, given.Attempt, given.Prompt, given.ChosenOptions(), given.Wrong())
		}
		got[place.Campaign.Slug] = fmt.Sprintf("%v", facts)
	}
	same(t, len(got), 3)
	same(t, got["autumn"], "[学生甲 四年级2班 虚构童话 15 虚构童话 30 1 一加一 [二] false 1 二加二 [五] true 2 一加一 [二] false 2 二加二 [四] false]")
	same(t, got["winter"], "[学生甲 四年级2班 虚构寓言 20 1 一加一 [三] true 1 二加二 [四] false]")
	same(t, got["spring"], "[学生甲 四年级2班]")
}

func (s schema21) checkCorrection(t *testing.T) {
	s.Must(s.Tasks.IndexQuestions(s.Ctx))
	s.checkChild(t)
	places, err := s.Students.PlacesOfCode(s.Ctx, s.printed["code"], "192.0.2.1")
	s.Must(err)
	child := places[slices.IndexFunc(places, func(place students.Place) bool { return place.Campaign.Slug == "winter" })].Student
	mistakes, err := s.Tasks.Mistakes(s.Ctx, s.campaign("winter"), child)
	s.Must(err)
	before, err := s.Tasks.Show(s.Ctx, s.campaign("winter"), child, mistakes[0].Day.String())
	s.Must(err)
	slot := tasks.Slot{Date: before.Day.String(), Division: before.Division}
	task, err := s.Tasks.Open(s.Ctx, access.Operator(), s.campaign("winter"), slot)
	s.Must(err)
	form := tasks.FormOf(task)
	form["task_question_1"], form["task_right_1"], form["task_change_1"] = "二加一等于几", mistakes[0].Chosen, "correction"
	s.Must(s.Tasks.Set(s.Ctx, access.Operator(), s.campaign("winter"), slot, tasks.Edit{Form: form, Answer: confirm.Anything()}))
	after, err := s.Tasks.Show(s.Ctx, s.campaign("winter"), child, slot.Date)
	s.Must(err)
	same(t, fmt.Sprintln(before.Made[0].Score, after.Made[0].Score), "12 14\n")
	same(t, fmt.Sprintln(after.Review[0].Prompt, after.Review[0].ChosenOptions()), "二加一等于几 [三]\n")
}

func (s schema21) checkImports(t *testing.T) {
	s.Settle()
	children := func(slug string) map[int64]string {
		names := map[int64]string{}
		for _, student := range s.Roster(s.campaign(slug)) {
			names[student.ChildID] = student.Name
		}
		return names
	}
	same(t, len(children("autumn")), 15)
	same(t, fmt.Sprint(children("winter")), fmt.Sprint(children("autumn")))
	same(t, fmt.Sprint(children("spring")), fmt.Sprint(children("autumn")))

	numbers := map[string]string{}
	for _, student := range s.Roster(s.campaign("imported")) {
		numbers[student.Number] = student.Name
	}
	same(t, fmt.Sprint(numbers), "map[1:学生丁 2:学生戊 3:学生己]")
	same(t, s.Board(s.campaign("imported"), rankings.Students, "2026-12-03").Rows[0].Score, 7)
	schools, err := s.DB.Schools(s.Ctx, s.campaign("imported").ID)
	s.Must(err)
	same(t, schools[0].District, "南区")
}
