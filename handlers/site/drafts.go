package site

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/family/students"
	"daka/services/platform/problem"
	pages "daka/views/site"
)

// NotOpenYet is the web.DraftReply of the families' pages. It says when the draft opens to those who hold a join link or a class link,
// or whose child is in it.
func (h Handlers) NotOpenYet(c echo.Context, draft *model.Campaign) error {
	web.SetCampaign(c, nil) // its navigation would lead nowhere
	if c.Param("token") != "" && (c.Param("school") != "" || c.Param("class") != "") {
		return h.joinLater(c, draft)
	}
	present, err := h.present(c)
	if err != nil {
		return err
	}
	for _, child := range present {
		places, err := h.Students.Places(c.Request().Context(), child.ChildID)
		if err != nil {
			return err
		}
		if place, enrolled := places.In(draft.ID); enrolled {
			return web.RenderStatus(c, http.StatusForbidden, pages.OpensLater(web.Page(c), draft, place.Student, h.Now()))
		}
	}
	return campaigns.NotFound()
}

func (h Handlers) joinLater(c echo.Context, draft *model.Campaign) error {
	var err error
	if way, _ := wayOf(c); c.Param("class") == "" { // nothing has the ID 0
		_, err = h.Students.Invitation(c.Request().Context(), draft, students.JoinLink{SchoolID: way.SchoolID, Token: c.Param("token")})
	} else {
		_, err = h.JoinRequests.Destination(c.Request().Context(), draft, way)
	}
	if problem.Is(err, problem.NotFound) {
		return campaigns.NotFound()
	}
	if err != nil {
		return err
	}
	status := http.StatusOK
	if c.Request().Method == http.MethodPost {
		status = http.StatusForbidden
	}
	return web.RenderStatus(c, status, pages.OpensLater(web.Page(c), draft, model.Student{}, h.Now()))
}

// openings says when each of a child's drafts opens. It is empty if the child is in none.
func (h Handlers) openings(c echo.Context, places students.Places) (text string) {
	page := web.Page(c)
	for _, place := range places {
		if place.Campaign.Draft {
			opening := pages.Opening(page, place.Campaign, h.Now())
			if text != "" {
				opening = page.Sentences(text, opening)
			}
			text = opening
		}
	}
	return text
}
