package campaigns

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"

	"daka/services/core/access"
	"daka/services/domain/badges"
	"daka/services/domain/model"
	"daka/services/platform/editconflict"
	"daka/services/platform/input"
	"daka/services/platform/picture"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// MaxBackers is how many organisers and sponsors a campaign can name.
const MaxBackers = 6

const (
	maxIntroduction = 4000
	maxBackerName   = 40
)

// BackerFields returns the names of the fields of the backer at an index.
func BackerFields(index int) (name, role, logo string) {
	suffix := "_" + strconv.Itoa(index+1)
	return "backer_name" + suffix, "backer_role" + suffix, "backer_logo" + suffix
}

// FrontForm returns what the front page shows of a campaign, for editing. A picture's value is its tag.
func FrontForm(c *model.Campaign) editconflict.Values {
	form := editconflict.Values{
		"title": c.Title, "accent": "#" + c.Accent, "introduction": c.Branding.Introduction, "cover": c.Branding.Cover,
	}
	for i, backer := range c.Branding.Backers {
		name, role, logo := BackerFields(i)
		form[name], form[role], form[logo] = backer.Name, string(backer.Role), backer.Logo
	}
	return form
}

// SetFront stores the fields of FrontForm. pictures holds the uploads and removals, by field name.
func (s *Service) SetFront(ctx context.Context, actor access.Actor, campaignID int64, form Form, pictures map[string]picture.Change) error {
	if err := actor.RequireCampaignRole(model.Editor, campaignID); err != nil {
		return err
	}
	var check input.Checker
	fitted := map[string]picture.Fitted{}
	for field, change := range pictures {
		side := picture.Logo
		if field == "cover" {
			side = picture.Wide
		}
		fitted[field] = change.Fit(&check, field, side)
	}
	edit := Edit{CampaignID: campaignID, Actor: actor, Action: "campaign_front", AfterFinal: true}
	return s.Editor.Edit(ctx, edit, func(tx *EditTx) error {
		c := tx.Campaign
		stored := FrontForm(c)
		tagOf := func(field string) string { return pictures[field].Over(stored[field], fitted[field]) }
		c.Title = check.Required("title", form["title"], maxTitle)
		c.Accent = form.accent(&check)
		front := form.branding(&check, tagOf)
		front.Certificates = c.Branding.Certificates
		c.Branding = front
		if err := editconflict.Check(ctx, stored); err != nil {
			return err
		}
		if err := check.Problems.Err(); err != nil {
			return err
		}
		for _, added := range fitted {
			if err := tx.AddPicture(ctx, campaignID, added.Tag, added.Content); err != nil {
				return err
			}
		}
		tx.Detail = c.Title
		if err := tx.UpdateCampaign(ctx, *c); err != nil {
			return err
		}
		return tx.DropUnusedPictures(ctx, campaignID)
	})
}

func (f Form) branding(check *input.Checker, tagOf func(field string) string) model.Branding {
	branding := model.Branding{Introduction: strings.TrimSpace(strings.ReplaceAll(f["introduction"], "\r\n", "\n")), Cover: tagOf("cover")}
	if utf8.RuneCountInString(branding.Introduction) > maxIntroduction {
		check.Fail("introduction", "too_long", "Max", maxIntroduction)
	}
	for i := range MaxBackers {
		name, role, logo := BackerFields(i)
		if input.Tidy(f[name]) != "" || tagOf(logo) != "" {
			branding.Backers = append(branding.Backers, model.Backer{
				Name: check.Required(name, f[name], maxBackerName), Logo: tagOf(logo),
				Role: input.OneOf(check, role, cmp.Or(f[role], string(model.Organiser)), model.BackerRoles()...),
			})
		}
	}
	return branding
}

// SetBadges stores a campaign's badges. Editors may do this as well as administrators.
func (s *Service) SetBadges(ctx context.Context, actor access.Actor, campaignID int64, form Form) error {
	if err := actor.RequireCampaignRole(model.Editor, campaignID); err != nil {
		return err
	}
	edit := Edit{CampaignID: campaignID, Actor: actor, Action: "campaign_badges", AfterFinal: true}
	return s.Editor.Edit(ctx, edit, func(tx *EditTx) error {
		if err := editconflict.Check(ctx, badges.FormOf(tx.Campaign)); err != nil {
			return err
		}
		parsed, err := badges.Parse(form)
		if err != nil {
			return err
		}
		tx.Campaign.Badges = parsed
		tx.Detail = tx.Campaign.Title
		return tx.UpdateCampaign(ctx, *tx.Campaign)
	})
}

// Picture returns a cover, a logo or a task's picture. Anyone who knows its tag may have it, unless it is private.
func (s *Service) Picture(ctx context.Context, campaignID int64, tag string) ([]byte, error) {
	picture, err := s.DB.Picture(ctx, campaignID, tag)
	if errors.Is(err, store.ErrNotFound) || strings.HasPrefix(tag, model.PrivateTagPrefix) {
		return nil, problem.New(problem.NotFound, "no_page")
	}
	return picture, err
}
