package site

import (
	"cmp"
	"slices"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/family/students"
	"daka/services/platform/problem"
	"daka/views"
)

// present returns the children whose sign-in on this device is still valid, the most recently chosen first.
func (h Handlers) present(c echo.Context) ([]model.Student, error) {
	var present []model.Student
	for _, child := range h.Sessions.Children(c) {
		student, err := h.Resume(c, child)
		if problem.Is(err, problem.SignedOut) || slices.ContainsFunc(present, sameChildAs(student)) {
			continue
		}
		if err != nil {
			return nil, err
		}
		present = append(present, student)
	}
	return present, nil
}

func sameChildAs(student model.Student) func(model.Student) bool {
	return func(other model.Student) bool { return other.ChildID == student.ChildID }
}

// siblings returns the children who share this device. Their order is fixed, so that a card stays where the thumb expects it.
func (h Handlers) siblings(c echo.Context) ([]students.Sibling, error) {
	if len(h.Sessions.Children(c)) == 1 {
		return nil, nil
	}
	present, err := h.present(c)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(present, func(a, b model.Student) int { return cmp.Compare(a.ChildID, b.ChildID) })
	siblings := make([]students.Sibling, len(present))
	for i, student := range present {
		if siblings[i], err = h.Students.SiblingBeside(c.Request().Context(), web.Campaign(c), student); err != nil {
			return nil, err
		}
	}
	return siblings, nil
}

// displaced returns the child who would be signed out to make room for a newcomer, or zero if there is room. newcomerID is the
// newcomer's ChildID, or 0 if it isn't known yet.
func (h Handlers) displaced(c echo.Context, newcomerID int64) (model.Student, error) {
	if len(h.Sessions.Children(c)) < web.MaxChildren {
		return model.Student{}, nil
	}
	present, err := h.present(c)
	if err != nil {
		return model.Student{}, err
	}
	if len(present) < web.MaxChildren || slices.ContainsFunc(present, func(s model.Student) bool { return s.ChildID == newcomerID }) {
		return model.Student{}, nil
	}
	return present[len(present)-1], nil
}

// addingPage returns the page data for a form that adds a child to this device, with a warning if the device is full. It also
// returns a problem if the form was posted from a page that didn't show that warning.
func (h Handlers) addingPage(c echo.Context, newcomerID int64) (views.Page, error) {
	page := web.Page(c)
	displaced, err := h.displaced(c, newcomerID)
	if err != nil {
		return page, err
	}
	if displaced.ID == 0 {
		return page, nil
	}
	page.Displaced = views.Displaced{ID: displaced.ID, Name: displaced.Name, Limit: web.MaxChildren}
	if c.Request().Method == echo.POST && c.Request().PostFormValue("displaced") != views.ID(displaced.ID) {
		return page, problem.New(problem.Conflict, "device_full")
	}
	return page, nil
}

// remember signs a student in on this device, by an admission or, if that is 0, by their code. On a full device it drops a revoked
// sign-in before any valid one.
func (h Handlers) remember(c echo.Context, student model.Student, admissionID int64) error {
	student.Phone.AdmissionID = admissionID
	if err := h.Students.RecordSignIn(c.Request().Context(), student); err != nil {
		return err
	}
	// The device may know the child by their record in another campaign.
	if len(h.Sessions.Children(c)) > 0 {
		if err := h.SignOutChild(c, student.ID); err != nil {
			return err
		}
	}
	if len(h.Sessions.Children(c)) == web.MaxChildren {
		present, err := h.present(c)
		if err != nil {
			return err
		}
		children := h.Sessions.Children(c)
		revoked := slices.IndexFunc(children, func(child web.Child) bool {
			return !slices.ContainsFunc(present, func(s model.Student) bool { return s.ID == child.ID })
		})
		if revoked >= 0 {
			if err := h.Sessions.RemoveChild(c, children[revoked].ID); err != nil {
				return err
			}
		}
	}
	return h.Sessions.AddChild(c, web.ChildOf(student))
}
