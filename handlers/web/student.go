package web

import (
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"daka/services/domain/model"
	"daka/services/platform/problem"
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
func (s *Site) Student(c echo.Context) (model.Student, error) {
	campaignID := Campaign(c).ID
	named, err := s.namedChild(c)
	if err != nil {
		return model.Student{}, err
	}
	for _, child := range s.Sessions.Children(c) {
		here := child.CampaignID == campaignID
		if here && named != "" && named != views.ID(child.ID) {
			continue
		}
		student, err := s.resumeIn(c, child, campaignID)
		if !here && (problem.Is(err, problem.SignedOut) || err == nil && named != "" && named != views.ID(student.ID)) {
			continue
		}
		if err == nil {
			err = s.settleOn(c, child, student)
		}
		if err == nil && len(s.Sessions.Children(c)) > 1 {
			c.Set(childQueryKey, "student="+views.ID(student.ID))
		}
		// A page may fall back on a sibling, but a change may not.
		reading := c.Request().Method == echo.GET || c.Request().Method == echo.HEAD
		if !problem.Is(err, problem.SignedOut) || !reading {
			return student, err
		}
	}
	return model.Student{}, problem.New(problem.SignedOut, "signed_out")
}

// StudentID is Student for a read that needs nothing else of them. It may be a second late in hearing of a revocation.
func (s *Site) StudentID(c echo.Context) (int64, error) {
	if children := s.Sessions.Children(c); len(children) > 0 && children[0].CampaignID == Campaign(c).ID {
		chosen, named := children[0], c.QueryParam("student")
		signIn := model.SignIn{StudentID: chosen.ID, Version: chosen.Version}
		if (named == "" || named == views.ID(chosen.ID)) && s.Students.Holds(chosen.CampaignID, signIn) {
			return chosen.ID, nil
		}
	}
	student, err := s.Student(c)
	return student.ID, err
}

// resumeIn returns the record that a sign-in's child has in one campaign.
func (s *Site) resumeIn(c echo.Context, child Child, campaignID int64) (model.Student, error) {
	ctx := c.Request().Context()
	student, err := s.Students.Resume(ctx, child.ID, child.Version)
	if err != nil || student.CampaignID == campaignID {
		return student, err
	}
	places, err := s.Students.Places(ctx, student.ChildID)
	place, enrolled := places.In(campaignID)
	if err == nil && !enrolled {
		err = problem.New(problem.SignedOut, "signed_out")
	}
	return place.Student, err
}

// settleOn has the device remember the record that it is using, which spares its next request the search.
func (s *Site) settleOn(c echo.Context, was Child, student model.Student) error {
	if was.ID == student.ID {
		return nil
	}
	if err := s.Students.RecordSignIn(c.Request().Context(), student); err != nil {
		return err
	}
	return s.Sessions.replaceChild(c, was, student)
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

// Resume returns the student of one of the device's sign-ins. If that record is gone, the device learns of one that remains.
func (s *Site) Resume(c echo.Context, child Child) (model.Student, error) {
	student, err := s.Students.Resume(c.Request().Context(), child.ID, child.Version)
	if err != nil {
		return student, err
	}
	return student, s.Sessions.replaceChild(c, child, student)
}

// WaitingRewards warns that deleting a student would cancel claims. It is empty if they have nothing to pick up.
func (s *Site) WaitingRewards(c echo.Context, student model.Student) (string, error) {
	campaign, err := s.Catalog.ByID(c.Request().Context(), student.CampaignID)
	if err != nil {
		return "", err
	}
	shelf, err := s.Rewards.Shelf(c.Request().Context(), campaign, student)
	var titles []string
	for _, claim := range shelf.Claims {
		if claim.Status == model.ClaimWaiting {
			titles = append(titles, claim.Reward)
		}
	}
	if len(titles) == 0 {
		return "", err
	}
	locale := Locale(c)
	return locale.T("claim.lost_by_deletion", "Count", len(titles), "Titles", strings.Join(titles, locale.T("format.list_separator"))), err
}

// SignOutChild signs one child out on this device, by the id of any of their records.
func (s *Site) SignOutChild(c echo.Context, id int64) error {
	ctx := c.Request().Context()
	aliases, err := s.Students.Aliases(ctx, id)
	if err != nil && !s.Sessions.holds(c, id) { // signing out must work while the database is away
		return err
	}
	return s.Sessions.setChildren(c, slices.DeleteFunc(s.Sessions.childrenBut(c, id), func(child Child) bool {
		if len(aliases) == 0 {
			return false
		}
		student, _ := s.Students.Resume(ctx, child.ID, child.Version)
		return slices.Contains(aliases, child.ID) || slices.Contains(aliases, student.ID)
	}))
}
