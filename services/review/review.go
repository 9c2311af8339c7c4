// Package review looks for classes whose check-ins aren't the children's own, and carries out what staff decide
// about them. A flag changes nothing by itself, and only administrators see one.
package review

import (
	"cmp"
	"context"
	"slices"

	"daka/services/access"
	"daka/services/campaigns"
	"daka/services/confirm"
	"daka/services/sheet"
	"daka/services/store"
	"daka/services/survey"
)

// Service reviews campaigns.
type Service struct {
	*survey.Service
	Catalog *campaigns.Catalog
	Editor  *campaigns.Editor
}

func (s *Service) subject() survey.Subject[findings] {
	find := func(_ context.Context, c *store.Campaign, walk survey.Walk) (findings, error) {
		o := newObserver(c, s.Now())
		err := walk(o.read)
		return o.judge(), err
	}
	return survey.Subject[findings]{Service: s.Service, Name: "review", Find: find}
}

// PrepareWanted makes the reviews that somebody is waiting for.
func (s *Service) PrepareWanted(ctx context.Context) error { return s.subject().PrepareWanted(ctx) }

// Case is a place with its open flags.
type Case struct {
	Place
	Flags []Flag
}

func (c Case) doubt() (doubt float64) {
	for _, flag := range c.Flags {
		doubt += flag.doubt()
	}
	return doubt
}

// Docket is what awaits a decision in a campaign, and what has been decided.
type Docket struct {
	survey.Age
	Cases   []Case         // the most doubtful first
	Rulings []store.Ruling // the latest first

	found findings
}

// Docket returns a campaign's review as far as it is prepared.
func (s *Service) Docket(ctx context.Context, actor access.Actor, campaign *store.Campaign) (Docket, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return Docket{}, err
	}
	found, age, err := s.subject().Latest(ctx, campaign)
	if err != nil {
		return Docket{}, err
	}
	docket, err := s.docketOf(ctx, campaign, found)
	docket.Age = age
	return docket, err
}

func (s *Service) docketOf(ctx context.Context, campaign *store.Campaign, found findings) (d Docket, err error) {
	d.found = found
	d.Rulings, err = s.DB.Rulings(ctx, campaign.ID)
	for _, flag := range found.Flags {
		if slices.ContainsFunc(d.Rulings, func(ruling store.Ruling) bool { return flag.settledBy(ruling, campaign.Rules) }) {
			continue
		}
		if len(d.Cases) == 0 || d.Cases[len(d.Cases)-1].Place != flag.Place {
			d.Cases = append(d.Cases, Case{Place: flag.Place})
		}
		last := &d.Cases[len(d.Cases)-1]
		last.Flags = append(last.Flags, flag)
	}
	slices.SortStableFunc(d.Cases, func(a, b Case) int { return cmp.Compare(b.doubt(), a.doubt()) })
	return d, err
}

// Export writes each open flag of a review that is made for the purpose. Evidence puts one into words.
func (s *Service) Export(
	ctx context.Context, actor access.Actor, campaign *store.Campaign, evidence func(Flag) string, out sheet.Writer,
) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	found, err := s.subject().Fresh(ctx, campaign)
	if err != nil {
		return err
	}
	docket, err := s.docketOf(ctx, campaign, found)
	if err := cmp.Or(err, s.DB.Audit(ctx, actor.Did(s.Now(), "export_review", campaign.ID, ""))); err != nil {
		return err
	}
	out.Row("school", "class", "signal", "evidence")
	for _, c := range docket.Cases {
		for _, flag := range c.Flags {
			out.Row(c.School, c.Class, string(flag.Signal), evidence(flag))
		}
	}
	return nil
}

// Dossier is all about one place.
type Dossier struct {
	survey.Age
	Place
	Exhibits []Exhibit // its flags, settled or not
	Open     bool      // some aren't
	Students []store.Student
	Rulings  []store.Ruling // on its school
	// Dismissal is the Digest of dismissing its flags, which needs no preview.
	Dismissal confirm.Digest
}

// Dossier returns that of a class, or with 0 of the rest of its school.
func (s *Service) Dossier(
	ctx context.Context, actor access.Actor, campaign *store.Campaign, schoolID, classID int64,
) (d Dossier, err error) {
	if d.Place, d.Students, err = findPlace(ctx, s.DB.Queries, actor, campaign.ID, schoolID, classID); err != nil {
		return d, err
	}
	docket, err := s.Docket(ctx, actor, campaign)
	if err != nil {
		return d, err
	}
	d.Age, d.Open = docket.Age, slices.ContainsFunc(docket.Cases, func(c Case) bool { return c.is(schoolID, classID) })
	d.Rulings = slices.DeleteFunc(docket.Rulings, func(ruling store.Ruling) bool { return ruling.SchoolID != schoolID })
	d.Exhibits, err = s.Exhibits(ctx, campaign, docket, docket.flagsOn(d.Place))
	d.Dismissal = dismissalOf(docket, d.Place).Digest()
	return d, err
}

func (d Docket) flagsOn(place Place) []Flag {
	return slices.DeleteFunc(slices.Clone(d.found.Flags), func(flag Flag) bool { return !flag.is(place.SchoolID, place.ClassID) })
}
