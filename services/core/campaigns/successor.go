package campaigns

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/platform/input"
)

// FreshForm returns the settings of a campaign that takes nobody from another. It reads the kind, title, start, end and slug from typed.
func (c *Catalog) FreshForm(typed Form) (Form, error) {
	form, err := FormOfKind(typed["kind"])
	if err != nil {
		return nil, err
	}
	c.identify(form, typed, typed["kind"]+"-"+typed.year())
	return form, nil
}

// SuccessorForm suggests the kind, title and dates for a copy of a campaign. The copy is as long as the original, and follows it.
func SuccessorForm(from *model.Campaign, now time.Time) Form {
	start := max(from.Last, from.Today(now)) + 1
	return Form{"kind": string(KindOf(from)), "title": from.Title, "start": start.String(), "end": (start + from.Last - from.First).String()}
}

// KeepsKind reports whether a form asks for a campaign of the same kind as from. A form without a kind does.
func (f Form) KeepsKind(from *model.Campaign) bool {
	return f["kind"] == "" || f["kind"] == string(KindOf(from))
}

// Successor returns the settings of a campaign that takes another's people. It reads the same fields as FreshForm, and any excused days.
// With the same kind, the campaign keeps all the other's settings. With another, it keeps those that the kind doesn't decide.
// It never keeps a freeze, or excused days outside the new dates.
func (c *Catalog) Successor(from *model.Campaign, typed Form, now time.Time) (model.Campaign, error) {
	form := FormOf(from)
	form["publishing"], form["frozen_at"] = string(from.EffectivePublishing()), ""
	form["excused"] = cmp.Or(typed["excused"], form["excused"])
	copied := model.Campaign{CopiedFrom: from.ID, FrameOrigins: from.FrameOrigins}
	copied.Excused = from.Excused // as stored days, they aren't refused for being outside the new dates
	stem := typed["kind"] + "-" + typed.year()
	if typed.KeepsKind(from) {
		copied.Kind, copied.Branding, copied.Badges, copied.FinishDays = from.Kind, from.Branding, from.Badges, from.FinishDays
		copied.Branding.Certificates = from.Branding.Certificates.Unsigned()
		stem = slugYear.ReplaceAllLiteralString(slugNumber.ReplaceAllString(from.Slug, ""), "-"+typed.year())
	} else if err := form.restartAs(typed["kind"]); err != nil {
		return model.Campaign{}, err
	}
	c.identify(form, typed, stem)
	next, err := form.applyTo(copied, now)
	if err != nil {
		return model.Campaign{}, err
	}
	if c.has(next.Slug) {
		return model.Campaign{}, slugTaken(next.Slug)
	}
	next.Excused = slices.DeleteFunc(next.Excused, func(day civil.Day) bool { return !next.Includes(day) })
	return next, nil
}

var (
	slugNumber = regexp.MustCompile(`-\d\d?$`)
	slugYear   = regexp.MustCompile(`-20\d\d$`)
)

// identify gives form the typed title, dates, slug, draft and publisher of bulletins.
// For an empty slug it proposes stem, with a number if that is taken.
func (c *Catalog) identify(form, typed Form, stem string) {
	for _, field := range []string{"slug", "title", "start", "end", "draft"} {
		form[field] = typed[field]
	}
	form["bulletins"] = cmp.Or(typed["bulletins"], string(model.BulletinsAutomatic))
	if input.Tidy(typed["slug"]) != "" {
		return
	}
	const longestStem = 34
	form["slug"] = stem
	for number := 2; c.has(form["slug"]); number++ {
		form["slug"] = fmt.Sprint(stem[:min(len(stem), longestStem)], "-", number)
	}
}

// year returns the year of the form's first day. It is arbitrary for a malformed date, which is refused anyway.
func (f Form) year() string {
	start, _ := civil.ParseDay(input.Narrow(f["start"]))
	return strconv.Itoa(start.Date().Year())
}

func (c *Catalog) has(slug string) bool {
	return slices.ContainsFunc(c.All(), func(campaign *model.Campaign) bool { return campaign.Slug == slug })
}

// Related reports whether a campaign is a copy or has one, so that its children may be in others too.
func (c *Catalog) Related(campaign *model.Campaign) bool {
	return campaign.CopiedFrom != 0 ||
		slices.ContainsFunc(c.All(), func(other *model.Campaign) bool { return other.CopiedFrom == campaign.ID })
}
