package demo

import (
	"context"
	"embed"
	"maps"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/badges"
	"daka/services/domain/model"
	"daka/services/platform/picture"
)

//go:embed content
var content embed.FS

func contentFile(name string) []byte {
	file, _ := content.ReadFile("content/" + name) // embedded files can't fail to be read
	return file
}

// addBranding gives the demo its cover and its backers, and adds a quiz's badges to those of a reading campaign.
func (s *Service) addBranding(ctx context.Context, campaign *model.Campaign) error {
	form := campaigns.Form(campaigns.FrontForm(campaign))
	maps.Copy(form, campaigns.Form{
		"introduction":  string(contentFile("introduction.md")),
		"backer_name_1": "江城晚报（虚构）", "backer_name_2": "青禾书店（虚构）", "backer_role_2": string(model.Sponsor),
	})
	pictures := map[string]picture.Change{
		"cover":         {File: contentFile("cover.jpg")},
		"backer_logo_1": {File: contentFile("paper.png")},
		"backer_logo_2": {File: contentFile("shop.png")},
	}
	quiz := *campaign
	quiz.Kind = model.QuizKind
	if err := s.Campaigns.SetFront(ctx, access.Operator(), campaign.ID, form, pictures); err != nil {
		return err
	}
	return s.Campaigns.SetBadges(ctx, access.Operator(), campaign.ID, badges.FormOf(&quiz))
}
