package staff_test

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/http"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/activity/tasks"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/views"
)

const todaysTaskPath = webtest.AdminTasksPath + "/2026-12-10"

func postWithFile(f webtest.Fixture, visitor *webtest.Visitor, path string, values map[string]string, field,
	content string) *webtest.Reply {
	f.T.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for name, value := range values {
		f.Must(form.WriteField(name, value))
	}
	f.Must(form.WriteField(views.TokenField, "token"))
	part, err := form.CreateFormFile(field, "file")
	f.Must(err)
	_, err = part.Write([]byte(content))
	f.Must(err)
	f.Must(form.Close())
	return visitor.Send(http.MethodPost, path, form.FormDataContentType(), body.Bytes())
}

func todaysTask(f webtest.Fixture) model.Task {
	f.T.Helper()
	task, err := f.Tasks.Open(f.Ctx, access.Operator(), f.Campaign, tasks.Slot{Date: "2026-12-10"})
	f.Must(err)
	return task
}

// withAnsweredTask has one child who gave the key's answer, B.
func withAnsweredTask(t *testing.T) webtest.Fixture {
	f := webtest.NewFixture(t, nil)
	f.SetTask("2026-12-10", "What pulls?")
	f.Student(f.Consenting(f.Zhang)).Get(webtest.TaskPath).Submit("#quiz", "answer_1", "B")
	return f
}

func TestAnEditAfterATasksPreviewIsPreviewedToo(t *testing.T) {
	t.Parallel()
	f := withAnsweredTask(t)
	preview := f.Administrator().Get(todaysTaskPath).Submit("#task", "task_right_1", "A").Says("#effect", "error.task_remarks", "Lose", 1)
	again := preview.Submit("#task", "task_right_1", "AB").Is(http.StatusConflict).Says(".alert", "error.preview_changed")
	if right := todaysTask(f).Questions[0].Right; right != "B" {
		t.Errorf("the key became %s unseen", right)
	}
	f.WantEntries(f.Zhang, 1)
	again.Submit("#task").Says(".notice", "done.task_saved")
	if right := todaysTask(f).Questions[0].Right; right != "AB" {
		t.Errorf("the key is %s, want AB", right)
	}
}

func TestAnotherFileOfTasksIsPreviewedAnew(t *testing.T) {
	t.Parallel()
	f := withAnsweredTask(t)
	admin := f.Administrator()
	send := func(answer string, preview *webtest.Reply) *webtest.Reply {
		values := map[string]string{confirm.Field: preview.Find(`#import [name="_confirm"]`).AttrOr("value", "")}
		return postWithFile(f, admin, webtest.AdminTasksPath, values, "file",
			"date,question,answer,A,B\n2026-12-10,What pulls?,"+answer+",Wind,Moon\n")
	}
	preview := send("A", admin.Get(webtest.AdminTasksPath)).Says("#effect", "error.task_remarks", "Lose", 1)
	again := send("AB", preview).Is(http.StatusConflict).Says(".alert", "error.preview_changed")
	f.WantEntries(f.Zhang, 1)
	send("AB", again).Is(http.StatusOK)
	f.WantEntries(f.Zhang, 3)
}

func TestATaskAndItsPictureAreSavedTogether(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	admin := f.Administrator()
	fullPool := map[string]string{"task_text": "Tides", "task_credits": "2", "task_attempts": "2"}
	for i := range tasks.MaxPool {
		for name, value := range map[string]string{
			"task_question": fmt.Sprint("Question ", i), "task_options": "Wind\nMoon", "task_right": "B",
			"task_fixed": "", "task_explanation": "", "task_struck": "",
		} {
			fullPool[tasks.QuestionField(name, i)] = value
		}
	}
	postWithFile(f, admin, todaysTaskPath, fullPool, "task_picture", webtest.ValidFile("picture")).Is(http.StatusOK)
	saved := todaysTask(f)
	if saved.Text != "Tides" || len(saved.Questions) != tasks.MaxPool || saved.Picture == "" {
		t.Fatalf("saved %q with %d questions and the picture %q", saved.Text, len(saved.Questions), saved.Picture)
	}
	admin.Get("/c/read/pictures/" + saved.Picture).Is(http.StatusOK)

	admin.Get(todaysTaskPath).Submit("#task", "task_text", "Waves")
	if task := todaysTask(f); task.Text != "Waves" || task.Picture != saved.Picture {
		t.Errorf("without a new picture, got %q and the picture %q", task.Text, task.Picture)
	}
	admin.Get(todaysTaskPath).Submit("#task", "task_text", "Foam", "remove_task_picture", "on")
	if task := todaysTask(f); task.Text != "Foam" || task.Picture != "" {
		t.Errorf("after removing the picture, got %q and the picture %q", task.Text, task.Picture)
	}
}

func classMergePath(f webtest.Fixture) string {
	all, err := f.Classes.List(f.Ctx, access.Operator(), f.Campaign.ID, f.Li.SchoolID)
	f.Must(err)
	from, _ := all.Classes.Find("向日葵班")
	into, _ := all.Classes.Find("玫瑰班")
	return fmt.Sprintf("/admin/campaigns/read/schools/%d/classes/%d/merge?into=%d", f.Li.SchoolID, from.ID, into.ID)
}

func TestFinalResultsLeaveNoMergerAndNoTaskToSave(t *testing.T) {
	t.Parallel()
	f := withAnsweredTask(t)
	f.Enrol(f.Campaign, "一小,玫瑰班,1,钱七\n")
	f.Clock.Advance(60 * 24 * time.Hour)
	f.Finalise(f.Latest(f.Campaign))
	admin := f.Administrator()
	for _, path := range []string{
		webtest.AdminTasksPath, todaysTaskPath, classMergePath(f), webtest.StudentPath(f.Li) + "/merge?into=" + views.ID(f.Zhang.ID),
		fmt.Sprintf("/admin/campaigns/read/schools/%d/merge?into=%d", f.Li.SchoolID, f.Wang.SchoolID),
	} {
		f.Case(path, func(t *testing.T) {
			if buttons := admin.Get(path).Says("main", "results.not_editable").Texts(`main form[method="post"] button`); len(buttons) > 0 {
				t.Errorf("%s offers %q", path, buttons)
			}
		})
	}
	admin.Get(todaysTaskPath).Submit("#task", "task_text", "Late").Is(http.StatusConflict)
}

func TestAMergerThatChangedIsPreviewedAnew(t *testing.T) {
	t.Parallel()
	newcomer := func(f webtest.Fixture) { f.Enrol(f.Campaign, "一小,向日葵班,S7010,赵六\n") }
	for name, c := range map[string]struct {
		address   func(webtest.Fixture) string
		meanwhile func(webtest.Fixture)
		done      string
	}{
		"records": {
			done: "done.records_merged",
			address: func(f webtest.Fixture) string {
				return webtest.StudentPath(f.Li) + "/merge?into=" + views.ID(f.Zhang.ID)
			},
			meanwhile: func(f webtest.Fixture) { f.CheckedIn(f.Li) },
		},
		"classes": {
			done: "done.classes_merged",
			address: func(f webtest.Fixture) string {
				f.Enrol(f.Campaign, "一小,玫瑰班,1,钱七\n")
				return classMergePath(f)
			},
			meanwhile: newcomer,
		},
		"schools": {
			done: "done.school_merged",
			address: func(f webtest.Fixture) string {
				return fmt.Sprintf("/admin/campaigns/read/schools/%d/merge?into=%d", f.Li.SchoolID, f.Wang.SchoolID)
			},
			meanwhile: newcomer,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const form = "form#confirm, #confirm form"
			f := webtest.NewFixture(t, nil)
			preview := f.Administrator().Get(c.address(f))
			c.meanwhile(f)
			revision := f.Latest(f.Campaign).Revision
			again := preview.Submit(form).Is(http.StatusConflict).Says(".alert", "error.preview_changed")
			if f.Latest(f.Campaign).Revision != revision {
				t.Error("the refused merger changed the campaign")
			}
			again.Submit(form).Is(http.StatusOK).Says(".notice", c.done)
		})
	}
}

func TestSettingsThatDifferFromTheirPreviewArePreviewedAnew(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	preview := f.Administrator().Get(webtest.SettingsPath+"/credits").Submit("main form", "base_credits", "20")
	again := preview.Submit("main form", "base_credits", "30").Is(http.StatusConflict).Shows("main", "30").
		Says("main", "error.preview_changed")
	if credits := campaigns.FormOf(f.Latest(f.Campaign))["base_credits"]; credits != "10" {
		t.Errorf("a check-in earns %s before anything was confirmed", credits)
	}
	f.CheckedIn(f.Zhang)
	again.Submit("main form").Says(".notice", "done.saved")
}

func TestAFreezeFromNowCanBeConfirmedLater(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	preview := f.Administrator().Get(webtest.SettingsPath+"/publishing").Submit("main form", "publishing", "frozen")
	f.Clock.Advance(time.Minute)
	preview.Submit("main form").Says(".notice", "done.saved")
}

func TestACopyThatChangedIsPreviewedAnew(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	preview := f.Administrator().Get("/admin/campaigns/read/copy").Submit("main form")
	f.Enrol(f.Campaign, "三小,1班,1,钱七\n")
	again := preview.Submit("main form").Is(http.StatusConflict).Says(".alert", "error.preview_changed")
	f.Enrol(f.Campaign, "三小,1班,2,孙八\n")
	again = again.Submit("main form").Is(http.StatusConflict).Says(".alert", "error.preview_changed")
	again.Submit("main form").Is(http.StatusOK)
	if count := len(f.Catalog.All()); count != 2 {
		t.Errorf("got %d campaigns, want the original and one copy", count)
	}
}

func TestACopyIsPreviewedAnewForANewSchoolButNotForAChildWhoMayHaveJoined(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"joining": "link"})
	preview := f.Administrator().Get("/admin/campaigns/read/copy").Submit("main form")
	f.Enrol(f.Campaign, "三小,1班,1,钱七\n")
	again := preview.Submit("main form").Is(http.StatusConflict).Says(".alert", "error.preview_changed")
	f.Enrol(f.Campaign, "三小,1班,2,孙八\n")
	again.Submit("main form").Is(http.StatusOK)
	if count := len(f.Catalog.All()); count != 2 {
		t.Errorf("got %d campaigns, want the original and one copy", count)
	}
}

func TestAClassMergerThatIsPreviewedAnewKeepsItsTicks(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.Enrol(f.Campaign, "一小,向日葵班,1,钱七\n一小,向日葵班,2,孙八\n一小,玫瑰班,1,钱七\n一小,玫瑰班,2,孙八\n")
	preview := f.Administrator().Get(classMergePath(f))
	if ticked := preview.Find("#pairs [checked]").Length(); ticked != 2 {
		t.Fatalf("the first preview ticks %d pairs, want 2", ticked)
	}
	f.Enrol(f.Campaign, "一小,向日葵班,S7010,赵六\n")
	kept := preview.Find("#pairs [checked]").AttrOr("value", "")
	ticked := preview.Submit("#confirm", "same", kept).Is(http.StatusConflict).Find("#pairs [checked]")
	if ticked.Length() != 1 || ticked.AttrOr("value", "") != kept {
		t.Errorf("the second preview ticks %d pairs, want only the first", ticked.Length())
	}
}

func TestATasksPreviewSaysThatItsPictureMustBeChosenAgain(t *testing.T) {
	t.Parallel()
	f := withAnsweredTask(t)
	form := tasks.FormOf(todaysTask(f))
	form["task_right_1"] = "A"
	postWithFile(f, f.Administrator(), todaysTaskPath, form, "task_picture", webtest.ValidFile("picture")).
		Is(http.StatusOK).Says("#task_picture-dropped", "form.picture_dropped")
}

func TestConfirmingATaskWithoutItsPictureSaysSo(t *testing.T) {
	t.Parallel()
	for name, chosenAgain := range map[string]bool{"it is chosen then": true, "it is left out": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := withAnsweredTask(t)
			admin, form := f.Administrator(), tasks.FormOf(todaysTask(f))
			form["task_right_1"] = "A"
			fields := func() (all []string) {
				for name, value := range form {
					all = append(all, name, value)
				}
				return all
			}
			file := []byte(webtest.ValidFile("picture"))
			again := admin.Upload(todaysTaskPath, "task_picture", file, fields()...).Submit("#task").Is(http.StatusConflict).
				Says(".alert", "error.task_picture_missing").Omits("error.preview_changed")
			f.WantEntries(f.Zhang, 1)
			if chosenAgain {
				form[confirm.Field] = again.Find(`#task [name="_confirm"]`).AttrOr("value", "")
				admin.Upload(todaysTaskPath, "task_picture", file, fields()...)
			} else {
				again.Submit("#task")
			}
			if task := todaysTask(f); task.Questions[0].Right != "A" || (task.Picture != "") != chosenAgain {
				t.Errorf("saved the key %s and the picture %q", task.Questions[0].Right, task.Picture)
			}
		})
	}
}
