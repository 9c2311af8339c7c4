package web

import (
	"github.com/labstack/echo/v4"

	"daka/services/problem"
	"daka/services/store"
	"daka/views"
)

// Student returns the signed-in student of the request's campaign.
//
// Siblings share a phone, so pages and forms name their child in the field "student". If that
// child isn't signed in, nobody is: a stale tab must not act for a brother or sister.
func (s *Site) Student(c echo.Context) (store.Student, error) {
	campaignID, named := Campaign(c).ID, c.FormValue("student")
	for _, child := range s.Sessions.Children(c) {
		if child.CampaignID != campaignID || named != "" && named != views.ID(child.ID) {
			continue
		}
		student, err := s.Students.Resume(c.Request().Context(), child.ID, child.Version)
		// A page may fall back on a sibling, but a change may not.
		reading := c.Request().Method == echo.GET || c.Request().Method == echo.HEAD
		if !problem.Is(err, problem.SignedOut) || !reading {
			return student, err
		}
	}
	return store.Student{}, problem.New(problem.SignedOut, "signed_out")
}
