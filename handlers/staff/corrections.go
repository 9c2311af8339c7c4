package staff

import (
	"context"
	"errors"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/core/ledger"
	"daka/services/school/records"
	"daka/views"
	pages "daka/views/staff"
)

// FindStudents lists the schools, classes and students that match ?q.
func (h Handlers) FindStudents(r Request) error {
	number, err := r.pageNumber()
	if err != nil {
		return err
	}
	found, err := h.Records.Search(r.ctx, r.actor, r.campaign.ID, r.QueryParam("q"), number)
	return web.RenderFormError(r, err, func(form views.Form) templ.Component {
		form.Values = web.Queried(r)
		return pages.FindStudents(r.page(), form, found)
	})
}

// AuditLog shows what staff did.
func (h Handlers) AuditLog(r Request) error {
	if err := r.actor.RequireAdministrator(); err != nil {
		return err
	}
	number, err := r.pageNumber()
	if err != nil {
		return err
	}
	log, err := h.Audit.Read(r.ctx, r.actor, web.Queried(r), number)
	return web.RenderFormError(r, err, func(form views.Form) templ.Component {
		form.Values = web.Queried(r)
		return pages.AuditLog(r.page(), form, log)
	})
}

// StudentRecord shows one student's ledger. ?day and ?entry fill in its forms.
func (h Handlers) StudentRecord(r Request) error {
	id, err := web.ID(r, "student")
	if err != nil {
		return err
	}
	record, err := h.Records.Record(r.ctx, r.actor, r.campaign, id)
	if err != nil {
		return err
	}
	forms := pages.Corrections{Day: r.QueryParam("day"), Entry: r.QueryParam("entry")}
	return web.Render(r, pages.StudentRecord(r.page(), record, forms))
}

// AdjustCredits adds or removes credits.
func (h Handlers) AdjustCredits(r Request) error { return h.correct(r, "adjust", h.Records.Adjust) }

// GrantCheckin grants a check-in.
func (h Handlers) GrantCheckin(r Request) error { return h.correct(r, "grant", h.Records.Grant) }

// VoidEntry voids an entry.
func (h Handlers) VoidEntry(r Request) error { return h.correct(r, "void", h.Records.Void) }

// RestoreCheckin puts a voided check-in back.
func (h Handlers) RestoreCheckin(r Request) error { return h.correct(r, "restore", h.Records.Restore) }

// MoveStudent moves a student to another class or school.
func (h Handlers) MoveStudent(r Request) error { return h.correct(r, "move", h.Records.Move) }

// DisqualifyStudent takes a student off the boards.
func (h Handlers) DisqualifyStudent(r Request) error {
	return h.correct(r, "disqualify", h.Records.Disqualify)
}

// ReinstateStudent puts a student back on the boards.
func (h Handlers) ReinstateStudent(r Request) error {
	return h.correct(r, "reinstate", h.Records.Reinstate)
}

func (h Handlers) correct(r Request, name string, apply func(context.Context, records.Correction) error) error {
	id, err := web.ID(r, "student")
	if err != nil {
		return err
	}
	address := r.admin().Student(id)
	refusal := apply(r.ctx, records.Correction{Actor: r.actor, Campaign: r.campaign, StudentID: id, Form: web.Posted(r)})
	if refusal == nil {
		return h.doneForStudent(r, id, address, "correct_"+name)
	}
	if refunds, ok := errors.AsType[ledger.Refunds](refusal); ok {
		return r.askAboutRefunds(refunds, address)
	}
	if !web.IsUserError(refusal) {
		return refusal
	}
	record, err := h.Records.Record(r.ctx, r.actor, r.campaign, id)
	if err != nil {
		return err
	}
	return web.RenderFormError(r, refusal, func(form views.Form) templ.Component {
		return pages.StudentRecord(r.pageAt(address), record, pages.Corrections{Refused: name, Sent: form})
	})
}
