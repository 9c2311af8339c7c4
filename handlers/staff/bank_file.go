package staff

import (
	"archive/zip"
	"fmt"
	"mime"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/activity/tasks"
	"daka/services/core/uploads"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
	"daka/views"
	pages "daka/views/staff"
)

// bankFileForm has the fixed fields of the preview of a bank's file. The column mapping is read as a map.
type bankFileForm struct {
	Ticket   uploads.Ticket `form:"ticket"`
	Encoding string         `form:"encoding"`
	Division string         `form:"file_division"`
	Draw     string         `form:"file_draw"`
	LeaveOut []string       `form:"leave_out"`
	TakeIn   []string       `form:"take_in"`
	SkipBad  web.Checkbox   `form:"skip_bad"`
}

func (h Handlers) refuseBankFile(r Request, refusal error) error {
	for _, fault := range problem.All(refusal) {
		if fault.Field == "deal_draw" { // the page has another field of that name
			fault.Field = "file_draw"
		}
	}
	return r.renderFormError(refusal, h.bankPage, r.admin().Questions())
}

// UploadBank stores a file of questions, and previews its import.
func (h Handlers) UploadBank(r Request) error {
	content, err := sentRoster(r)
	if err != nil {
		return h.refuseBankFile(r, err)
	}
	ticket, err := h.Tasks.UploadBank(r.ctx, r.actor, r.campaign, content)
	if err != nil {
		return h.refuseBankFile(r, err)
	}
	r.Request().PostForm.Set("ticket", string(ticket))
	return h.withBankPreview(r, true, showBankPreview)
}

// PreviewBankFile shows what importing an upload would do.
func (h Handlers) PreviewBankFile(r Request) error {
	return h.withBankPreview(r, false, showBankPreview)
}

func showBankPreview(r Request, preview pages.BankPreview, _ bankFileForm) error {
	return web.Render(r, pages.BankFilePlan(r.pageAt(r.admin().Questions()), preview, filled(web.Posted(r))))
}

func refuseBankPreview(r Request, preview pages.BankPreview, refusal error) error {
	return web.RenderFormError(r, refusal, func(form views.Form) templ.Component {
		return pages.BankFilePlan(r.pageAt(r.admin().Questions()), preview, form)
	})
}

// withBankPreview plans the import of the posted upload and calls next. If the file or the form is wrong, it shows that instead.
func (h Handlers) withBankPreview(r Request, justSent bool, next func(Request, pages.BankPreview, bankFileForm) error) error {
	posted, err := web.BindForm[bankFileForm](r)
	if err != nil {
		return err
	}
	preview := pages.BankPreview{Options: tasks.BankOptions{
		Encoding: posted.Encoding, Division: posted.Division, Draw: posted.Draw, LeaveOut: posted.LeaveOut, TakeIn: posted.TakeIn,
	}}
	var refusal error
	preview.Options.Headers, refusal = tasks.ParseMappings(web.Posted(r))
	if preview.Page, err = r.pageNumber(); err == nil {
		preview.Plan, err = h.Tasks.PlanBankUpload(r.ctx, r.actor, r.campaign, posted.Ticket, preview.Options)
	}
	switch {
	case sheet.IsEncodingProblem(err):
		return web.RenderFormError(r, err, func(form views.Form) templ.Component {
			return pages.BankFileEncoding(r.pageAt(r.admin().Questions()), form)
		})
	case err != nil:
		if justSent {
			_ = h.Tasks.DiscardBankUpload(r.ctx, r.actor, r.campaign, posted.Ticket) // if this fails too, the upload expires within the hour
		}
		return h.refuseBankFile(r, err)
	case refusal != nil:
		preview.Unread = true
		return refuseBankPreview(r, preview, refusal)
	default:
		return next(r, preview, posted)
	}
}

// ImportBankFile imports an upload as it was previewed.
func (h Handlers) ImportBankFile(r Request) error {
	return h.withBankPreview(r, false, func(r Request, preview pages.BankPreview, posted bankFileForm) error {
		if err := h.Tasks.ImportBank(r.ctx, r.actor, r.campaign, preview.Plan, bool(posted.SkipBad), r.confirmation()); err != nil {
			return refuseBankPreview(r, preview, err)
		}
		_ = h.Tasks.DiscardBankUpload(r.ctx, r.actor, r.campaign, posted.Ticket) // the import has succeeded, and the upload expires anyway
		return web.RedirectWithFlash(r, r.admin().Questions(), web.Flash{Key: "bank_imported"})
	})
}

// ExportBank sends the bank, in a form that can be imported again.
func (h Handlers) ExportBank(r Request) error {
	page := r.page()
	title := func(column string) string { return page.T("column." + column) }
	return r.downloadParts("questions", func() ([][][]any, error) {
		export, err := h.Tasks.ExportBank(r.ctx, r.actor, r.campaign, r.QueryParam("all_columns") != "", title)
		if err != nil {
			return nil, err
		}
		return export.Parts(), nil
	})
}

// downloadParts sends a table of tasks or questions. One that is too large to import as one file becomes an archive of several.
// Its columns are text, or Excel would turn an option such as 1/2 into a date.
func (r Request) downloadParts(name string, load func() ([][][]any, error)) error {
	format := r.QueryParam("format")
	if format != "" && format != "csv" && format != "xlsx" {
		return problem.New(problem.Invalid, "bad_choice", "Choices", "csv, xlsx")
	}
	parts, err := load()
	if err != nil {
		return err
	}
	write := func(out sheet.Writer, rows [][]any) {
		for _, row := range rows {
			out.Row(row...)
		}
	}
	if len(parts) == 1 {
		return r.downloadForEditing(name, tasks.ExportColumns, func(out sheet.Writer) error {
			write(out, parts[0])
			return nil
		})
	}
	name = r.campaign.Slug + "-" + name
	r.Response().Header().Set("Content-Type", "application/zip")
	r.Response().Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name + ".zip"}))
	archive := zip.NewWriter(r.Response())
	for i, rows := range parts {
		extension := "csv"
		if format == "xlsx" {
			extension = format
		}
		file, err := archive.Create(fmt.Sprintf("%s-%d.%s", name, i+1, extension))
		if err != nil {
			return err
		}
		out := sheet.NewCSV(file)
		if format == "xlsx" {
			out = sheet.NewXLSX(file, tasks.ExportColumns)
		}
		write(out, rows)
		if err := out.Close(); err != nil {
			return err
		}
	}
	return archive.Close()
}
