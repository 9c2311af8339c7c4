package api

import (
	"encoding/json"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/partner/partners"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
)

type readerLinkReply struct {
	URL       string `json:"url"`
	ExpiresAt string `json:"expires_at"`
}

// ReaderLinks issues the one-time link that signs a user of a partner's app in.
func (h Handlers) ReaderLinks() echo.HandlerFunc {
	return keyed(h.Partners.AdmitForReader, func(c echo.Context, partner partners.Partner) error {
		body, err := readObject(c)
		if err != nil {
			return err
		}
		var reader string
		if json.Unmarshal(body["reader"], &reader) != nil || len(body) != 1 {
			return problem.InField("reader", "reader_body")
		}
		token, expiresAt, err := h.Readers.Issue(partner, reader)
		if err != nil {
			return err
		}
		link := h.Origin(c) + paths.ReaderLink(token)
		return c.JSON(http.StatusOK, readerLinkReply{URL: link, ExpiresAt: expiresAt.In(web.Campaign(c).Zone).Format(time.RFC3339)})
	})
}

type remindersReply struct {
	Day     string   `json:"day"`
	Readers []string `json:"readers"`
	Next    string   `json:"next,omitempty"`
}

// Reminders sends one page of the readers to remind today.
func (h Handlers) Reminders(c echo.Context, partner partners.Partner) error {
	page, err := h.Readers.Reminders(c.Request().Context(), partner, web.Campaign(c), c.QueryParam("after"), c.QueryParam("limit"))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, remindersReply{Day: page.Day.String(), Readers: page.Readers, Next: page.Next})
}
