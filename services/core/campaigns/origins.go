package campaigns

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/editconflict"
	"daka/services/platform/problem"
)

const (
	maxOrigins = 30
	// maxOriginBytes keeps the header that lists them all within a proxy's usual buffer of 4 KB.
	maxOriginBytes = 100
)

// originSyntax matches one site, optionally with its subdomains, and nothing else that a content security policy would
// interpret.
var originSyntax = regexp.MustCompile(`^https?://(?:\*\.)?[a-z0-9-]+(?:\.[a-z0-9-]+)*(?::([1-9]\d*))?$`)

func parseOrigins(text string) ([]string, error) {
	var origins []string
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",，、", r) }
	for _, typed := range strings.FieldsFunc(text, isSeparator) {
		if len(typed) > maxOriginBytes {
			return nil, problem.InField("origins", "embed_origin_long", "Max", maxOriginBytes)
		}
		origin := strings.ToLower(strings.TrimSuffix(typed, "/"))
		match := originSyntax.FindStringSubmatch(origin)
		if match == nil || !isPort(match[1]) {
			return nil, problem.InField("origins", "embed_origin", "Value", typed)
		}
		if !slices.Contains(origins, origin) {
			origins = append(origins, origin)
		}
		if len(origins) > maxOrigins {
			return nil, problem.InField("origins", "embed_origins_many", "Max", maxOrigins)
		}
	}
	return origins, nil
}

func isPort(digits string) bool {
	_, err := strconv.ParseUint(digits, 10, 16)
	return digits == "" || err == nil
}

// FrameOrigins lists the sites that may frame a campaign's embeds. None means any.
func (s *Service) FrameOrigins(actor access.Actor, campaign *model.Campaign) ([]string, error) {
	if err := actor.RequireCampaignRole(model.Editor, campaign.ID); err != nil {
		return nil, err
	}
	return strings.Fields(campaign.FrameOrigins), nil
}

// OriginsForm returns the frame origins for editing.
func OriginsForm(campaign *model.Campaign) editconflict.Values {
	return editconflict.Values{"origins": strings.ReplaceAll(campaign.FrameOrigins, " ", "\n")}
}

// SetFrameOrigins replaces the frame origins with those listed in text.
func (s *Service) SetFrameOrigins(ctx context.Context, actor access.Actor, campaignID int64, text string) error {
	if err := actor.RequireCampaignRole(model.Editor, campaignID); err != nil {
		return err
	}
	origins, err := parseOrigins(text)
	if err != nil {
		return err
	}
	edit := Edit{CampaignID: campaignID, Actor: actor, Action: "embed_origins", AfterFinal: true}
	return s.Editor.Edit(ctx, edit, func(tx *EditTx) error {
		if err := editconflict.Check(ctx, OriginsForm(tx.Campaign)); err != nil {
			return err
		}
		before, after := tx.Campaign.FrameOrigins, strings.Join(origins, " ")
		tx.Campaign.FrameOrigins = after
		tx.Detail = cmp.Or(before, "*") + " → " + cmp.Or(after, "*")
		return tx.UpdateCampaign(ctx, *tx.Campaign)
	})
}
