package web

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"
)

const noticeKey = "notice"

// Notice is what one page tells the next, once. It travels in a cookie, so no reload or shared link repeats it.
type Notice struct {
	// Key names a message under "done." or "warning.", which may use Count and Name.
	Key   string
	Count int
	Name  string
	// Kept holds the fields of a form that a sign-in interrupted.
	Kept map[string]string
}

// Tell redirects to a page, which shows the notice if it has a key.
func Tell(c echo.Context, address string, notice Notice) error {
	if notice.Key == "" {
		return Redirect(c, address)
	}
	path, _, _ := strings.Cut(address, "?")
	if err := siteOf(c).Sessions.notices.write(c, letter{path, notice}); err != nil {
		return err
	}
	return Redirect(c, address)
}

// ReceiveNotice is middleware that takes the notice which was left for this page.
func (s *Site) ReceiveNotice(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if r := c.Request(); r.Method == http.MethodGet {
			if left := s.Sessions.notices.read(c); left.Address == r.URL.Path {
				s.Sessions.notices.remove(c)
				c.Set(noticeKey, left.Notice)
			}
		}
		return next(c)
	}
}

// Noticed returns the request's notice, whose key is empty if there is none.
func Noticed(c echo.Context) Notice {
	notice, _ := c.Get(noticeKey).(Notice)
	return notice
}
