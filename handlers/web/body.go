package web

import (
	"errors"
	"mime"
	"net/http"
	"net/url"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"daka/services/platform/problem"
)

// ParseForm returns middleware that reads a form of at most limit bytes. Echo's FormValue would
// hide the error, and take a cut-off form for an empty one.
func ParseForm(limit int64) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			r := c.Request()
			if r.Method != http.MethodPost {
				return next(c)
			}
			body := newUpload(c.Response().Writer, r.Body, uploadRoom)
			defer body.release()
			if err := readForm(c, body, limit); err != nil {
				return err
			}
			if !isText(r.PostForm) {
				return problem.New(problem.Invalid, "bad_text")
			}
			return next(c)
		}
	}
}

func readForm(c echo.Context, body *upload, limit int64) (err error) {
	defer body.arrived()
	r := c.Request()
	r.Body = body
	if err := LimitBody(c, limit); err != nil {
		return err
	}
	switch mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); {
	case mediaType == echo.MIMEMultipartForm:
		err = r.ParseMultipartForm(limit) // all in memory, so that no roster lands in a temporary file
	case mediaType == echo.MIMEApplicationForm || r.ContentLength == 0:
		err = r.ParseForm()
	default:
		return echo.ErrUnsupportedMediaType
	}
	if err != nil {
		return BadBody(err, limit)
	}
	return nil
}

// LimitBody refuses a body of more than limit bytes, at once if it says how long it is.
func LimitBody(c echo.Context, limit int64) error {
	r := c.Request()
	if r.ContentLength > limit {
		return BadBody(&http.MaxBytesError{}, limit)
	}
	r.Body = http.MaxBytesReader(c.Response().Writer, r.Body, limit)
	return nil
}

// BadBody turns an error from reading a request's body into a problem for the user.
func BadBody(err error, limit int64) error {
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return echo.ErrRequestTimeout.WithInternal(problem.New(problem.Invalid, "request_stalled"))
	case errors.Is(err, errNoRoom):
		return problem.New(problem.TooMany, "uploads_busy")
	case !tooLarge:
		return problem.New(problem.Invalid, "bad_request")
	case limit >= 1<<20:
		return problem.New(problem.TooLarge, "file_too_large", "Max", limit>>20)
	default:
		return problem.New(problem.TooLarge, "request_too_large", "Max", limit>>10)
	}
}

// ValidText reports whether both SQLite and PostgreSQL can store text: it must be UTF-8 without NUL.
func ValidText(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, "\x00") }

func isText(values url.Values) bool {
	for name, list := range values {
		if !ValidText(name) || !ValidText(strings.Join(list, " ")) {
			return false
		}
	}
	return true
}
