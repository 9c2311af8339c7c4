package staff

import (
	"errors"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/outcome/review"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
	"daka/views"
	pages "daka/views/staff"
)

// ReviewPage shows the review queue: the classes and schools whose check-ins were flagged.
func (h Handlers) ReviewPage(r Request) error { return r.showBlank(h.reviewPage) }

func (h Handlers) reviewPage(r Request, page pages.Page) (formPage, error) {
	const casesOnAPage = 10
	reviewQueue, err := h.Review.Queue(r.ctx, r.actor, r.campaign)
	if err != nil {
		return nil, err
	}
	content := pages.ReviewContent{Queue: reviewQueue}
	if content.Number, err = r.pageNumber(); err != nil {
		return nil, err
	}
	if content.Schools, err = h.schoolChoices(r); err != nil {
		return nil, err
	}
	if content.SchoolID, err = r.optionalQueryID("school"); err != nil {
		return nil, err
	}
	if content.SchoolID != 0 {
		if content.Places, err = h.Review.Places(r.ctx, r.actor, r.campaign.ID, content.SchoolID); err != nil {
			return nil, err
		}
	}
	rest := reviewQueue.Cases[min(len(reviewQueue.Cases), (content.Number-1)*casesOnAPage):]
	content.More = len(rest) > casesOnAPage
	for _, c := range rest[:min(len(rest), casesOnAPage)] {
		evidence, err := h.Review.Evidence(r.ctx, r.campaign, reviewQueue, c.Flags)
		if err != nil {
			return nil, err
		}
		content.Items = append(content.Items, evidence)
	}
	return func(form views.Form) templ.Component {
		return pages.Review(page, content, form.Over(map[string]string{"row": r.Param("ruling")})) // the ruling whose reversal was refused
	}, nil
}

// ExportReview sends the open flags as a file.
func (h Handlers) ExportReview(r Request) error {
	return r.download("review", func(out sheet.Writer) error {
		return h.Review.Export(r.ctx, r.actor, r.campaign, web.Locale(r).Evidence(r.campaign.Zone), out)
	})
}

// proposalForm holds the ticked students. The review service reads the other fields as a map.
type proposalForm struct {
	Students []int64 `form:"student"`
}

// proposal reads the school and class from the address, and the proposed ruling from the form, if there is one.
func (r Request) proposal() (review.Proposal, error) {
	if err := r.actor.RequireAdministrator(); err != nil {
		return review.Proposal{}, err
	}
	schoolID, err := web.ID(r, "school")
	if err != nil {
		return review.Proposal{}, err
	}
	classID, err := r.optionalQueryID("class_id")
	if err != nil {
		return review.Proposal{}, err
	}
	posted, err := web.BindForm[proposalForm](r)
	if err != nil {
		return review.Proposal{}, err
	}
	return review.Proposal{
		SchoolID: schoolID, ClassID: classID, Students: posted.Students, Form: web.Posted(r), Answer: r.confirmation(),
	}, nil
}

// CaseDetailPage shows the evidence on one class or school, and the possible rulings.
func (h Handlers) CaseDetailPage(r Request) error { return r.showBlank(h.caseDetailPage) }

func (h Handlers) caseDetailPage(r Request, page pages.Page) (formPage, error) {
	p, err := r.proposal()
	if err != nil {
		return nil, err
	}
	caseDetail, err := h.Review.CaseDetail(r.ctx, r.actor, r.campaign, p.SchoolID, p.ClassID)
	if err != nil {
		return nil, err
	}
	return func(form views.Form) templ.Component { return pages.CaseDetail(page, caseDetail, form) }, nil
}

// PreviewRuling says what a ruling would do, and asks for its reason.
func (h Handlers) PreviewRuling(r Request) error { return h.previewRuling(r, nil) }

func (h Handlers) previewRuling(r Request, refusal error) error {
	p, err := r.proposal()
	if err != nil {
		return err
	}
	address := pages.InClass(r.admin().ReviewCase(p.SchoolID), p.ClassID)
	preview := pages.RulingPreview{Proposal: p}
	if preview.Effect, err = h.Review.Preview(r.ctx, r.actor, r.campaign, p); err != nil {
		return r.renderFormError(err, h.caseDetailPage, address)
	}
	if preview.Kind != model.Dismissal {
		preview.Stakes, err = h.Results.StakesOf(r.ctx, r.campaign, p.SchoolID)
		preview.Delayed = problem.Is(err, problem.Unavailable)
		if err != nil && !preview.Delayed {
			return err
		}
	}
	return web.RenderFormError(r, refusal, func(form views.Form) templ.Component {
		return pages.PreviewRuling(r.pageAt(address), preview, form)
	})
}

// Rule applies a ruling.
func (h Handlers) Rule(r Request) error {
	p, err := r.proposal()
	if err != nil {
		return err
	}
	switch refusal := h.Review.Rule(r.ctx, r.actor, r.campaign, p); {
	case refusal == nil:
		return h.doneForMany(r, p.SchoolID, r.admin().Review(), "review_"+p.Form["kind"])
	case !web.IsUserError(refusal):
		return refusal
	case p.Form["kind"] == string(model.Dismissal):
		return r.renderFormError(refusal, h.caseDetailPage, pages.InClass(r.admin().ReviewCase(p.SchoolID), p.ClassID))
	default:
		return h.previewRuling(r, refusal)
	}
}

// ReverseRuling undoes a ruling.
func (h Handlers) ReverseRuling(r Request) error {
	id, err := web.ID(r, "ruling")
	if err != nil {
		return err
	}
	refusal := h.Review.Reverse(r.ctx, r.actor, r.campaign.ID, id, web.Posted(r))
	if refunds, ok := errors.AsType[ledger.Refunds](refusal); ok {
		return r.askAboutRefunds(refunds, r.admin().Review())
	}
	if refusal != nil {
		return r.renderFormError(refusal, h.reviewPage, r.admin().Review())
	}
	return r.done(r.admin().Review(), "review_reversed")
}
