package web

import (
	"slices"
	"strconv"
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
	campaignID := Campaign(c).ID
	named, err := s.namedChild(c)
	if err != nil {
		return store.Student{}, err
	}
	for _, child := range s.Sessions.Children(c) {
		if child.CampaignID != campaignID || named != "" && named != views.ID(child.ID) {
			continue
		}
		student, err := s.Resume(c, child)
		if err == nil && len(s.Sessions.Children(c)) > 1 {
			c.Set(childQueryKey, "student="+views.ID(student.ID))
		}
		// A page may fall back on a sibling, but a change may not.
		reading := c.Request().Method == echo.GET || c.Request().Method == echo.HEAD
		if !problem.Is(err, problem.SignedOut) || !reading {
			return student, err
		}
	}
	return store.Student{}, problem.New(problem.SignedOut, "signed_out")
}

// namedChild reads the field "student", and follows a record that has been merged since the page was shown.
func (s *Site) namedChild(c echo.Context) (string, error) {
	named := c.FormValue("student")
	id, _ := strconv.ParseInt(named, 10, 64)
	if id == 0 || len(s.Sessions.Children(c)) == 0 || s.Sessions.holds(c, id) {
		return named, nil
	}
	successor, err := s.Students.Successor(c.Request().Context(), id)
	if successor != 0 {
		named = views.ID(successor)
	}
	return named, err
}

// Resume returns the student of one of the device's sign-ins. If their record was merged, the device learns of the one that remains.
func (s *Site) Resume(c echo.Context, child Child) (store.Student, error) {
	student, err := s.Students.Resume(c.Request().Context(), child.ID, child.Version)
	if err != nil || student.ID == child.ID {
		return student, err
	}
	children := slices.DeleteFunc(s.Sessions.Children(c), func(other Child) bool { return other.ID == student.ID })
	if at := slices.Index(children, child); at >= 0 {
		children[at] = Child{student.CampaignID, student.ID, student.SessionVersion}
		err = s.Sessions.setChildren(c, children)
	}
	return student, err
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

// SignOutChild signs one student out on this device, even from a page that is older than a merger of their record.
func (s *Site) SignOutChild(c echo.Context, id int64) (err error) {
	if !s.Sessions.holds(c, id) {
		if id, err = s.Students.Successor(c.Request().Context(), id); err != nil {
			return err
		}
	}
	return s.Sessions.RemoveChild(c, id)
}
