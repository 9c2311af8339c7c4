package web

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"daka/services/problem"
	"daka/views"
)

var statuses = map[problem.Kind]int{
	problem.Invalid:     http.StatusBadRequest,
	problem.SignedOut:   http.StatusUnauthorized,
	problem.Forbidden:   http.StatusForbidden,
	problem.NotFound:    http.StatusNotFound,
	problem.Conflict:    http.StatusConflict,
	problem.TooLarge:    http.StatusRequestEntityTooLarge,
	problem.TooMany:     http.StatusTooManyRequests,
	problem.Unavailable: http.StatusServiceUnavailable,
}

var routerMessages = map[int]string{
	http.StatusNotFound:         "no_page",
	http.StatusMethodNotAllowed: "wrong_method",
}

func statusOf(err error) int {
	status, _ := explain(err)
	return status
}

// explain is the one place that maps errors to statuses.
func explain(err error) (int, problem.List) {
	if problems := problem.All(err); problems != nil {
		return statuses[problems[0].Kind], problems
	}
	if refusal, ok := errors.AsType[*echo.HTTPError](err); ok {
		return refusal.Code, problem.List{{Key: cmp.Or(routerMessages[refusal.Code], "bad_request")}}
	}
	return http.StatusInternalServerError, problem.List{{Key: "unexpected"}}
}

// HandleError answers a failed request, in the visitor's language.
func HandleError(err error, c echo.Context) {
	status, problems := explain(err)
	if problem.All(err) == nil && status >= http.StatusInternalServerError && !errors.Is(err, context.Canceled) {
		// The route's pattern is logged, since a path may hold a token.
		slog.Error("request failed", "method", c.Request().Method, "route", c.Path(), "error", err)
	}
	if c.Response().Committed {
		// Part of a download has gone out. Only a broken connection tells the client that it isn't whole.
		panic(http.ErrAbortHandler)
	}
	header := c.Response().Header()
	header.Del("Content-Disposition")
	header.Del("Content-Type")
	if status == http.StatusServiceUnavailable {
		header.Set("Retry-After", "2")
	}
	page := Page(c)
	reasons := make([]string, len(problems))
	for i, p := range problems {
		reasons[i] = page.Problem(p)
	}
	switch {
	case page.Under("/api"):
		err = sendProblem(c, status, problems[0].Key, strings.Join(reasons, " "))
	case status == http.StatusUnauthorized && page.Under("/admin"):
		err = Redirect(c, "/admin/signin")
	case status == http.StatusUnauthorized:
		err = Redirect(c, "/signin")
	default:
		title := cmp.Or(page.Optional("failure.status_"+strconv.Itoa(status)), page.T("failure.refused"))
		err = RenderStatus(c, status, views.Failure(page, title, reasons))
	}
	if err != nil {
		slog.Debug("the error page wasn't delivered", "error", err)
	}
}

// sendProblem answers as RFC 9457 describes.
func sendProblem(c echo.Context, status int, code, detail string) error {
	c.Response().Header().Set("Content-Type", "application/problem+json")
	return c.JSON(status, map[string]any{
		"type": "about:blank", "title": http.StatusText(status), "status": status, "code": code, "detail": detail,
	})
}
