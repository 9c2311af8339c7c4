package results

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"daka/services/access"
	"daka/services/problem"
	"daka/services/rankings"
	"daka/services/sheet"
	"daka/services/spelling"
	"daka/services/store"
)

// maxCertificates keeps one page of certificates within what a browser prints.
const maxCertificates = 1000

// Honour is what one certificate says.
type Honour struct {
	store.Placed
	Token string // the last part of its verification page's address
}

// Unit returns what holds the certificate, or whose organiser does.
func (h Honour) Unit() rankings.Unit {
	kind := rankings.ArenaOf(h.Board).Kind
	return cmp.Or(organised[kind], kind).Unit()
}

// Holder returns the name that the certificate bears.
func (h Honour) Holder() string {
	if h.Unit() == rankings.District {
		return h.District
	}
	return cmp.Or(h.Name, h.Label, h.School)
}

// Within returns the district or the division in which the honour was won, or nothing for the city.
func (h Honour) Within(campaign *store.Campaign) string {
	switch arena := rankings.ArenaOf(h.Board); arena.By {
	case store.ByDistrict:
		return h.District
	case store.ByDivision:
		return campaign.Divisions.Name(int(arena.Group))
	default:
		return ""
	}
}

func honoured(p store.Placed) bool {
	deleted := rankings.ArenaOf(p.Board).Kind.Unit() == rankings.Student && p.Name == ""
	return (p.TierID != 0 || p.Finisher) && !deleted
}

// honours lists a member's certificates: their awards, the city's first, and else that of a finisher.
func (s *Service) honours(ctx context.Context, campaign *store.Campaign, kind rankings.Kind, id int64) (honours []Honour, err error) {
	if !campaign.Final() || campaign.Purged() && kind == rankings.Students {
		return nil, nil
	}
	city, cityErr := s.DB.PlacedByID(ctx, campaign.ResultsID, string(kind), id)
	placed, err := s.DB.WonBy(ctx, campaign.ResultsID, id)
	placed = slices.DeleteFunc(placed, func(p store.Placed) bool { return !strings.HasPrefix(p.Board, string(kind)+"/") })
	if city[id].TierID != 0 {
		placed = slices.Insert(placed, 0, city[id])
	} else {
		placed = append(placed, city[id])
	}
	for _, p := range placed {
		if honoured(p) {
			honours = append(honours, s.honourOf(campaign.ID, p))
		}
	}
	return honours, cmp.Or(cityErr, err)
}

// OwnCertificates returns a student's certificates, the highest first.
func (s *Service) OwnCertificates(ctx context.Context, campaign *store.Campaign, student store.Student) ([]Honour, error) {
	honours, err := s.honours(ctx, campaign, rankings.Students, student.ID)
	if err == nil && len(honours) == 0 {
		err = problem.New(problem.NotFound, "certificate_none")
	}
	return honours, err
}

// eachHonour visits the honours in the actor's scope, of one school or with 0 of all, and audits that.
func (s *Service) eachHonour(
	ctx context.Context, actor access.Actor, campaign *store.Campaign, schoolID int64, action string, visit func(Honour) error,
) error {
	scope, err := actor.Require(access.Teacher, campaign.ID)
	if err != nil {
		return err
	}
	var school store.School
	if schoolID = cmp.Or(schoolID, scope.SchoolID); schoolID != 0 {
		if school, err = actor.School(ctx, s.DB.Queries, access.Teacher, campaign.ID, schoolID); err != nil {
			return err
		}
	}
	if !campaign.Final() {
		return errNotFinal()
	}
	if err := s.DB.Audit(ctx, actor.Did(s.Now(), action, campaign.ID, school.Name)); err != nil {
		return err
	}
	return s.Imports.Snapshot(ctx, func(q store.Queries) error {
		return q.EachHonoured(ctx, campaign.ResultsID, schoolID, func(p store.Placed) error {
			// A district's placing carries the id of its first school, to which it doesn't belong.
			ofDistrict := rankings.ArenaOf(p.Board).Kind.Unit() == rankings.District
			if !honoured(p) || !scope.Holds(p.SchoolID, p.Class) || ofDistrict && schoolID != 0 {
				return nil
			}
			return visit(s.honourOf(campaign.ID, p))
		})
	})
}

// Certificates lists a school's certificates, or with a class that class's.
func (s *Service) Certificates(
	ctx context.Context, actor access.Actor, campaign *store.Campaign, schoolID int64, class string,
) (honours []Honour, err error) {
	_, scope := actor.In(campaign.ID)
	classes, err := s.DB.Classes(ctx, cmp.Or(schoolID, scope.SchoolID))
	if err != nil {
		return nil, err
	}
	if found, known := classes.Follow(class); known && class != "" {
		class = found.Label
	}
	err = s.eachHonour(ctx, actor, campaign, schoolID, "export_certificates", func(honour Honour) error {
		if class == "" || spelling.Same(honour.Class, class) {
			honours = append(honours, honour)
		}
		if len(honours) > maxCertificates {
			return problem.New(problem.Invalid, "certificates_too_many", "Max", maxCertificates)
		}
		return nil
	})
	spelling.SortClasses(honours, func(honour Honour) spelling.Class {
		if found, known := classes.Find(honour.Class); known {
			return found.Order()
		}
		return spelling.ParseClass(honour.Class)
	})
	slices.SortStableFunc(honours, func(a, b Honour) int { return cmp.Compare(a.SchoolID, b.SchoolID) })
	return honours, err
}

// DistrictCertificates lists those that districts won.
func (s *Service) DistrictCertificates(ctx context.Context, actor access.Actor, campaign *store.Campaign) (honours []Honour, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return nil, err
	}
	err = s.eachHonour(ctx, actor, campaign, 0, "export_certificates", func(honour Honour) error {
		if rankings.ArenaOf(honour.Board).Kind.Unit() == rankings.District {
			honours = append(honours, honour)
		}
		return nil
	})
	return honours, err
}

// Export writes the winners and finishers of one school, or with 0 of all in the actor's scope.
func (s *Service) Export(ctx context.Context, actor access.Actor, campaign *store.Campaign, schoolID int64, out sheet.Writer) error {
	out.Row("school", "class", "student_no", "name", "board", "award", "rank", "score", "days", "finisher")
	return s.eachHonour(ctx, actor, campaign, schoolID, "export_winners", func(h Honour) error {
		var rank, days, finisher any = "", "", ""
		if h.Rank > 0 {
			rank = h.Rank
		}
		kind := rankings.ArenaOf(h.Board).Kind
		switch kind.Unit() {
		case rankings.Student:
			days = h.Days
		case rankings.District:
			h.School = h.District
		}
		if within := h.Within(campaign); within != "" {
			h.Award = within + " · " + h.Award
		}
		if h.Finisher {
			finisher = "yes"
		}
		out.Row(h.School, h.Class, h.Number, h.Name, string(kind), h.Award, rank, kind.Credits(h.Score), days, finisher)
		return nil
	})
}
