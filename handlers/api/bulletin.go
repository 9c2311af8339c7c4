package api

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/domain/scoring"
	"daka/services/outcome/bulletin"
	"daka/views"
)

type bulletinReply struct {
	bulletin.Bulletin
	FirstDay string         `json:"first_day"`
	LastDay  string         `json:"last_day"`
	Title    string         `json:"title"`
	Headline string         `json:"headline"`
	Sections []storySection `json:"sections"`
	Text     string         `json:"text"`
}

type storySection struct {
	Name       string   `json:"name"`
	Heading    string   `json:"heading"`
	Paragraphs []string `json:"paragraphs"`
}

type bulletinKey struct {
	campaignID int64
	period     scoring.Period
	edition    int
	locale     *views.Locale
}

// PublicBulletin sends a day's or a week's bulletin, as figures and as text.
func (h Handlers) PublicBulletin(c echo.Context) error {
	reading, err := h.Bulletin(c)
	if err != nil {
		return err
	}
	campaign, b := web.Campaign(c), reading.Bulletin
	key := bulletinKey{campaignID: campaign.ID, period: b.Period, edition: b.Edition.Number, locale: web.CookielessLocale(c)}
	asset, err := h.Cache.At(c.Request().Context(), key, reading.Version, func(context.Context) (*web.Asset, error) {
		story := key.locale.Story(campaign, b)
		reply := bulletinReply{
			Bulletin: b, FirstDay: b.First.String(), LastDay: b.Last.String(),
			Title: story.Title, Headline: story.Headline, Text: story.Text(),
		}
		for _, section := range story.Sections {
			reply.Sections = append(reply.Sections, storySection(section))
		}
		body, err := json.Marshal(reply)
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
