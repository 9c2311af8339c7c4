package web

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/labstack/echo/v4"

	"daka/services/domain/model"
	"daka/services/platform/paths"
)

// download matches the addresses that send a file. Returning to one after signing in would leave the sign-in page on screen.
var download = regexp.MustCompile(`/export\b|/template\b|/winners\b|\.json\b`)

// ComeBack remembers the page to return to after a sign-in or a consent, with any form values to restore there.
func (s *Site) ComeBack(c echo.Context, kept map[string]string) {
	address := pageAddress(c)
	if download.MatchString(address) {
		address = originOfForm(c)
	}
	if student := c.Request().PostForm.Get("student"); student != "" && strings.HasPrefix(address, "/c/") {
		path, _, _ := strings.Cut(address, "?")
		address = paths.WithQuery(path, "student", student)
	}
	if s.Sessions.returns.write(c, addressedFlash{Address: address, Flash: Flash{Kept: kept}}) != nil {
		s.Sessions.returns.remove(c) // it is too long for a cookie
	}
}

// AskToSignIn redirects to the sign-in page with a flash that says why, and remembers the page to return to.
func (s *Site) AskToSignIn(c echo.Context, kept map[string]string) error {
	path := c.Request().URL.Path
	address, wasSignedIn := paths.SignIn, s.Sessions.HasChildOf(c)
	if strings.HasPrefix(path, paths.Admin) {
		address, wasSignedIn = paths.AdminSignIn, s.Sessions.Staff(c).StaffID != 0
	}
	reason := "sign_in_first"
	switch {
	case strings.Contains(path, paths.SignOut): // this child is signed out already, but their siblings may not be
		hold := s.Sessions.HoldStaff
		if address == paths.SignIn {
			s.Sessions.SignOutAll(c)
			hold = s.Sessions.HoldFamily
		}
		if err := hold(c, true); err != nil {
			return err
		}
		return RedirectWithFlash(c, address, Flash{Key: "signed_out"})
	case kept != nil:
		reason = "signed_out_answers"
	case c.Request().Method == http.MethodPost:
		reason = "signed_out_form"
	case wasSignedIn:
		reason = "signed_out_meanwhile"
	}
	s.ComeBack(c, kept)
	return RedirectWithFlash(c, address, Flash{Key: reason})
}

// Return returns and forgets what ComeBack remembered. The address is empty if there is nothing.
func (s *Site) Return(c echo.Context) (address string, kept map[string]string) {
	noted := s.Sessions.returns.read(c)
	if noted.Address != "" {
		s.Sessions.returns.remove(c)
	}
	return noted.Address, noted.Kept
}

// ReturnsFor returns the student whom the address that ComeBack remembered names, or "".
func (s *Site) ReturnsFor(c echo.Context) string {
	address, err := url.Parse(s.Sessions.returns.read(c).Address)
	if err != nil {
		return ""
	}
	return address.Query().Get("student")
}

// ReturnsTo reports whether the address that ComeBack remembered belongs to a campaign.
func (s *Site) ReturnsTo(c echo.Context, campaign *model.Campaign) bool {
	return strings.HasPrefix(s.Sessions.returns.read(c).Address, paths.Campaign(campaign.Slug).Front()+"/")
}
