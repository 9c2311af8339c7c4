package web

import (
	"crypto/rand"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
)

// signOutCookie holds a random mark that changes whenever a child is signed out on the device. Pages and forms
// from before then are known by their older mark. static/signed-out.js reads it, so it isn't HttpOnly.
const (
	signOutCookie   = "daka_signout"
	signOutLifetime = 30 * 24 * time.Hour
)

// SignOutMark returns the mark of the device's last sign-out, or "" if there was none.
func (s *Sessions) SignOutMark(c echo.Context) string {
	cookie, err := c.Cookie(signOutCookie)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// SignedOutSince reports whether a child was signed out on this device after it had the given mark.
func (s *Sessions) SignedOutSince(c echo.Context, mark string) bool {
	current := s.SignOutMark(c)
	return current != "" && current != mark
}

// SignOutAll removes every family's cookies from this device. It needs no database.
func (s *Sessions) SignOutAll(c echo.Context) {
	s.students.remove(c)
	s.requests.remove(c)
	s.readers.remove(c)
	s.ForgetSteps(c)
}

// ForgetSteps drops what a signed-out child may have left half done (a scanned slip, kept answers), and renews the sign-out
// mark, which closes their open pages.
func (s *Sessions) ForgetSteps(c echo.Context) {
	s.returns.remove(c)
	s.flashes.remove(c)
	c.SetCookie(&http.Cookie{
		Name: signOutCookie, Value: rand.Text(), Path: "/", MaxAge: int(signOutLifetime.Seconds()),
		Secure: s.secure, SameSite: http.SameSiteLaxMode,
	})
	s.RemoveScanned(c)
}
