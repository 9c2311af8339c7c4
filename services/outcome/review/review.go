// Package review looks for classes whose check-ins aren't the children's own, and carries out what staff decide
// about them. A flag changes nothing by itself, and only administrators see one.
package review

import (
	"cmp"
	"context"
	"slices"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/precompute"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/platform/sheet"
)

// Service reviews campaigns.
type Service struct {
	*precompute.Service
	Catalog *campaigns.Catalog
	Editor  *campaigns.Editor
}

func (s *Service) subject() precompute.Subject[findings] {
	find := func(_ context.Context, c *model.Campaign, walk precompute.Walk) (findings, error) {
		o := newObserver(c, s.Now())
		err := walk(o.read)
		return o.judge(), err
	}
	return precompute.Subject[findings]{Service: s.Service, Name: "review", Find: find}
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

// Queue is what awaits a decision in a campaign, and what has been decided.
type Queue struct {
	precompute.Age
	Cases   []Case         // the most doubtful first
	Rulings []model.Ruling // the latest first

	found findings
}

// Queue returns a campaign's review as far as it is prepared.
func (s *Service) Queue(ctx context.Context, actor access.Actor, campaign *model.Campaign) (Queue, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return Queue{}, err
	}
	found, age, err := s.subject().Latest(ctx, campaign)
	if err != nil {
		return Queue{}, err
	}
	reviewQueue, err := s.reviewQueueOf(ctx, campaign, found)
	reviewQueue.Age = age
	return reviewQueue, err
}

func (s *Service) reviewQueueOf(ctx context.Context, campaign *model.Campaign, found findings) (d Queue, err error) {
	d.found = found
	d.Rulings, err = s.DB.Rulings(ctx, campaign.ID)
	for _, flag := range found.Flags {
		if slices.ContainsFunc(d.Rulings, func(ruling model.Ruling) bool { return flag.settledBy(ruling, campaign.Rules) }) {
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
	ctx context.Context, actor access.Actor, campaign *model.Campaign, evidence func(Flag) string, out sheet.Writer,
) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	found, err := s.subject().Fresh(ctx, campaign)
	if err != nil {
		return err
	}
	reviewQueue, err := s.reviewQueueOf(ctx, campaign, found)
	if err := cmp.Or(err, s.DB.Audit(ctx, actor.AuditEntry(s.Now(), "export_review", campaign.ID, ""))); err != nil {
		return err
	}
	out.Row("school", "class", "signal", "evidence")
	for _, c := range reviewQueue.Cases {
		for _, flag := range c.Flags {
			out.Row(c.School, c.Class, string(flag.Signal), evidence(flag))
		}
	}
	return nil
}

// CaseDetail is all about one place.
type CaseDetail struct {
	precompute.Age
	Place
	Exhibits []Evidence // its flags, settled or not
	Open     bool       // some aren't
	Students []model.Student
	Rulings  []model.Ruling // on its school
	// Dismissal is the Digest of dismissing its flags, which needs no preview.
	Dismissal confirm.Digest
}

// CaseDetail returns that of a class, or with 0 of the rest of its school.
func (s *Service) CaseDetail(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, schoolID, classID int64,
) (d CaseDetail, err error) {
	if d.Place, d.Students, err = findPlace(ctx, s.DB.Queries, actor, campaign.ID, schoolID, classID); err != nil {
		return d, err
	}
	reviewQueue, err := s.Queue(ctx, actor, campaign)
	if err != nil {
		return d, err
	}
	d.Age, d.Open = reviewQueue.Age, slices.ContainsFunc(reviewQueue.Cases, func(c Case) bool { return c.is(schoolID, classID) })
	d.Rulings = slices.DeleteFunc(reviewQueue.Rulings, func(ruling model.Ruling) bool { return ruling.SchoolID != schoolID })
	d.Exhibits, err = s.Evidence(ctx, campaign, reviewQueue, reviewQueue.flagsOn(d.Place))
	d.Dismissal = dismissalOf(reviewQueue, d.Place).Digest()
	return d, err
}

func (d Queue) flagsOn(place Place) []Flag {
	return slices.DeleteFunc(slices.Clone(d.found.Flags), func(flag Flag) bool { return !flag.is(place.SchoolID, place.ClassID) })
}
