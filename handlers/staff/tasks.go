package staff

import (
	"errors"
	"net/http"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/problem"
	"daka/services/sheet"
	"daka/services/tasks"
	"daka/views"
	pages "daka/views/staff"
)

// TaskList shows the window's days with their tasks.
func (h Handlers) TaskList(r Request) error {
	days, err := h.Tasks.Days(r.ctx, r.actor, r.campaign)
	if err != nil {
		return err
	}
	return web.Render(r, pages.TaskList(r.page(), days, r.campaign.Today(h.Now()), views.Form{}))
}

// TaskForm shows one day's task for editing.
func (h Handlers) TaskForm(r Request) error {
	task, err := h.Tasks.Get(r.ctx, r.actor, r.campaign, r.Param("day"))
	if err != nil {
		return err
	}
	return web.Render(r, pages.TaskForm(r.page(), task, r.campaign.Today(h.Now()), editing(tasks.FormOf(task))))
}

// SaveTask sets one day's task.
func (h Handlers) SaveTask(r Request) error {
	refusal := h.Tasks.Save(r.ctx, r.actor, r.campaign, r.Param("day"), web.Posted(r))
	if refusal == nil {
		return r.done(r.at("/tasks"), "task_saved")
	}
	task, err := h.Tasks.Get(r.ctx, r.actor, r.campaign, r.Param("day"))
	if err != nil {
		return err
	}
	return web.Refuse(r, refusal, func(form views.Form) templ.Component {
		return pages.TaskForm(r.page(), task, r.campaign.Today(h.Now()), form)
	})
}

// RemoveTask takes away one day's task.
func (h Handlers) RemoveTask(r Request) error {
	if err := h.Tasks.Remove(r.ctx, r.actor, r.campaign, r.Param("day")); err != nil {
		return err
	}
	return r.done(r.at("/tasks"), "task_removed")
}

// ImportTasks takes tasks from a spreadsheet.
func (h Handlers) ImportTasks(r Request) error {
	days, err := h.Tasks.Days(r.ctx, r.actor, r.campaign)
	if err != nil {
		return err
	}
	file, err := sentTasks(r)
	if err == nil {
		err = h.Tasks.Import(r.ctx, r.actor, r.campaign, file, r.Request().PostFormValue("encoding"))
	}
	if err == nil {
		return r.done(r.at("/tasks"), "tasks_imported")
	}
	return web.Refuse(r, err, func(form views.Form) templ.Component {
		return pages.TaskList(r.page(), days, r.campaign.Today(h.Now()), form)
	})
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
	page := r.page()
	// As text, or Excel would turn an option such as 1/2 into a date.
	return r.downloadForEditing("tasks", tasks.ExportColumns, func(out sheet.Writer) error {
		rows, err := h.Tasks.Export(r.ctx, r.actor, r.campaign, func(column string) string { return page.T("column." + column) })
		for _, row := range rows {
			out.Row(row...)
		}
		return err
	})
}
