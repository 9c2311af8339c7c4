package web

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"
)

const flashKey = "flash"

// Flash is a message that the next page shows once. It travels in a cookie, so no reload or shared link repeats it.
type Flash struct {
	// Key names a message under "done." or "warning.", which may use Count and Name.
	Key   string
	Count int
	Name  string
	// Warning names a message under "warning." to show in addition to Key's.
	Warning string
	// Kept holds the fields of a form that a sign-in interrupted.
	Kept map[string]string
}

// addressedFlash is a flash for the page at one address. Its field names are stored in cookies.
type addressedFlash struct {
	Address string
	Flash
}

// RedirectWithFlash redirects to a page, which shows the flash if it has a key.
func RedirectWithFlash(c echo.Context, address string, flash Flash) error {
	if flash.Key == "" {
		return Redirect(c, address)
	}
	path, _, _ := strings.Cut(address, "?")
	if err := siteOf(c).Sessions.flashes.write(c, addressedFlash{Address: path, Flash: flash}); err != nil {
		return err
	}
	return Redirect(c, address)
}

// ReceiveFlash is middleware that takes the flash which was left for this page.
func (s *Site) ReceiveFlash(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if r := c.Request(); r.Method == http.MethodGet {
			if left := s.Sessions.flashes.read(c); left.Address == r.URL.Path {
				s.Sessions.flashes.remove(c)
				c.Set(flashKey, left.Flash)
			}
		}
		return next(c)
	}
}

// FlashOf returns the request's flash, whose key is empty if there is none.
func FlashOf(c echo.Context) Flash {
	flash, _ := c.Get(flashKey).(Flash)
	return flash
}
