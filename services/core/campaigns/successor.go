package campaigns

import (
	"fmt"
	"regexp"
	"slices"
	"time"

	"daka/services/domain/model"
	"daka/services/platform/civil"
)

// SuccessorForm suggests the slug, title and dates for a copy of a campaign. The copy is as long as the original, and
// follows it.
func (c *Catalog) SuccessorForm(from *model.Campaign, now time.Time) Form {
	const longestStem = 34
	stem, slug := numbered.ReplaceAllString(from.Slug, ""), from.Slug
	for number := 2; c.has(slug); number++ {
		slug = fmt.Sprint(stem[:min(len(stem), longestStem)], "-", number)
	}
	start := max(from.Last, from.Today(now)) + 1
	return Form{"slug": slug, "title": from.Title, "start": start.String(), "end": (start + from.Last - from.First).String()}
}

var numbered = regexp.MustCompile(`-\d\d?$`)

func (c *Catalog) has(slug string) bool {
	return slices.ContainsFunc(c.All(), func(campaign *model.Campaign) bool { return campaign.Slug == slug })
}

// Successor returns a copy of a campaign's settings, with the fields of SuccessorForm as typed. It doesn't copy a freeze, or
// excused days outside the new dates.
func (c *Catalog) Successor(from *model.Campaign, typed Form, now time.Time) (model.Campaign, error) {
	form := FormOf(from)
	for _, field := range []string{"slug", "title", "start", "end"} {
		form[field] = typed[field]
	}
	form["publishing"] = string(from.EffectivePublishing())
	form["frozen_at"] = ""
	copied := model.Campaign{
		CopiedFrom: from.ID, FrameOrigins: from.FrameOrigins, Kind: from.Kind, Branding: from.Branding, Badges: from.Badges,
	}
	next, err := form.applyTo(copied, now)
	if err != nil {
		return model.Campaign{}, err
	}
	if c.has(next.Slug) {
		return model.Campaign{}, slugTaken(next.Slug)
	}
	next.Excused = slices.DeleteFunc(next.Excused, func(day civil.Day) bool { return !next.Includes(day) })
	next.FinishDays = from.FinishDays
	return next, nil
}

// Related reports whether a campaign is a copy or has one, so that its children may be in others too.
func (c *Catalog) Related(campaign *model.Campaign) bool {
	return campaign.CopiedFrom != 0 ||
		slices.ContainsFunc(c.All(), func(other *model.Campaign) bool { return other.CopiedFrom == campaign.ID })
}
