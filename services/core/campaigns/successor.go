package campaigns

import (
	"fmt"
	"regexp"
	"slices"
	"time"

	"daka/services/domain/model"
	"daka/services/platform/civil"
)

// SuccessorForm suggests the slug, title and dates of a copy: as long as the original, and after it.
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

// Successor returns a new campaign that has the fields of SuccessorForm as typed, and otherwise another's settings.
// A freeze, and excused days outside the new dates, stay behind.
func (c *Catalog) Successor(from *model.Campaign, typed Form, now time.Time) (model.Campaign, error) {
	form := FormOf(from)
	for _, field := range []string{"slug", "title", "start", "end"} {
		form[field] = typed[field]
	}
	form["publishing"], form["frozen_at"] = string(from.EffectivePublishing()), ""
	kept := model.Campaign{CopiedFrom: from.ID, FrameOrigins: from.FrameOrigins, Kind: from.Kind, Branding: from.Branding, Badges: from.Badges}
	next, err := form.over(kept, now)
	if err == nil && c.has(next.Slug) {
		err = slugTaken(next.Slug)
	}
	next.Excused = slices.DeleteFunc(next.Excused, func(day civil.Day) bool { return !next.Includes(day) })
	next.FinishDays = from.FinishDays
	return next, err
}

// Related reports whether a campaign is a copy or has one, so that its children may be in others too.
func (c *Catalog) Related(campaign *model.Campaign) bool {
	return campaign.CopiedFrom != 0 ||
		slices.ContainsFunc(c.All(), func(other *model.Campaign) bool { return other.CopiedFrom == campaign.ID })
}
