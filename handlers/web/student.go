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

// KeepChoice is middleware that makes the child in ?student the device's chosen child, so that addresses without ?student show
// that child too. On a shared device the page's links go on naming the child, since another tab may choose a sibling.
func (s *Site) KeepChoice(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		named := c.QueryParam("student")
		if named == "" || c.Request().Method != echo.GET {
			return next(c)
		}
		children := s.Sessions.Children(c)
		at := slices.IndexFunc(children, func(child Child) bool { return views.ID(child.ID) == named })
		if at > 0 {
			if err := s.Sessions.AddChild(c, children[at]); err != nil {
				return err
			}
		}
		if at >= 0 && len(children) > 1 {
			c.Set(childQueryKey, "student="+views.ID(children[at].ID))
		}
		return next(c)
	}
}

// Student returns the signed-in student of the request's campaign.
//
// Siblings share a phone, so pages and forms name their child in the field "student". If that
// child isn't signed in, nobody is: a stale tab must not act for a brother or sister.
// The page's links then name the child too, since another tab may choose another child.
func (s *Site) Student(c echo.Context) (model.Student, error) {
	campaignID := Campaign(c).ID
	named, err := s.namedChild(c)
	if err != nil {
		return model.Student{}, err
	}
	// A page may fall back on a sibling, but a change may not.
	reading := c.Request().Method == echo.GET || c.Request().Method == echo.HEAD
	for _, child := range s.Sessions.Children(c) {
		here := child.CampaignID == campaignID
		if here && named != "" && named != views.ID(child.ID) {
			continue
		}
		student, err := s.resumeIn(c, child, campaignID)
		if problem.Is(err, problem.SignedOut) && (reading || !here) {
			continue
		}
		if err != nil {
			return model.Student{}, err
		}
		if !here && named != "" && named != views.ID(student.ID) {
			continue
		}
		err = s.settleOn(c, child, student)
		if problem.Is(err, problem.SignedOut) && reading {
			continue
		}
		if err != nil {
			return model.Student{}, err
		}
		if len(s.Sessions.Children(c)) > 1 {
			c.Set(childQueryKey, "student="+views.ID(student.ID))
		}
		return student, nil
	}
	return model.Student{}, problem.New(problem.SignedOut, "signed_out")
}

// StudentID is a faster Student for reads that need only the ID. It may notice a revoked sign-in up to a second late.
func (s *Site) StudentID(c echo.Context) (int64, error) {
	if children := s.Sessions.Children(c); len(children) > 0 && children[0].CampaignID == Campaign(c).ID {
		chosen, named := children[0], c.QueryParam("student")
		signIn := model.SignIn{StudentID: chosen.ID, Version: chosen.Version}
		if (named == "" || named == views.ID(chosen.ID)) && chosen.AdmissionID == 0 && s.Students.Holds(chosen.CampaignID, signIn) {
			return chosen.ID, nil
		}
	}
	student, err := s.Student(c)
	return student.ID, err
}

// resumeIn returns a signed-in child's record in one campaign, which may differ from the campaign that they signed in to.
func (s *Site) resumeIn(c echo.Context, child Child, campaignID int64) (model.Student, error) {
	ctx := c.Request().Context()
	student, err := s.StudentOf(c, child)
	if err != nil {
		return model.Student{}, err
	}
	if student.CampaignID == campaignID {
		return student, nil
	}
	places, err := s.Students.Places(ctx, student.ChildID)
	if err != nil {
		return model.Student{}, err
	}
	place, enrolled := places.In(campaignID)
	if !enrolled {
		return model.Student{}, problem.New(problem.SignedOut, "signed_out")
	}
	place.Phone = student.Phone
	return place.Student, nil
}

// settleOn stores the record in use in the cookie, so that the next request needn't search the child's campaigns.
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
	if err != nil {
		return "", err
	}
	if successor != 0 {
		return views.ID(successor), nil
	}
	return named, nil
}

// StudentOf returns the student of a cookie entry, unless the sign-in was revoked or its admission undone.
func (s *Site) StudentOf(c echo.Context, child Child) (model.Student, error) {
	phone, err := s.Students.Phone(c.Request().Context(), child.AdmissionID)
	if err != nil {
		return model.Student{}, err
	}
	student, err := s.Students.Resume(c.Request().Context(), child.ID, child.Version)
	student.Phone = phone
	return student, err
}

// Resume is StudentOf, but if the entry's record is gone, the cookie is updated to another record of the same child.
func (s *Site) Resume(c echo.Context, child Child) (model.Student, error) {
	student, err := s.StudentOf(c, child)
	if err != nil {
		return student, err
	}
	return student, s.Sessions.replaceChild(c, child, student)
}

// WaitingRewards returns a warning that deleting a student cancels their claims. It is empty if they have nothing to pick up.
func (s *Site) WaitingRewards(c echo.Context, student model.Student) (string, error) {
	campaign, err := s.Catalog.ByID(c.Request().Context(), student.CampaignID)
	if err != nil {
		return "", err
	}
	shelf, err := s.Rewards.Shelf(c.Request().Context(), campaign, student)
	if err != nil {
		return "", err
	}
	var titles []string
	for _, claim := range shelf.Claims {
		if claim.Status == model.ClaimWaiting {
			titles = append(titles, claim.Reward)
		}
	}
	if len(titles) == 0 {
		return "", nil
	}
	locale := Locale(c)
	return locale.T("claim.lost_by_deletion", "Count", len(titles), "Titles", strings.Join(titles, locale.T("format.list_separator"))), nil
}

// SignOutChild signs one child out on this device, by the id of any of their records.
func (s *Site) SignOutChild(c echo.Context, id int64) error {
	ctx := c.Request().Context()
	aliases, err := s.Students.Aliases(ctx, id)
	if err != nil && !s.Sessions.holds(c, id) { // signing out must work while the database is down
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
