// Package review flags classes whose check-ins may not be the children's own, and carries out staff's rulings on them. A flag changes
// nothing by itself, and only administrators see it. Start at Service.Queue and Service.Rule.
package review

import (
	"cmp"
	"context"
	"fmt"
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
		if err := walk(o.read); err != nil {
			return findings{}, err
		}
		return o.detectFlags(), nil
	}
	return precompute.Subject[findings]{Service: s.Service, Name: "review", Glanced: true, Find: find}
}

// PrepareWanted computes the reviews that someone has asked for. A background job calls it.
func (s *Service) PrepareWanted(ctx context.Context) error { return s.subject().PrepareWanted(ctx) }

// Case is a place with its open flags.
type Case struct {
	Place
	Flags []Flag
}

func (c Case) severity() (total float64) {
	for _, flag := range c.Flags {
		total += flag.severity()
	}
	return total
}

// Queue is a campaign's review queue: the open cases, and the rulings made so far.
type Queue struct {
	precompute.Age
	Cases   []Case         // the most severe first
	Rulings []model.Ruling // the latest first

	found findings
}

// Queue returns a campaign's review queue, from the latest prepared review.
func (s *Service) Queue(ctx context.Context, actor access.Actor, campaign *model.Campaign) (Queue, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return Queue{}, err
	}
	found, age, err := s.subject().Latest(ctx, campaign)
	if err != nil {
		return Queue{}, err
	}
	queue, err := s.queueOf(ctx, campaign, found)
	if err != nil {
		return Queue{}, err
	}
	queue.Age = age
	return queue, nil
}

// Glance counts the open cases of the latest review.
type Glance struct {
	precompute.Age
	Cases int
}

// Glance is the size of Queue, as far as it is known without waiting. It has a large campaign reviewed once a day.
func (s *Service) Glance(ctx context.Context, actor access.Actor, campaign *model.Campaign) (Glance, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return Glance{}, err
	}
	found, age, err := s.subject().Glance(ctx, campaign)
	if err != nil {
		return Glance{}, err
	}
	queue, err := s.queueOf(ctx, campaign, found)
	return Glance{Age: age, Cases: len(queue.Cases)}, err
}

func (s *Service) queueOf(ctx context.Context, campaign *model.Campaign, found findings) (queue Queue, err error) {
	queue.found = found
	if queue.Rulings, err = s.DB.Rulings(ctx, campaign.ID); err != nil {
		return Queue{}, fmt.Errorf("loading the rulings: %w", err)
	}
	for _, flag := range found.Flags {
		if slices.ContainsFunc(queue.Rulings, func(ruling model.Ruling) bool { return flag.settledBy(ruling, campaign.Rules) }) {
			continue
		}
		if len(queue.Cases) == 0 || queue.Cases[len(queue.Cases)-1].Place != flag.Place {
			queue.Cases = append(queue.Cases, Case{Place: flag.Place})
		}
		last := &queue.Cases[len(queue.Cases)-1]
		last.Flags = append(last.Flags, flag)
	}
	slices.SortStableFunc(queue.Cases, func(a, b Case) int { return cmp.Compare(b.severity(), a.severity()) })
	return queue, nil
}

// Export computes a fresh review and writes its open flags. The evidence function describes a flag in words.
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
	queue, err := s.queueOf(ctx, campaign, found)
	if err != nil {
		return err
	}
	if err := s.DB.Audit(ctx, actor.AuditEntry(s.Now(), "export_review", campaign.ID, "")); err != nil {
		return fmt.Errorf("auditing the export: %w", err)
	}
	out.Row("school", "class", "signal", "evidence")
	for _, c := range queue.Cases {
		for _, flag := range c.Flags {
			out.Row(c.School, c.Class, string(flag.Signal), evidence(flag))
		}
	}
	return nil
}

// CaseDetail is everything that the review shows about one place.
type CaseDetail struct {
	precompute.Age
	Place
	Evidence []Evidence // the place's flags, settled or not
	Open     bool       // some flags aren't settled
	Students []model.Student
	Rulings  []model.Ruling // the rulings on the place's school
	// Dismissal is the digest that confirms dismissing the flags, which needs no preview.
	Dismissal confirm.Digest
}

// CaseDetail returns the case detail of a class, or of the rest of its school if classID is 0.
func (s *Service) CaseDetail(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, schoolID, classID int64,
) (d CaseDetail, err error) {
	if d.Place, d.Students, err = findPlace(ctx, s.DB.Queries, actor, campaign.ID, schoolID, classID); err != nil {
		return d, err
	}
	queue, err := s.Queue(ctx, actor, campaign)
	if err != nil {
		return d, err
	}
	d.Age = queue.Age
	d.Open = slices.ContainsFunc(queue.Cases, func(c Case) bool { return c.is(schoolID, classID) })
	d.Rulings = slices.DeleteFunc(queue.Rulings, func(ruling model.Ruling) bool { return ruling.SchoolID != schoolID })
	d.Evidence, err = s.Evidence(ctx, campaign, queue, queue.flagsOn(d.Place))
	if err != nil {
		return d, err
	}
	d.Dismissal = dismissalOf(queue, d.Place).Digest()
	return d, nil
}

func (q Queue) flagsOn(place Place) []Flag {
	return slices.DeleteFunc(slices.Clone(q.found.Flags), func(flag Flag) bool { return !flag.is(place.SchoolID, place.ClassID) })
}
