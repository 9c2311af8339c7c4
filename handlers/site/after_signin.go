package site

import (
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/family/students"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/views"
	pages "daka/views/site"
)

// enter signs a child in, as remember does. Within a partner's app or WeChat, it then offers to link them.
func (h Handlers) enter(c echo.Context, places students.Places, admissionID int64) error {
	place, _ := h.wanted(c, places, 0)
	if place == nil {
		return problem.New(problem.SignedOut, "signed_out")
	}
	if err := h.remember(c, place.Student, admissionID); err != nil {
		return err
	}
	offered, err := h.offerLink(c, place.Student)
	if err != nil {
		return err
	}
	inWeChat, err := h.offerWeChat(c, place.Student)
	if err != nil {
		return err
	}
	if offered {
		return web.Redirect(c, paths.LinkReader)
	}
	if inWeChat && admissionID == 0 { // a family that has waited for approval checks in first, and finds the offer below
		return web.Redirect(c, paths.WeChatLinkFor(place.ChildID))
	}
	var flash web.Flash
	if openings := h.openings(c, places); openings != "" && !place.Campaign.Draft {
		flash = web.Flash{Key: "opens_later", Name: openings}
	}
	return h.lead(c, places, 0, flash)
}

// wanted returns the child's enrolment in the campaign that the family came for, or nil, and whether that choice is certain.
func (h Handlers) wanted(c echo.Context, places students.Places, appCampaignID int64) (*students.Place, bool) {
	if at := slices.IndexFunc(places, func(place students.Place) bool { return h.ReturnsTo(c, place.Campaign) }); at >= 0 {
		return &places[at], true
	}
	if place, enrolled := places.In(appCampaignID); enrolled && place.Running {
		return &place, true
	}
	if len(places) == 0 {
		return nil, false
	}
	return &places[0], !places.NeedChoice()
}

// lead redirects a signed-in child to the consent form, to the page that they came for, or to a choice among their campaigns.
func (h Handlers) lead(c echo.Context, places students.Places, appCampaignID int64, flash web.Flash) error {
	place, certain := h.wanted(c, places, appCampaignID)
	for _, campaign := range h.Catalog.All() {
		if _, enrolled := places.In(campaign.ID); !enrolled && !campaign.Draft && h.ReturnsTo(c, campaign) {
			flash = web.Flash{Key: "left_out", Name: campaign.Title}
		}
	}
	switch {
	case place == nil:
		return problem.New(problem.SignedOut, "signed_out")
	case !certain || place.Campaign.Draft:
		return web.RedirectWithFlash(c, paths.ChooseCampaign, flash)
	}
	web.SetCampaign(c, place.Campaign)
	if !place.Consented() && !h.ended(place.Campaign) {
		return web.RedirectWithFlash(c, campaignPaths(c).Consent(), flash)
	}
	return h.goOn(c, place.Student, campaignPaths(c).Me(), flash)
}

// ChooseCampaign redirects the device's chosen child to their campaign, or asks which one if several are running.
// A child who is only in drafts is told when the first opens.
func (h Handlers) ChooseCampaign(c echo.Context) error {
	present, err := h.present(c)
	if err != nil {
		return err
	}
	if len(present) == 0 {
		return web.Redirect(c, paths.SignIn)
	}
	places, err := h.Students.Places(c.Request().Context(), present[0].ChildID)
	if err != nil {
		return err
	}
	if len(places) > 0 && places[0].Campaign.Draft {
		return web.Render(c, pages.OpensLater(web.Page(c), places[0].Campaign, places[0].Student, h.Now()))
	}
	if places = places.Published(); !places.NeedChoice() {
		return h.lead(c, places, 0, web.FlashOf(c))
	}
	days := make([]students.Sibling, len(places))
	for i, place := range places {
		if days[i], err = h.Students.Sibling(c.Request().Context(), place.Student); err != nil {
			return err
		}
	}
	return web.Render(c, pages.ChooseCampaign(web.Page(c), days))
}

// goOn redirects to the page that a sign-in or a consent interrupted. If there is none, or it was another child's, it goes to otherwise.
func (h Handlers) goOn(c echo.Context, student model.Student, otherwise string, flash web.Flash) error {
	address, kept := h.Return(c)
	asked, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(asked.Path, campaignPaths(c).Front()+"/") {
		return web.RedirectWithFlash(c, otherwise, flash)
	}
	if named := asked.Query().Get("student"); named != "" && named != views.ID(student.ID) {
		return web.RedirectWithFlash(c, otherwise, flash)
	}
	if kept != nil {
		flash = web.Flash{Key: "answers_kept", Kept: kept}
	}
	return web.RedirectWithFlash(c, address, flash)
}
