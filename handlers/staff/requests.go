package staff

import (
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/core/access"
	"daka/services/family/joinrequests"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
	"daka/views"
	pages "daka/views/staff"
)

// ReplaceClassLink ends a class's link, and shows the new one.
func (h Handlers) ReplaceClassLink(r Request) error {
	today, err := h.classOf(r)
	if err != nil {
		return err
	}
	label := today.Classes[0].Name
	if err := h.JoinRequests.ReplaceClassLink(r.ctx, r.actor, r.campaign.ID, today.School.ID, label); err != nil {
		return h.showClass(r, today, err, nil)
	}
	return r.done(r.page().ClassAddress(today.School.ID, label), pages.ClassLinkReplaced)
}

type tickedForm struct {
	Requests []string `form:"request"` // each is an ID, a colon and a digest
}

// ApproveTicked approves the requests that were ticked on a class's page.
func (h Handlers) ApproveTicked(r Request) error {
	today, err := h.classOf(r)
	if err != nil {
		return err
	}
	posted, err := web.BindForm[tickedForm](r)
	if err != nil {
		return err
	}
	ticks := make([]joinrequests.Tick, len(posted.Requests))
	for i, value := range posted.Requests {
		id, seen, _ := strings.Cut(value, ":")
		ticks[i].Seen = confirm.Digest(seen)
		if ticks[i].RequestID, err = strconv.ParseInt(id, 10, 64); err != nil {
			return problem.New(problem.Invalid, "bad_request")
		}
	}
	approved, err := h.JoinRequests.ApproveTicked(r.ctx, r.actor, r.campaign.ID, ticks)
	if err == nil && approved == 0 {
		err = problem.New(problem.Conflict, "requests_changed")
	}
	if err != nil {
		return h.showClass(r, today, err, nil)
	}
	flash := web.Flash{Key: "requests_approved", Count: approved}
	if approved < len(ticks) {
		flash.Warning = "requests_passed_over"
	}
	return web.RedirectWithFlash(r, r.page().ClassAddress(today.School.ID, today.Classes[0].Name), flash)
}

// RequestQueues shows where requests wait. A teacher with only one such class goes straight to it.
func (h Handlers) RequestQueues(r Request) error {
	schoolID, err := r.optionalQueryID("school")
	if err != nil {
		return err
	}
	school, queues, err := h.JoinRequests.Queues(r.ctx, r.actor, r.campaign.ID, schoolID)
	if err != nil {
		return err
	}
	if role, _ := r.actor.RoleIn(r.campaign.ID); role == access.Teacher && len(queues) == 1 {
		return web.Redirect(r, r.page().ClassAddress(school.ID, queues[0].Name))
	}
	return web.Render(r, pages.RequestQueues(r.page(), school, queues))
}

// reviewOf loads the route's request for the choice in ?child, which is a student's ID or pages.NewChild.
func (h Handlers) reviewOf(r Request) (review joinrequests.Review, choice joinrequests.Choice, err error) {
	id, err := web.ID(r, "request")
	if err != nil {
		return review, choice, err
	}
	if choice.New = r.QueryParam("child") == pages.NewChild; !choice.New {
		if choice.StudentID, err = r.optionalQueryID("child"); err != nil {
			return review, choice, err
		}
	}
	review, err = h.JoinRequests.Review(r.ctx, r.actor, r.campaign.ID, id, choice)
	return review, choice, err
}

// ReviewRequest shows one request with its warnings.
func (h Handlers) ReviewRequest(r Request) error { return h.showReview(r, nil) }

func (h Handlers) showReview(r Request, refusal error) error {
	review, _, err := h.reviewOf(r)
	if err != nil {
		return err
	}
	return web.RenderFormError(r, refusal, func(form views.Form) templ.Component {
		return pages.ReviewRequest(r.pageAt(r.admin().Request(review.ID)), review, form)
	})
}

// ApproveRequest approves one request, as its page showed it.
func (h Handlers) ApproveRequest(r Request) error {
	review, choice, err := h.reviewOf(r)
	if err != nil {
		return err
	}
	if err := h.JoinRequests.Approve(r.ctx, r.actor, r.campaign.ID, review.ID, choice, r.confirmation()); err != nil {
		return h.showReview(r, err)
	}
	return web.RedirectWithFlash(r, r.afterReview(review), web.Flash{Key: "requests_approved", Count: 1})
}

// DeclineRequest declines one request.
func (h Handlers) DeclineRequest(r Request) error {
	review, _, err := h.reviewOf(r)
	if err != nil {
		return err
	}
	if err := h.JoinRequests.Decline(r.ctx, r.actor, r.campaign.ID, review.ID); err != nil {
		return h.showReview(r, err)
	}
	return r.done(r.afterReview(review), "request_declined")
}

// RedirectRequest moves a request to the class that was meant.
func (h Handlers) RedirectRequest(r Request) error {
	review, _, err := h.reviewOf(r)
	if err != nil {
		return err
	}
	if err := h.JoinRequests.Redirect(r.ctx, r.actor, r.campaign.ID, review.ID, web.Posted(r)["request_class"]); err != nil {
		return h.showReview(r, err)
	}
	return r.done(r.admin().Request(review.ID), "request_redirected")
}

func (r Request) afterReview(review joinrequests.Review) string {
	if review.NoClass {
		return r.page().RequestsOf(review.SchoolID)
	}
	return r.page().ClassAddress(review.SchoolID, review.Class)
}

func (h Handlers) undoingOf(r Request) (joinrequests.Undoing, error) {
	studentID, err := web.ID(r, "student")
	if err != nil {
		return joinrequests.Undoing{}, err
	}
	id, err := web.ID(r, "approval")
	if err != nil {
		return joinrequests.Undoing{}, err
	}
	return h.JoinRequests.PreviewUndo(r.ctx, r.actor, r.campaign.ID, studentID, id)
}

func (h Handlers) loadUndoing(r Request, page pages.Page) (formPage, error) {
	undoing, err := h.undoingOf(r)
	return func(form views.Form) templ.Component { return pages.UndoApproval(page, undoing, form) }, err
}

// UndoApprovalForm says what undoing an approval would do.
func (h Handlers) UndoApprovalForm(r Request) error { return r.showBlank(h.loadUndoing) }

// UndoApproval signs an approved phone out, and takes back what it did.
func (h Handlers) UndoApproval(r Request) error {
	u, err := h.undoingOf(r)
	if err != nil {
		return err
	}
	remove := web.Posted(r)["remove_child"] != ""
	if err := h.JoinRequests.Undo(r.ctx, r.actor, r.campaign.ID, u.Student.ID, u.ID, remove, r.confirmation()); err != nil {
		return r.renderFormError(err, h.loadUndoing, r.admin().UndoApproval(u.Student.ID, u.ID))
	}
	class := r.page().ClassAddress(u.Student.SchoolID, u.Student.Class)
	switch {
	case remove:
		return r.done(class, "approval_undone_removed")
	case u.ReplacesCode:
		return r.done(class, "approval_undone_code")
	default:
		return r.done(class, "approval_undone")
	}
}
