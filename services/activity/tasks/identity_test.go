package tasks_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"daka/services/activity/tasks"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/platform/sheet"
	"daka/services/testkit/apptest"
)

// summed has one child who answered 3+4 rightly, and one who didn't.
func summed(t *testing.T) quiz {
	q := newQuiz(apptest.Open(t, apptest.Stores{}), nil)
	q.Must(q.load("date,credits,question,answer,A,B\n2026-12-10,5,3+4=?,A,七,八\n", false))
	q.answer(0, "七")
	q.answer(1, "八")
	return q
}

func (q quiz) stored() model.Task {
	q.T.Helper()
	task, err := q.Tasks.Open(q.Ctx, access.Operator(), q.Latest(q.campaign), quizDay)
	q.Must(err)
	return task
}

func (q quiz) exported() string {
	rows, err := q.Tasks.ExportAll(q.Ctx, access.Operator(), q.Latest(q.campaign), func(key string) string {
		return strings.NewReplacer("task_", "", "right", "answer", "option_", "").Replace(key)
	})
	q.Must(err)
	return q.CSV(func(out sheet.Writer) error {
		for _, row := range rows {
			out.Row(row...)
		}
		return nil
	})
}

func TestTheEditorSaysWhetherAnEditIsACorrection(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		edit    tasks.Form
		refusal string
		same    bool
		credits []int64
	}{
		"only the key": {edit: tasks.Form{"task_right_1": "B"}, same: true, credits: []int64{10, 15}},
		"unsaid":       {edit: tasks.Form{"task_question_1": "3+5=?", "task_right_1": "B"}, refusal: "task_change_unsaid"},
		"a new question": {
			edit: tasks.Form{"task_question_1": "3+5=?", "task_right_1": "B", "task_change_1": "new"}, credits: []int64{15, 10},
		},
		"a new question in the same words": {edit: tasks.Form{"task_right_1": "B", "task_change_1": "new"}, credits: []int64{15, 10}},
		"a correction of every word": {
			edit: tasks.Form{"task_question_1": "四加四", "task_options_1": "7\n8\n9", "task_right_1": "B", "task_change_1": "correction"},
			same: true, credits: []int64{10, 15},
		},
		"a correction that moves options": {
			edit: tasks.Form{"task_options_1": "八\n七", "task_change_1": "correction"}, refusal: "task_change_moved",
		},
		"a strike with other words and moved options": {
			edit: tasks.Form{"task_question_1": "出错了", "task_options_1": "八\n七", "task_struck_1": "on"}, same: true, credits: []int64{15, 15},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			q := summed(t)
			before := q.stored()
			form := tasks.FormOf(before)
			maps.Copy(form, c.edit)
			err := q.Tasks.Set(q.Ctx, access.Operator(), q.Latest(q.campaign), quizDay, tasks.Edit{Form: form, Answer: confirm.Anything()})
			if c.refusal != "" {
				apptest.Refused(t, err, c.refusal)
				return
			}
			q.Must(err)
			q.expectCredits(c.credits...)
			if same := q.stored().Questions[0].ID == before.Questions[0].ID; same != c.same {
				t.Errorf("the ID is kept: %t", same)
			}
		})
	}
}

func TestAFileSaysWhatItsChangedRowsAreTakenFor(t *testing.T) {
	t.Parallel()
	const corrected, replaced = "task_taken_corrected", "task_taken_removed task_taken_new"
	for name, c := range map[string]struct {
		row, taken string
		credits    []int64
	}{
		"the key without an ID":       {row: "3+4=?,B,七,八,,", credits: []int64{10, 15}},
		"other words without an ID":   {row: "3+5=?,B,七,八,,", taken: replaced, credits: []int64{15, 10}},
		"other words as a correction": {row: "4+4=?,B,七,八,,ID correction", taken: corrected, credits: []int64{10, 15}},
		"a typo as a correction":      {row: "3+4＝?,A,七,八,,ID（更正）", taken: corrected, credits: []int64{15, 10}},
		"moved options with the ID":   {row: "3+4=?,B,八,七,,ID", taken: replaced, credits: []int64{15, 10}},
		"a reworded strike, with ID":  {row: "出错了,A,七,八,yes,ID", taken: corrected, credits: []int64{15, 15}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			q := summed(t)
			file := "date,credits,question,answer,A,B,struck,id\n2026-12-10,5," +
				strings.Replace(c.row, "ID", "id-"+q.stored().Questions[0].ID, 1)
			preview, ok := errors.AsType[*tasks.Unconfirmed](q.load(file, false))
			if !ok {
				t.Fatal("there is no preview")
			}
			var keys []string
			for _, note := range preview.Taken {
				keys = append(keys, note.Key)
			}
			if got := strings.Join(keys, " "); got != c.taken {
				t.Errorf("the preview says %q", got)
			}
			q.Must(q.confirmLoad(file, confirm.To(preview.Digest)))
			q.expectCredits(c.credits...)
		})
	}
}

func TestARowThatIsTypedOverChangesNoMarksUnasked(t *testing.T) {
	t.Parallel()
	q := summed(t)
	id := "id-" + q.stored().Questions[0].ID
	const header = "date,credits,question,answer,A,B,id\n2026-12-10,5,"
	apptest.Refused(t, q.load(header+"3+5=?,B,七,八,"+id, true), "task_row_unsaid")
	apptest.Refused(t, q.load(header+"3+4=?,B,八,七,"+id+" 更正", true), "task_row_moved")
	q.expectCredits(15, 10)
}

func TestAStrikeThatWouldReachNobodyIsRefused(t *testing.T) {
	t.Parallel()
	q := summed(t)
	apptest.Refused(t, q.load("date,question,answer,A,B,struck\n2026-12-10,三加四,A,七,八,yes\n", true), "task_strike_unknown")
	q.Must(q.load(strings.NewReplacer("3+4=?", "三加四", ",id-", "yes,id-").Replace(q.exported()), true))
	q.expectCredits(15, 15)
}

func TestAFileWithLineBreaksKeepsTheQuestionThatWasStoredWithout(t *testing.T) {
	t.Parallel()
	q := newQuiz(apptest.Open(t, apptest.Stores{}), nil)
	const file = "date,question,answer,explanation,A,B\n2026-12-10,\"床前明月光\n下一句是\",A,\"一\n二\",疑是地上霜,低头思故乡\n"
	q.Must(q.load(strings.Replace(file, "光\n", "光 ", 1), false))
	q.answer(0, "疑是地上霜")
	id := q.stored().Questions[0].ID
	q.Must(q.load(file, false))
	if got := q.stored().Questions[0]; got.ID != id || got.Prompt != "床前明月光\n下一句是" || got.Explanation != "一\n二" {
		t.Errorf("got %+v", got)
	}
}

func TestEightOptionsAreAskedAndExported(t *testing.T) {
	t.Parallel()
	q := newQuiz(apptest.Open(t, apptest.Stores{}), nil)
	if header, _, _ := strings.Cut(q.exported(), "\n"); !strings.Contains(header, ",f,division,") {
		t.Errorf("the usual header is %s", header)
	}
	const file = "date,draw,question,answer,A,B,C,D,E,F,G,H,I\n2026-12-10,1,行星,GH,日,月,彗,陨,云,风,金,火,%s\n"
	apptest.Refused(t, q.load(fmt.Sprintf(file, "土"), false), "task_option_count")
	q.Must(q.load(fmt.Sprintf(file, ""), false))
	q.answer(0, "金", "火")
	q.expectCredits(12)
	q.Must(q.load(q.exported(), false))
	if got := q.stored().Questions[0]; got.Right != "GH" || slices.Index(got.Options, "火") != 7 {
		t.Errorf("got %+v", got)
	}
}
