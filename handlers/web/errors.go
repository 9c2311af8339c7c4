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

	"daka/services"
	"daka/services/platform/problem"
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

// statusClientLeft is nginx's status for a client that disconnected. Metrics count it as neither a failure nor a success.
const statusClientLeft = 499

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
	problems := problem.All(err)
	if refusal, ok := errors.AsType[*echo.HTTPError](err); ok {
		if problems == nil {
			problems = problem.List{{Key: cmp.Or(routerMessages[refusal.Code], "bad_request")}}
		}
		return refusal.Code, problems
	}
	if problems != nil {
		return statuses[problems[0].Kind], problems
	}
	if services.IsOutage(err) {
		return http.StatusServiceUnavailable, problem.List{{Key: "try_again"}}
	}
	return http.StatusInternalServerError, problem.List{{Key: "unexpected"}}
}

// HandleError answers a failed request, in the visitor's language.
func HandleError(err error, c echo.Context) {
	status, problems := explain(err)
	header := c.Response().Header()
	header.Del("Content-Disposition")
	header.Del("Content-Type")
	if errors.Is(err, context.Canceled) && c.Request().Context().Err() != nil {
		c.Response().WriteHeader(statusClientLeft)
		return
	}
	// net/http ends the context when reading the body fails, but the visitor may still be listening.
	c.SetRequest(c.Request().WithContext(context.WithoutCancel(c.Request().Context())))
	if status == http.StatusServiceUnavailable {
		header.Set("Retry-After", "2")
	}
	page, asked := Page(c), views.Page{Address: local(c.Request().URL)}
	switch {
	case asked.Under("/api"):
		err = sendProblem(c, status, CookielessLocale(c), problems)
	case status == http.StatusUnauthorized:
		err = siteOf(c).AskToSignIn(c, nil)
	default:
		reasons := make([]string, len(problems))
		for i, p := range problems {
			reasons[i] = page.Problem(p)
		}
		if status == http.StatusInternalServerError {
			reasons = append(reasons, page.T("failure.request_id", "ID", header.Get(echo.HeaderXRequestID)))
		}
		title := cmp.Or(
			page.Optional("failure.about_"+problems[0].Key), page.Optional("failure.status_"+strconv.Itoa(status)), page.T("failure.refused"))
		failure := views.Failure
		if asked.Under("/embed") {
			failure = views.EmbedFailure
			if status == http.StatusServiceUnavailable {
				header.Set("Refresh", "10") // an article's reader wouldn't think of reloading a frame
			}
		}
		err = RenderStatus(c, status, failure(page, title, reasons))
	}
	if err != nil {
		slog.Debug("the error page wasn't delivered", "error", err)
	}
	if !c.Response().Committed {
		c.Response().WriteHeader(status) // or net/http would send a 200
	}
}

// LogFailure logs an unexpected error that a handler doesn't return to HandleError.
func LogFailure(c echo.Context, err error) {
	if !errors.Is(err, context.Canceled) {
		slog.Error("request", "id", c.Response().Header().Get(echo.HeaderXRequestID), "route", c.Path(), "error", err)
	}
}

// apiMessages replaces, in API errors, the messages that give advice meant for a browser's user.
var apiMessages = map[string]string{"no_page": "error.api_no_route", "wrong_method": "error.api_wrong_method"}

type problemReply struct {
	Type   string `json:"type"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	Code   string `json:"code"`
	Field  string `json:"field,omitempty"`
	Detail string `json:"detail"`
}

// sendProblem writes an RFC 9457 problem document.
func sendProblem(c echo.Context, status int, locale *views.Locale, problems problem.List) error {
	reasons := make([]string, len(problems))
	for i, p := range problems {
		switch {
		case apiMessages[p.Key] != "":
			reasons[i] = locale.T(apiMessages[p.Key])
		case p.Field != "":
			reasons[i] = p.Field + ": " + locale.Problem(p)
		default:
			reasons[i] = locale.Problem(p)
		}
	}
	c.Response().Header().Set("Content-Type", "application/problem+json")
	return c.JSON(status, problemReply{
		Type: "about:blank", Title: http.StatusText(status), Status: status,
		Code: problems[0].Key, Field: problems[0].Field, Detail: strings.Join(reasons, " "),
	})
}
