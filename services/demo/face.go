package demo

import (
	"context"
	"embed"
	"errors"
	"maps"

	"daka/services/access"
	"daka/services/badges"
	"daka/services/campaigns"
	"daka/services/picture"
	"daka/services/store"
)

//go:embed content
var content embed.FS

func invented(name string) []byte {
	file, _ := content.ReadFile("content/" + name) // embedded files can't fail to be read
	return file
}

// addFace gives the demo its cover, its backers, and the badges for right answers besides those of its kind.
func (s *Service) addFace(ctx context.Context, campaign *store.Campaign) error {
	form := campaigns.Form(campaigns.FrontForm(campaign))
	maps.Copy(form, campaigns.Form{
		"introduction":  string(invented("introduction.md")),
		"backer_name_1": "江城晚报（虚构）", "backer_name_2": "青禾书店（虚构）", "backer_role_2": string(store.Sponsor),
	})
	pictures := map[string]picture.Change{
		"cover": {File: invented("cover.jpg")}, "backer_logo_1": {File: invented("paper.png")}, "backer_logo_2": {File: invented("shop.png")},
	}
	quiz := *campaign
	quiz.Kind = store.QuizKind
	return errors.Join(
		s.Campaigns.SetFront(ctx, access.Operator(), campaign.ID, form, pictures),
		s.Campaigns.SetBadges(ctx, access.Operator(), campaign.ID, badges.FormOf(&quiz)))
}
