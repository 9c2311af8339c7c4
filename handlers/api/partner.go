package api

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/boards/rankings"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/partner/partners"
	"daka/services/platform/civil"
	"daka/services/platform/problem"
)

// Keyed requires a partner's API key for the route's campaign, sent as a bearer token.
func (h Handlers) Keyed(handle func(echo.Context, partners.Partner) error) echo.HandlerFunc {
	return keyed(h.Partners.Admit, handle)
}

// NotPublished is the web.DraftReply of the API. It tells the holder of one of the draft's keys why the call is refused.
func (h Handlers) NotPublished(c echo.Context, draft *model.Campaign) error {
	if _, err := h.Partners.Admit(c.Request().Context(), draft, bearerToken(c)); problem.Is(err, problem.Conflict) {
		return err
	}
	return campaigns.NotFound()
}

func bearerToken(c echo.Context) string {
	scheme, token, _ := strings.Cut(c.Request().Header.Get(echo.HeaderAuthorization), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

func keyed(
	admit func(context.Context, *model.Campaign, string) (partners.Partner, error), handle func(echo.Context, partners.Partner) error,
) echo.HandlerFunc {
	return func(c echo.Context) error {
		partner, err := admit(c.Request().Context(), web.Campaign(c), bearerToken(c))
		switch {
		case err == nil:
			return handle(c, partner)
		case problem.Is(err, problem.SignedOut):
			c.Response().Header().Set(echo.HeaderWWWAuthenticate, `Bearer realm="daka"`)
		case problem.Is(err, problem.TooMany):
			c.Response().Header().Set(echo.HeaderRetryAfter, "1") // a key earns several calls a second
		}
		return err
	}
}

// PostCheckins records one check-in or a batch for a partner.
func (h Handlers) PostCheckins(c echo.Context, partner partners.Partner) error {
	items, err := readItems(c)
	if err != nil {
		return err
	}
	receipt, err := h.Partners.CheckIn(c.Request().Context(), partner, c.Request().Header.Get("Idempotency-Key"), items)
	if err != nil {
		return err
	}
	if receipt.Replayed {
		c.Response().Header().Set("Idempotent-Replayed", "true")
	}
	return c.JSON(http.StatusOK, receipt)
}

type rankReply struct {
	placeReply
	Period     string      `json:"period"`
	Neighbours []neighbour `json:"neighbours"`
}

type neighbour struct {
	row
	Self bool `json:"self"`
}

// StudentRank sends a partner any student's rank and neighbours.
func (h Handlers) StudentRank(c echo.Context, partner partners.Partner) error {
	view, period, err := h.Period(c, cmp.Or(c.QueryParam("period"), string(scoring.Overall)))
	if err != nil {
		return err
	}
	who := partners.Who{
		Code:   c.Request().Header.Get("Student-Code"), // not in the address, which proxies log
		School: c.QueryParam("school"), Class: c.QueryParam("class"), Number: c.QueryParam("student_no"),
	}
	rank, err := h.Partners.Rank(c.Request().Context(), partner, view, period, who, c.QueryParam("neighbours"))
	if err != nil {
		return err
	}
	reply := rankReply{placeReply: replyOf(rank.Place), Period: period.String(), Neighbours: make([]neighbour, len(rank.Neighbours))}
	for i, shown := range rowsOf(web.CookielessLocale(c), rankings.Students, rank.Neighbours) {
		reply.Neighbours[i] = neighbour{row: shown, Self: rank.Neighbours[i].ID == rank.StudentID}
	}
	return c.JSON(http.StatusOK, reply)
}

type countsReply struct {
	AsOf         string     `json:"as_of"`
	Participants int64      `json:"participants"`
	Checkins     int64      `json:"checkins"`
	Days         []dayCount `json:"days"`
}

type dayCount struct {
	Day      string `json:"day"`
	Checkins int64  `json:"checkins"`
	Granted  int64  `json:"granted,omitempty"`
}

// DailyCounts sends the number of check-ins on each day of a range.
func (h Handlers) DailyCounts(c echo.Context, partner partners.Partner) error {
	report, err := h.Partners.DailyCounts(c.Request().Context(), partner, c.QueryParam("from"), c.QueryParam("to"))
	if err != nil {
		return err
	}
	asOf := report.AsOf.In(web.Campaign(c).Zone).Format(time.RFC3339)
	reply := countsReply{AsOf: asOf, Participants: report.Participants, Checkins: report.Checkins, Days: make([]dayCount, len(report.PerDay))}
	for i, count := range report.PerDay {
		reply.Days[i] = dayCount{Day: (report.From + civil.Day(i)).String(), Checkins: count, Granted: report.GrantedPerDay[i]}
	}
	return c.JSON(http.StatusOK, reply)
}
