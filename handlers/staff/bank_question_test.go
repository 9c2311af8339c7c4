package staff_test

import (
	"net/http"
	"testing"

	"daka/handlers/webtest"
)

func TestAnEditorAddsEditsAndDeletesABanksQuestion(t *testing.T) {
	t.Parallel()
	admin := withAnsweredTask(t).Administrator()
	empty := admin.Get(webtest.AdminPath+"/questions").Says("#empty", "bank.empty")
	blank := admin.Get(empty.Link("#add"))
	page := blank.Submit("#question", "task_question_1", "<b>Tides</b>", "task_options_1", "Wind\nMoon\nBoth a and b", "task_right_1", "Z").
		Is(http.StatusBadRequest).Submit("#question", "task_right_1", "B").
		Says(".notice", "done.bank_question_added").Says("#order", "bank.keeps_order").Shows("#as-child", "<b>Tides</b>", "B. Moon")
	oldTab := admin.Get(page.Address)
	page.Submit("#question", "task_right_1", "A").Says(".notice", "done.bank_question_saved")
	oldTab.Submit("#question", "task_right_1", "C").Is(http.StatusConflict).Says(".alert", "error.form_stale")
	oldTab.Submit("#delete form").Is(http.StatusConflict)
	list := admin.Get(webtest.AdminPath+"/questions?q=MOON").Says("#found", "bank.found", "Count", 1, "Total", 1)
	admin.Get(list.Link("#list td a")).Submit("#delete form").Says(".notice", "done.bank_question_deleted").Says("#empty", "bank.empty")
	admin.Get(page.Address).Is(http.StatusNotFound)
}
