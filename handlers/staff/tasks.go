package staff

import (
	"errors"
	"net/http"
	"slices"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/activity/tasks"
	"daka/services/domain/model"
	"daka/services/platform/editconflict"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
	"daka/views"
	pages "daka/views/staff"
)

func (r Request) slot() tasks.Slot {
	return tasks.Slot{Date: r.Param("day"), Division: r.QueryParam("division")}
}

type pageLoader = func(Request, pages.Page) (formPage, error)

func (h Handlers) taskListPage(preview *tasks.Unconfirmed) pageLoader {
	return func(r Request, page pages.Page) (formPage, error) {
		days, err := h.Tasks.AskedCalendar(r.ctx, r.actor, r.campaign)
		if err != nil {
			return nil, err
		}
		setAside, err := h.Tasks.SetAside(r.ctx, r.actor, r.campaign)
		if err != nil {
			return nil, err
		}
		return func(form views.Form) templ.Component {
			return pages.TaskList(page, slices.Concat(days...), setAside, r.campaign.Today(h.Now()), form, preview)
		}, nil
	}
}

// TaskList shows the window's days with their tasks.
func (h Handlers) TaskList(r Request) error { return r.showBlank(h.taskListPage(nil)) }

// taskPage loads a task's form. It fills in the stored task, unless that form was just posted.
func (h Handlers) taskPage(preview *tasks.Unconfirmed) pageLoader {
	return func(r Request, page pages.Page) (formPage, error) {
		task, err := h.Tasks.Open(r.ctx, r.actor, r.campaign, r.slot())
		if err != nil {
			return nil, err
		}
		asked, err := h.Tasks.Asked(r.ctx, r.actor, r.campaign, r.slot())
		if err != nil {
			return nil, err
		}
		return func(form views.Form) templ.Component {
			if _, sent := form.Values["task_attempts"]; !sent {
				form = form.Over(editconflict.Editing(tasks.FormOf(task)))
			}
			return pages.TaskForm(page, task, asked, r.campaign.Today(h.Now()), form, preview)
		}, nil
	}
}

// TaskForm shows one task for editing. An address without a division leads to a task that children get, if the day has one.
func (h Handlers) TaskForm(r Request) error {
	if r.QueryParams().Has("division") {
		return r.showBlank(h.taskPage(nil))
	}
	shared, err := h.Tasks.Open(r.ctx, r.actor, r.campaign, r.slot())
	if err != nil {
		return err
	}
	own, err := h.Tasks.OfDivisions(r.ctx, r.actor, r.campaign, r.Param("day"))
	if err != nil {
		return err
	}
	given := slices.DeleteFunc(slices.Clone(own), tasks.IsEmpty)
	if len(given) > 0 && (tasks.IsEmpty(shared) || replaceShared(own)) {
		return r.Redirect(http.StatusSeeOther, pages.TaskAddress(r.campaign, r.Param("day"), given[0].Division))
	}
	return r.showBlank(h.taskPage(nil))
}

// replaceShared reports whether the divisions' own tasks leave no division with the task for everyone.
func replaceShared(own []model.Task) bool {
	return len(own) > 0 && !slices.ContainsFunc(own, tasks.IsEmpty)
}

func (r Request) taskAddress() string {
	return pages.TaskAddress(r.campaign, r.Param("day"), r.slot().Division)
}

// SaveTask sets one task with its picture. A correction that reaches attempts first shows its effect.
func (h Handlers) SaveTask(r Request) error {
	image, err := sentPicture(r, "task_picture", "remove_task_picture")
	if err != nil {
		return err
	}
	edit := tasks.Edit{Form: web.Posted(r), Picture: image, Answer: r.confirmation()}
	if err := h.Tasks.Set(r.ctx, r.actor, r.campaign, r.slot(), edit); err != nil {
		return r.refuseTasks(err, h.taskPage, r.taskAddress())
	}
	own, err := h.Tasks.OfDivisions(r.ctx, r.actor, r.campaign, r.Param("day"))
	if err != nil {
		return err
	}
	if r.slot().Division == "" && replaceShared(own) {
		return h.doneRescoring(r, r.admin().Tasks(), "task_unused")
	}
	return h.doneRescoring(r, r.admin().Tasks(), "task_saved")
}

// refuseTasks shows a task form again: with the preview of a regrade, or else with its errors.
func (r Request) refuseTasks(refusal error, load func(*tasks.Unconfirmed) pageLoader, address string) error {
	preview, ok := errors.AsType[*tasks.Unconfirmed](refusal)
	if !ok {
		return r.renderFormError(refusal, load(nil), address)
	}
	page, err := load(preview)(r, r.pageAt(address))
	if err != nil {
		return err
	}
	return r.showPreview(refusal, page)
}

// RemoveTask deletes one task.
func (h Handlers) RemoveTask(r Request) error {
	if err := h.Tasks.Clear(r.ctx, r.actor, r.campaign, r.slot()); err != nil {
		return err
	}
	return r.done(r.admin().Tasks(), "task_removed")
}

// TaskShares shows how a task's questions have been answered.
func (h Handlers) TaskShares(r Request) error {
	task, err := h.Tasks.Asked(r.ctx, r.actor, r.campaign, r.slot())
	if err != nil {
		return err
	}
	shares, err := h.Tasks.Shares(r.ctx, r.actor, r.campaign, r.slot())
	if err != nil {
		return err
	}
	return web.Render(r, pages.TaskShares(r.page(), task, shares))
}

// ImportTasks imports tasks from a spreadsheet, and lists the rows and sheets that it skipped.
func (h Handlers) ImportTasks(r Request) error {
	content, err := sentTasks(r)
	if err != nil {
		return r.refuseTasks(err, h.taskListPage, r.admin().Tasks())
	}
	file := tasks.File{Content: content, Encoding: r.Request().PostFormValue("encoding"), Answer: r.confirmation()}
	imported, err := h.Tasks.ImportFile(r.ctx, r.actor, r.campaign, file)
	switch {
	case err != nil:
		return r.refuseTasks(err, h.taskListPage, r.admin().Tasks())
	case len(imported.Skipped) > 0: // the list is too long for a flash cookie
		return h.showTasksImported(r, imported)
	default:
		return h.doneRescoring(r, r.admin().Tasks(), "tasks_imported")
	}
}

func (h Handlers) showTasksImported(r Request, imported tasks.Imported) error {
	held, err := h.Rewards.CountOnHold(r.ctx, r.campaign.ID, 0)
	if err != nil {
		return err
	}
	page := r.pageAt(r.admin().Tasks())
	if held > 0 {
		page.Warning = page.T("warning.claims_on_hold", "Count", held)
	}
	return web.Render(r, pages.TasksImported(page, imported))
}

func sentTasks(r Request) ([]byte, error) {
	file, _, err := r.Request().FormFile("file")
	if errors.Is(err, http.ErrMissingFile) || errors.Is(err, http.ErrNotMultipart) {
		return nil, problem.InField("file", "required")
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return sheet.Load(file)
}

// ExportTasks sends every day's task, in the form that ImportTasks reads.
func (h Handlers) ExportTasks(r Request) error {
	page, export := r.page(), h.Tasks.Export
	if r.QueryParam("all_columns") != "" {
		export = h.Tasks.ExportAll
	}
	return r.downloadParts("tasks", func() ([][][]any, error) {
		rows, err := export(r.ctx, r.actor, r.campaign, func(column string) string { return page.T("column." + column) })
		if err != nil {
			return nil, err
		}
		return tasks.Parts(rows), nil
	})
}
