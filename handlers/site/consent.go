package site

import (
	"slices"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/family/students"
	"daka/services/platform/editconflict"
	"daka/services/platform/paths"
	"daka/views"
	pages "daka/views/site"
)

func (h Handlers) ended(campaign *model.Campaign) bool {
	return campaign.PhaseAt(h.Now()) == scoring.Ended
}

// ConsentForm asks for the guardian's consent, unless it has been given.
func (h Handlers) ConsentForm(c echo.Context, student model.Student) error {
	if student.Consented() {
		return web.Redirect(c, h.pathsFor(c, student).Me())
	}
	asking, err := h.asking(c, student)
	if err != nil {
		return err
	}
	form := views.Form{Values: map[string]string{editconflict.Field: editconflict.Seen(students.ConsentState(student))}}
	if earlier, consented := asking.Others.LatestConsent(); consented && !student.Phone.Guarded() {
		form.Values["public_name"] = students.ConsentState(earlier)["public_name"]
	}
	return web.Render(c, pages.AskConsent(web.Page(c), asking, form))
}

func (h Handlers) asking(c echo.Context, student model.Student) (pages.Asking, error) {
	siblings, err := h.siblings(c)
	if err != nil {
		return pages.Asking{}, err
	}
	appearance, err := h.Students.Appearance(c.Request().Context(), student)
	if err != nil {
		return pages.Asking{}, err
	}
	others, err := h.Students.OtherPlaces(c.Request().Context(), web.Campaign(c), student)
	if err != nil {
		return pages.Asking{}, err
	}
	return pages.Asking{
		Student: student, Siblings: siblings, Others: others, Withheld: appearance.Withheld, Ended: h.ended(web.Campaign(c)),
	}, nil
}

type consentForm struct {
	Consent    web.Checkbox `form:"consent"`
	PublicName web.Checkbox `form:"public_name"`
}

// Consent records the guardian's choices.
func (h Handlers) Consent(c echo.Context, student model.Student) error {
	posted, err := web.BindForm[consentForm](c)
	if err != nil {
		return err
	}
	refusal := h.Students.Consent(c.Request().Context(), student, bool(posted.Consent), bool(posted.PublicName))
	if refusal == nil {
		return h.goOn(c, student, h.pathsFor(c, student).Me(), web.Flash{Key: "consented"})
	}
	if !web.IsUserError(refusal) {
		return refusal
	}
	asking, err := h.asking(c, student)
	if err != nil {
		return err
	}
	page := web.PageAt(c, h.pathsFor(c, student).Consent())
	return web.RenderFormError(c, refusal, func(form views.Form) templ.Component { return pages.AskConsent(page, asking, form) })
}

// Privacy shows the site's privacy notice, with a link back to the consent form for a guardian who has yet to consent.
func (h Handlers) Privacy(c echo.Context) error {
	present, _ := h.present(c) // the notice matters more than its link
	var back string
	if at := slices.IndexFunc(present, func(s model.Student) bool { return !s.Consented() }); at >= 0 {
		if campaign, err := h.Catalog.ByID(c.Request().Context(), present[at].CampaignID); err == nil && !campaign.Draft && !h.ended(campaign) {
			back = paths.Campaign(campaign.Slug).For(present[at].ID).Consent()
		}
	}
	return web.Render(c, pages.PrivacyNotice(web.Page(c), back))
}
