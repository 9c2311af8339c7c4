package web

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/labstack/echo/v4"

	"daka/services/domain/model"
	"daka/services/platform/paths"
)

// download matches the addresses that send a file, and so would leave the sign-in page standing.
var download = regexp.MustCompile(`/export\b|/template\b|/winners\b|\.json\b`)

// ComeBack notes the page of a request that must wait for a sign-in or a consent, with any fields to fill in there.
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

// AskToSignIn leads to the sign-in page, which says why, and from there back to the request's page.
func (s *Site) AskToSignIn(c echo.Context, kept map[string]string) error {
	path := c.Request().URL.Path
	address, wasSignedIn := paths.SignIn, s.Sessions.hasChildOf(c)
	if strings.HasPrefix(path, paths.Admin) {
		address, wasSignedIn = paths.AdminSignIn, s.Sessions.Staff(c).StaffID != 0
	}
	reason := "sign_in_first"
	switch {
	case strings.Contains(path, paths.SignOut): // which they now are, but their siblings aren't yet
		if address == paths.SignIn {
			s.Sessions.SignOutAll(c)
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

// Return takes the address and the fields that ComeBack noted. The address is empty if there is none.
func (s *Site) Return(c echo.Context) (address string, kept map[string]string) {
	noted := s.Sessions.returns.read(c)
	if noted.Address != "" {
		s.Sessions.returns.remove(c)
	}
	return noted.Address, noted.Kept
}

// ReturnsTo reports whether the address that ComeBack noted is one of a campaign's pages.
func (s *Site) ReturnsTo(c echo.Context, campaign *model.Campaign) bool {
	return strings.HasPrefix(s.Sessions.returns.read(c).Address, paths.Campaign(campaign.Slug).Front()+"/")
}
