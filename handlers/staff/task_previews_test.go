package staff_test

import (
	"net/http"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/platform/confirm"
)

func TestATaskFileThatMarksNothingAgainIsNotImportedByAnotherFilesConfirmation(t *testing.T) {
	t.Parallel()
	f := withAnsweredTask(t)
	admin := f.Administrator()
	send := func(row string, preview *webtest.Reply) *webtest.Reply {
		values := map[string]string{confirm.Field: preview.Find(`#import [name="_confirm"]`).AttrOr("value", "")}
		return postWithFile(f, admin, webtest.AdminTasksPath, values, "file", "date,question,answer,A,B\n"+row+",Wind,Moon\n")
	}
	tomorrow := func() string {
		return admin.Get(webtest.AdminTasksPath + "/2026-12-11").Find(`[name="task_question_1"]`).Text()
	}
	preview := send("2026-12-10,What pulls?,A", admin.Get(webtest.AdminTasksPath)).Says("#import button", "task.import_remark")
	for _, question := range []string{"What blows?", "What howls?"} {
		preview = send("2026-12-11,"+question+",A", preview).Is(http.StatusConflict).Says(".alert", "error.preview_changed").
			Says("#effect", "error.task_remarks_nothing").Says("#effect", "task.file_sets", "Count", 1).
			Omits("task.import_remark").Omits("task.nothing_imported")
		if got := tomorrow(); got != "" {
			t.Fatalf("%q was imported unseen", got)
		}
	}
	send("2026-12-11,What howls?,Z", preview).Is(http.StatusBadRequest).Says("main", "task.nothing_imported")
	send("2026-12-11,What howls?,A", preview).Says(".notice", "done.tasks_imported")
	if got := tomorrow(); got != "What howls?" {
		t.Errorf("tomorrow asks %q", got)
	}
	f.WantEntries(f.Zhang, 1)
}

func TestAnEditThatMarksNothingAgainIsNotSavedByAnotherEditsConfirmation(t *testing.T) {
	t.Parallel()
	f := withAnsweredTask(t)
	again := f.Administrator().Get(todaysTaskPath).Submit("#task", "task_right_1", "A").
		Submit("#task", "task_right_1", "B", "task_text", "Waves").Is(http.StatusConflict).
		Says("#effect", "error.task_remarks_nothing").Omits("task.remark")
	if todaysTask(f).Text == "Waves" {
		t.Error("the edit was saved unseen")
	}
	again.Submit("#task").Says(".notice", "done.task_saved")
}

func TestFinalResultsDisableEveryFieldOfATask(t *testing.T) {
	t.Parallel()
	f := withAnsweredTask(t)
	f.Clock.Advance(60 * 24 * time.Hour)
	f.Finalise(f.Latest(f.Campaign))
	page := f.Administrator().Get(todaysTaskPath).Says("main", "results.not_editable")
	fields := page.Find(`#task textarea, #task input:not([type="hidden"])`)
	if disabled := fields.Filter("fieldset[disabled] *").Length(); disabled == 0 || disabled != fields.Length() {
		t.Errorf("%d of %d fields are disabled", disabled, fields.Length())
	}
}

func TestRewordingAnAnsweredQuestionAsksWhatItIs(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	admin := f.Administrator()
	admin.Get(todaysTaskPath).
		Submit("#task", "task_question_1", "3+4=?", "task_options_1", "7\n8\nNeither", "task_right_1", "A", "task_draw", "1")
	f.Student(f.Consenting(f.Zhang)).Get("/c/read/task").Submit("#quiz", "answer_1", "A").Says("#perfect", "task.perfect")
	admin.Get(todaysTaskPath).Says("[data-keeps-order]", "task.keeps_order").
		Submit("#task", "task_question_1", "3+5=?", "task_right_1", "B").Says("#task_change_1-error", "error.task_change_unsaid").
		Submit("#task", "task_change_1", "new").
		Says("#effect", "error.task_remarks_detached", "Count", 0, "Gain", 0, "Lose", 0, "Detached", 1).
		Submit("#task").Says(".notice", "done.task_saved")
	f.WantEntries(f.Zhang, 1)
}
