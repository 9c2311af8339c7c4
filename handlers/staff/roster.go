package staff

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/core/access"
	"daka/services/core/uploads"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
	"daka/services/school/rosters"
	"daka/views"
	pages "daka/views/staff"
)

// RosterForm asks for a file, or for pasted cells.
func (h Handlers) RosterForm(r Request) error {
	reach, err := h.Rosters.ReachOf(r.ctx, r.actor, r.campaign.ID)
	if err != nil {
		return err
	}
	return web.Render(r, pages.RosterUpload(r.page(), reach, views.Form{}))
}

func (h Handlers) refuseRoster(r Request, refusal error) error {
	reach, err := h.Rosters.ReachOf(r.ctx, r.actor, r.campaign.ID)
	if err != nil {
		return err
	}
	return web.RenderFormError(r, refusal, func(form views.Form) templ.Component {
		form.Values["school"] = cmp.Or(form.Values["school"], form.Values[pages.TypedSchoolField])
		return pages.RosterUpload(r.pageAt(r.admin().Roster()), reach, form)
	})
}

// RosterTemplate sends an empty roster.
func (h Handlers) RosterTemplate(r Request) error {
	if _, err := r.actor.Require(access.Teacher, r.campaign.ID); err != nil {
		return err
	}
	page := r.page()
	titles := []any{page.T("th.school"), page.T("th.class"), page.T("roster.number_title"), page.T("th.name")}
	return r.sendTemplate("roster", titles...)
}

// ExportRoster sends the actor's students with their codes.
func (h Handlers) ExportRoster(r Request) error {
	return r.download("roster", func(out sheet.Writer) error { return h.Rosters.Export(r.ctx, r.actor, r.campaign.ID, out) })
}

// UploadRoster stores an uploaded roster, and previews its import.
func (h Handlers) UploadRoster(r Request) error {
	if _, err := r.pageNumber(); err != nil {
		return err
	}
	ticket, err := h.storeUpload(r)
	if err != nil {
		return h.refuseRoster(r, err)
	}
	r.Request().PostForm.Set("ticket", string(ticket))
	return h.PreviewRoster(r)
}

// storeUpload keeps the posted file or pasted cells between a preview and its confirmation.
func (h Handlers) storeUpload(r Request) (uploads.Ticket, error) {
	content, err := sentRoster(r)
	if err != nil {
		return "", err
	}
	return h.Rosters.Upload(r.ctx, r.actor, r.campaign.ID, content)
}

func sentRoster(r Request) ([]byte, error) {
	pasted := r.Request().PostFormValue("pasted")
	if strings.TrimSpace(pasted) == "" {
		pasted = ""
	}
	file, _, err := r.Request().FormFile("file")
	if errors.Is(err, http.ErrMissingFile) || errors.Is(err, http.ErrNotMultipart) {
		return []byte(pasted), nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if pasted != "" {
		return nil, problem.InField("pasted", "roster_sent_twice")
	}
	return sheet.Load(file)
}

// rosterForm has the fixed fields of a roster's preview. The column mapping and the answers to doubts are read as a map.
type rosterForm struct {
	Ticket   uploads.Ticket `form:"ticket"`
	Moves    []string       `form:"move"`
	MoveAll  web.Checkbox   `form:"move_all"`
	LeaveOut []string       `form:"leave_out"`
	TakeIn   []string       `form:"take_in"`
}

// PreviewRoster shows what importing an upload would do.
func (h Handlers) PreviewRoster(r Request) error { return h.pickingRosterSchool(r, h.previewRoster) }

func (h Handlers) previewRoster(r Request) error {
	return h.withRosterPreview(r, func(preview pages.RosterPreview) error {
		return web.Render(r, pages.RosterPlan(r.pageAt(r.admin().Roster()), preview, filled(web.Posted(r))))
	})
}

// withRosterPreview plans the import of the posted upload and calls next. If the file or the form is wrong, it shows that instead.
func (h Handlers) withRosterPreview(r Request, next func(pages.RosterPreview) error) error {
	posted, err := web.BindForm[rosterForm](r)
	if err != nil {
		return err
	}
	preview := pages.RosterPreview{Ticked: posted.Moves, Now: h.Now()}
	if preview.Reach, err = h.Rosters.ReachOf(r.ctx, r.actor, r.campaign.ID); err != nil {
		return err
	}
	if preview.Page, err = r.pageNumber(); err != nil {
		return err
	}
	options, refusal := rosters.ParseOptions(web.Posted(r))
	options.LeaveOut, options.TakeIn = posted.LeaveOut, posted.TakeIn
	preview.Options = options
	preview.Plan, err = h.Rosters.PlanUpload(r.ctx, r.actor, r.campaign.ID, posted.Ticket, options)
	if r.Request().PostFormValue(confirm.Field) == "" { // no boxes have been offered yet
		preview.TickLikely()
	}
	switch {
	case sheet.IsEncodingProblem(err):
		return web.RenderFormError(r, err, func(form views.Form) templ.Component {
			return pages.RosterEncoding(r.pageAt(r.admin().Roster()), form)
		})
	case err != nil:
		if justSent := strings.HasSuffix(r.Path(), "/roster"); justSent {
			// If this fails too, the upload expires within the hour.
			_ = h.Rosters.Discard(r.ctx, r.actor, r.campaign.ID, posted.Ticket)
		}
		return h.refuseRoster(r, err)
	case refusal != nil:
		preview.Unread = true
		return refuseRosterPreview(r, preview, refusal)
	default:
		return next(preview)
	}
}

func refuseRosterPreview(r Request, preview pages.RosterPreview, refusal error) error {
	return web.RenderFormError(r, refusal, func(form views.Form) templ.Component {
		return pages.RosterPlan(r.pageAt(r.admin().Roster()), preview, form)
	})
}

// ApplyRoster imports an upload as it was previewed. The reply is streamed, to show progress.
func (h Handlers) ApplyRoster(r Request) error {
	return h.withRosterPreview(r, func(preview pages.RosterPreview) error {
		posted, err := web.BindForm[rosterForm](r)
		if err != nil {
			return err
		}
		plan := preview.Decided(web.Posted(r), bool(posted.MoveAll))
		refusal := r.confirmation().Check(plan.Digest) // Apply would refuse too, but only once the reply has begun
		switch {
		case refusal != nil:
		case len(plan.Problems) > plan.Questions():
			refusal = problem.New(problem.Invalid, "roster_has_errors")
		case len(plan.Problems) > 0:
			refusal = problem.New(problem.Invalid, "roster_has_questions")
		case len(plan.Doubts) > 0:
			refusal = problem.New(problem.Conflict, "roster_unanswered", "Count", len(plan.Doubts))
		}
		if refusal != nil {
			return refuseRosterPreview(r, preview, refusal)
		}
		run := &pages.RosterRun{New: len(plan.New), Changed: len(plan.Changed), Moved: len(plan.Moved)}
		run.Percents = func(yield func(int) bool) {
			watching := yield(0)
			err := h.Rosters.Apply(r.ctx, r.actor, plan, r.confirmation(), func(done, total int) {
				watching = watching && yield(100*done/max(total, 1))
			})
			run.Failure = r.rosterFailure(err)
			if err == nil {
				run.Unnamed, _ = h.Rosters.Unnamed(r.ctx, r.actor, r.campaign) // the import has succeeded, even if this note can't be loaded
			}
		}
		r.Response().Header().Set("Content-Type", echo.MIMETextHTMLCharsetUTF8)
		r.Response().Header().Set("X-Accel-Buffering", "no") // or nginx holds the progress back
		return pages.RosterProgress(r.pageAt(r.admin().Roster()), run, filled(web.Posted(r))).Render(r.ctx, r.Response())
	})
}

// rosterFailure turns an error into a message for the progress page, since it is too late to send an error page.
func (r Request) rosterFailure(err error) *problem.Problem {
	if err == nil {
		return nil
	}
	if !web.IsUserError(err) {
		web.LogFailure(r, err)
	}
	if problems := problem.All(err); len(problems) > 0 {
		return problems[0]
	}
	return &problem.Problem{Key: "unexpected"}
}
