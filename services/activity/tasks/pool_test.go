package tasks_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"daka/services/activity/checkins"
	"daka/services/activity/tasks"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/platform/sheet"
	"daka/services/testkit/apptest"
)

const poolHeader = "date,division,draw,question,answer,explanation,A,B,C,D\n"

type quiz struct {
	*apptest.App
	campaign *model.Campaign
	students []model.Student
}

func newQuiz(app *apptest.App, settings campaigns.Form) quiz {
	q := quiz{App: app, campaign: app.Campaign(settings)}
	for _, student := range app.Enrol(q.campaign, "一小,一年级1班,1,林小满\n一小,一年级1班,2,苏念\n一小,六年级1班,3,唐一诺\n一小,向日葵班,4,白露") {
		q.students = append(q.students, app.Consenting(student))
	}
	return q
}

func (q quiz) load(file string, agreed bool) error {
	if agreed {
		return q.confirmLoad(file, confirm.Anything())
	}
	return q.confirmLoad(file, confirm.Answer{})
}

func (q quiz) confirmLoad(file string, answer confirm.Answer) error {
	_, err := q.Tasks.ImportFile(q.Ctx, access.Operator(), q.Latest(q.campaign), tasks.File{Content: []byte(file), Answer: answer})
	return err
}

func (q quiz) offer(student int, date string) tasks.Offer {
	q.T.Helper()
	offer, err := q.Tasks.Show(q.Ctx, q.Latest(q.campaign), q.students[student], date)
	q.Must(err)
	return offer
}

// answer chooses, in each question, the options whose text is one of some.
func (q quiz) answer(student int, texts ...string) {
	q.T.Helper()
	offer := q.offer(student, "")
	answers := tasks.Answers{"day": offer.Day.String(), "version": offer.Version(), "attempt": fmt.Sprint(len(offer.Made) + 1)}
	for i, question := range offer.Questions {
		for at, option := range question.Options {
			if slices.Contains(texts, option) {
				answers[tasks.AnswerField(i)] += tasks.Letter(at)
			}
		}
	}
	_, err := q.Tasks.Attempt(q.Ctx, q.Latest(q.campaign), q.students[student], answers)
	q.Must(err)
}

func (q quiz) expectCredits(want ...int64) {
	q.T.Helper()
	for i, credits := range want {
		progress, err := q.Students.Own(q.Ctx, q.Latest(q.campaign), q.students[i])
		if err != nil || progress.History.Earned != credits {
			q.T.Fatalf("%s has %d, %v; want %d", q.students[i].Name, progress.History.Earned, err, credits)
		}
	}
}

func pool(size int, draw string) string {
	file := poolHeader
	for i := range size {
		file += fmt.Sprintf("2026-12-10,,%s,第%d题,A,因为,好,坏,差,劣\n", draw, i)
	}
	return file
}

func TestEachAttemptDrawsItsOwnQuestionsAndKeepsThem(t *testing.T) {
	t.Parallel()
	q := newQuiz(apptest.Open(t, apptest.Stores{}), nil)
	q.Case(t, "a pool has at most 200 questions, and no fewer than it draws", func(t *testing.T) {
		apptest.Refused(t, q.load(pool(201, "5"), false), "task_question_count")
		apptest.Refused(t, q.load(pool(3, "4"), false), "task_draw")
	})
	q.Case(t, "five are drawn by default", func(t *testing.T) {
		q.Must(q.load(pool(200, ""), false))
		if size := len(q.offer(0, "").Questions); size != 5 {
			t.Errorf("a pool without a draw asks %d", size)
		}
	})
	q.Must(q.load(pool(200, "20"), false))
	first, places := q.offer(0, ""), map[int]bool{}
	q.Case(t, "each child has a draw, which a reload keeps", func(t *testing.T) {
		if first.Version() != q.offer(0, "").Version() || first.Version() == q.offer(1, "").Version() {
			t.Error("a reload draws anew, or two children draw alike")
		}
	})
	q.Case(t, "options are shuffled, and the answer is hidden", func(t *testing.T) {
		for _, question := range slices.Concat(first.Questions, q.offer(1, "").Questions, q.offer(2, "").Questions) {
			if places[slices.Index(question.Options, "好")] = true; question.Right+question.Explanation != "" {
				t.Errorf("a child is shown %+v", question)
			}
		}
	})
	q.Case(t, "an attempt is marked, and the next draws anew", func(t *testing.T) {
		q.answer(0, "好")
		q.answer(1, "坏")
		q.expectCredits(50, 10)
		if len(places) != 4 || q.offer(0, "").Version() == first.Version() {
			t.Errorf("the right option stands at %v, or a second attempt has the first one's questions", places)
		}
	})
	q.Case(t, "mistakes show from the next day", func(t *testing.T) {
		mistakes, err := q.Tasks.Mistakes(q.Ctx, q.campaign, q.students[1])
		q.Clock.Advance(24 * time.Hour)
		later, laterErr := q.Tasks.Mistakes(q.Ctx, q.campaign, q.students[1])
		if errors.Join(err, laterErr) != nil || len(mistakes) != 0 || len(later) != 20 || len(q.offer(0, "2026-12-10").Questions) != 20 {
			t.Errorf("%d mistakes on the day, and %d after it", len(mistakes), len(later))
		}
	})
}

func TestTrueOrFalseAndSeveralAnswersAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	q := newQuiz(apptest.Open(t, apptest.Stores{}), nil)
	for _, c := range [][2]string{{"对", "AC"}, {"√", "\"a, c\""}, {"TRUE", "C、A"}, {"正确", "Ａ和Ｃ"}} {
		q.Case(t, c[0]+" and "+c[1], func(t *testing.T) {
			q.Must(q.load(poolHeader+"2026-12-10,,,月亮绕着地球转,"+c[0]+"\n2026-12-10,,,哪些是行星,"+c[1]+",,火星,月亮,金星\n", false))
			task, err := q.Tasks.Open(q.Ctx, access.Operator(), q.campaign, tasks.Slot{Date: "2026-12-10"})
			if err != nil || !task.Questions[0].Truth || task.Questions[0].Right != "A" || task.Questions[1].Right != "AC" {
				t.Errorf("got %+v, %v", task.Questions, err)
			}
		})
	}
	q.Case(t, "only the whole answer earns credits", func(*testing.T) {
		q.answer(0, "√", "火星", "金星")
		q.answer(1, "√", "火星")
		q.answer(2, "×", "火星", "月亮", "金星")
		q.expectCredits(14, 12, 10)
	})
}

func TestADivisionHasItsOwnTaskUnderAnyName(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		q := newQuiz(app, campaigns.Form{"divisions": "低年级=1-3,高年级=4-6"})
		const file = "日期,组别,任务说明\n2026-12-10,,大家读\n2026-12-10,低年级,\"第一段\r\n\r\n第二段\"\n"
		apptest.Refused(t, q.load(file+"2026-12-10,初中,读\n", false), "task_cell_division")
		q.Must(q.load(file, false))
		q.Change(q.campaign, campaigns.Form{"divisions": "小=1-3,大=4-6"})
		for student, want := range []string{"第一段\n第二段", "第一段\n第二段", "大家读", "大家读"} {
			if got := q.offer(student, "").Text; got != want {
				t.Errorf("student %d reads %q", student, got)
			}
		}
	})
}

func TestAWholeExportImportsAsItWas(t *testing.T) {
	t.Parallel()
	q := newQuiz(apptest.Open(t, apptest.Stores{}), campaigns.Form{"divisions": "低年级=1-3"})
	q.Must(q.load("date,division,text,draw,question,answer,explanation,fixed,struck,A,B,C\n"+
		"2026-12-11,低年级,\"一\n二\",1,甲,错,因为\n2026-12-11,低年级,,,乙,AB,,C,是,x,y,z\n2026-12-11,,三\n", false))
	before, err := q.Tasks.Calendar(q.Ctx, access.Operator(), q.campaign)
	q.Must(err)
	const header = "date,text,link,credits,attempts,question,answer,A,B,C,D,E,F,division,draw,explanation,fixed,struck,id\n"
	rows, err := q.Tasks.ExportAll(q.Ctx, access.Operator(), q.campaign, func(string) string { return "" })
	q.Must(err)
	q.Must(q.load(header+q.CSV(func(out sheet.Writer) error {
		for _, row := range rows[1:] {
			out.Row(row...)
		}
		return nil
	}), false))
	if after, err := q.Tasks.Calendar(q.Ctx, access.Operator(), q.campaign); err != nil || !reflect.DeepEqual(before, after) {
		t.Errorf("got %+v, want %+v", after[10], before[10])
	}
}

func TestWhereTheTaskIsTheOnlyWayTheButtonWorksOnlyWithoutOne(t *testing.T) {
	t.Parallel()
	q := newQuiz(apptest.Open(t, apptest.Stores{}), campaigns.Form{"checking_in": "task", "divisions": "低年级=1-3"})
	q.Must(q.load("date,division,text\n2026-12-10,低年级,朗读十分钟\n", false))
	for student, want := range map[int]ledger.Outcome{0: checkins.TaskFirst, 2: ledger.Accepted} {
		if outcome, err := q.Checkins.Tap(q.Ctx, q.campaign, q.students[student]); err != nil || outcome != want {
			t.Errorf("student %d got %s, %v", student, outcome, err)
		}
	}
	q.answer(1)
	q.answer(1)
	q.expectCredits(0, 10, 10)
}
