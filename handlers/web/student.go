package web

import (
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"daka/services/problem"
	"daka/services/store"
	"daka/views"
)

const childQueryKey = "child query"

// KeepChoice is middleware that makes the child whom a page's ?student names the device's chosen one,
// so that addresses without it lead to them too.
func (s *Site) KeepChoice(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if named := c.QueryParam("student"); named != "" && c.Request().Method == echo.GET {
			children := s.Sessions.Children(c)
			if at := slices.IndexFunc(children, func(child Child) bool { return views.ID(child.ID) == named }); at > 0 {
				if err := s.Sessions.AddChild(c, children[at]); err != nil {
					return err
				}
			}
		}
		return next(c)
	}
}

// Student returns the signed-in student of the request's campaign.
//
// Siblings share a phone, so pages and forms name their child in the field "student". If that
// child isn't signed in, nobody is: a stale tab must not act for a brother or sister.
// The page's links then name them too, since another tab may choose another child.
func (s *Site) Student(c echo.Context) (store.Student, error) {
	campaignID, named := Campaign(c).ID, c.FormValue("student")
	children := s.Sessions.Children(c)
	for _, child := range children {
		if child.CampaignID != campaignID || named != "" && named != views.ID(child.ID) {
			continue
		}
		student, err := s.Students.Resume(c.Request().Context(), child.ID, child.Version)
		if err == nil && len(children) > 1 {
			c.Set(childQueryKey, "student="+views.ID(child.ID))
		}
		// A page may fall back on a sibling, but a change may not.
		reading := c.Request().Method == echo.GET || c.Request().Method == echo.HEAD
		if !problem.Is(err, problem.SignedOut) || !reading {
			return student, err
		}
	}
	return store.Student{}, problem.New(problem.SignedOut, "signed_out")
}

// WaitingRewards warns that deleting a student would cancel claims. It is empty if they have nothing to pick up.
func (s *Site) WaitingRewards(c echo.Context, student store.Student) (string, error) {
	shelf, err := s.Rewards.Shelf(c.Request().Context(), Campaign(c), student)
	var titles []string
	for _, claim := range shelf.Claims {
		if claim.Status == store.Claimed {
			titles = append(titles, claim.Reward)
		}
	}
	if len(titles) == 0 {
		return "", err
	}
	locale := Locale(c)
	return locale.T("claim.lost_by_deletion", "Count", len(titles), "Titles", strings.Join(titles, locale.T("format.list_separator"))), err
}
