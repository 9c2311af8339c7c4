// Package api handles /api/v1: the public reads, and the calls that need a partner's key. openapi.json describes them.
package api

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/boards/rankings"
	"daka/services/domain/scoring"
	"daka/views"
)

// Handlers serves the API.
type Handlers struct {
	*web.Site
	Services
}

type boardReply struct {
	AsOf     string `json:"as_of"`
	Period   string `json:"period"`
	Total    int64  `json:"total"`
	MoreTied int64  `json:"more_tied"`
	Tie      *tie   `json:"tie,omitempty"`
	Rows     []row  `json:"rows"`
}

type tie struct {
	Rank    int64 `json:"rank"`
	Count   int64 `json:"count"`
	Schools int64 `json:"schools,omitempty"`
}

func tieOf(board *rankings.Board) *tie {
	if overflow, found := board.Overflow(); found {
		return &tie{Rank: overflow.Rank, Count: overflow.Count, Schools: overflow.Schools}
	}
	return nil
}

type row struct {
	Rank   int64  `json:"rank"`
	Name   string `json:"name"`
	School string `json:"school"`
	Score  any    `json:"score"`
}

func rowsOf(locale *views.Locale, kind rankings.Kind, rows []rankings.Row) []row {
	replies := make([]row, len(rows))
	for i, r := range rows {
		name, school := locale.RowNames(kind.Unit(), r)
		if kind.Unit() == rankings.School {
			school = name
		}
		replies[i] = row{Rank: r.Rank, Name: name, School: school, Score: kind.Credits(r.Score)}
	}
	return replies
}

type boardKey struct {
	campaignID int64
	query      rankings.Query
	locale     *views.Locale
}

// PublicBoard sends a public board as JSON.
func (h Handlers) PublicBoard(c echo.Context) error {
	board, _, err := h.Board(c)
	if err != nil {
		return err
	}
	campaign, locale := web.Campaign(c), web.CookielessLocale(c)
	key := boardKey{campaignID: campaign.ID, query: board.Query, locale: locale}
	asset, err := h.Cache.At(c.Request().Context(), key, board.Version, func(context.Context) (*web.Asset, error) {
		body, err := json.Marshal(boardReply{
			AsOf:   board.CountedTo().In(campaign.Zone).Format(time.RFC3339),
			Period: board.Period.String(), Total: board.Total, MoreTied: board.MoreTied, Tie: tieOf(board),
			Rows: rowsOf(locale, board.Kind, board.Rows),
		})
		if err != nil {
			return nil, fmt.Errorf("encoding the reply: %w", err)
		}
		return web.NewAsset(echo.MIMEApplicationJSON, body), nil
	})
	if err != nil {
		return err
	}
	return asset.Send(c, web.CookielessPolicy)
}

type placeReply struct {
	Rank  *int64 `json:"rank"`
	Score int64  `json:"score"`
	Total int64  `json:"total"`
}

// OwnRank sends the signed-in student's rank and score.
func (h Handlers) OwnRank(c echo.Context) error {
	studentID, err := h.StudentID(c)
	if err != nil {
		return err
	}
	view, period, err := h.Period(c, cmp.Or(c.QueryParam("period"), string(scoring.Overall)))
	if err != nil {
		return err
	}
	place, err := view.Place(c.Request().Context(), studentID, period)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, replyOf(place))
}

func replyOf(place rankings.Place) placeReply {
	reply := placeReply{Score: place.Score, Total: place.Total}
	if place.Rank > 0 {
		reply.Rank = &place.Rank
	}
	return reply
}
