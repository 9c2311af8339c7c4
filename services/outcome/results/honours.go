package results

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
	"daka/services/storage/store"
)

// maxCertificates keeps one page of certificates within what a browser prints.
const maxCertificates = 1000

// CertificateText is what one certificate says.
type CertificateText struct {
	model.NamedPlacing
	Token string // the last part of its verification page's address
}

// Unit returns what holds the certificate, or whose organiser does.
func (h CertificateText) Unit() rankings.Unit {
	kind := rankings.ParseAwardBoard(h.Board).Kind
	return cmp.Or(organised[kind], kind).Unit()
}

// Holder returns the name that the certificate bears.
func (h CertificateText) Holder() string {
	if h.Unit() == rankings.District {
		return h.District
	}
	return cmp.Or(h.Name, h.Label, h.School)
}

// Within returns the district or the division in which the honour was won, or nothing for the city.
func (h CertificateText) Within(campaign *model.Campaign) string {
	switch awardBoard := rankings.ParseAwardBoard(h.Board); awardBoard.By {
	case model.ByDistrict:
		return h.District
	case model.ByDivision:
		return campaign.Divisions.Name(int(awardBoard.Group))
	default:
		return ""
	}
}

func honoured(p model.NamedPlacing) bool {
	deleted := rankings.ParseAwardBoard(p.Board).Kind.Unit() == rankings.Student && p.Name == ""
	return (p.TierID != 0 || p.Finisher) && !deleted
}

// honours lists a member's certificates: their awards, the city's first, and else that of a finisher.
func (s *Service) honours(ctx context.Context, campaign *model.Campaign, kind rankings.Kind, id int64) (honours []CertificateText, err error) {
	if !campaign.Final() || campaign.Purged() && kind == rankings.Students {
		return nil, nil
	}
	city, cityErr := s.DB.PlacedByID(ctx, campaign.ResultsID, string(kind), id)
	placed, err := s.DB.WonBy(ctx, campaign.ResultsID, id)
	placed = slices.DeleteFunc(placed, func(p model.NamedPlacing) bool { return !strings.HasPrefix(p.Board, string(kind)+"/") })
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
func (s *Service) OwnCertificates(ctx context.Context, campaign *model.Campaign, student model.Student) ([]CertificateText, error) {
	honours, err := s.honours(ctx, campaign, rankings.Students, student.ID)
	if err == nil && len(honours) == 0 {
		err = problem.New(problem.NotFound, "certificate_none")
	}
	return honours, err
}

// eachHonour visits the honours in the actor's scope, of one school or with 0 of all, and audits that.
func (s *Service) eachHonour(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, schoolID int64, action string, visit func(CertificateText) error,
) error {
	scope, err := actor.Require(access.Teacher, campaign.ID)
	if err != nil {
		return err
	}
	var school model.School
	if schoolID = cmp.Or(schoolID, scope.SchoolID); schoolID != 0 {
		if school, err = actor.School(ctx, s.DB.Queries, access.Teacher, campaign.ID, schoolID); err != nil {
			return err
		}
	}
	if !campaign.Final() {
		return errNotFinal()
	}
	if err := s.DB.Audit(ctx, actor.AuditEntry(s.Now(), action, campaign.ID, school.Name)); err != nil {
		return err
	}
	return s.Imports.Read(ctx, func(q store.Queries) error {
		return q.EachHonoured(ctx, campaign.ResultsID, schoolID, func(p model.NamedPlacing) error {
			// A district's placing carries the id of its first school, to which it doesn't belong.
			ofDistrict := rankings.ParseAwardBoard(p.Board).Kind.Unit() == rankings.District
			if !honoured(p) || !scope.Holds(p.SchoolID, p.Class) || ofDistrict && schoolID != 0 {
				return nil
			}
			return visit(s.honourOf(campaign.ID, p))
		})
	})
}

// Certificates lists a school's certificates, or with a class that class's.
func (s *Service) Certificates(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, schoolID int64, class string,
) (honours []CertificateText, err error) {
	_, scope := actor.RoleIn(campaign.ID)
	classes, err := s.DB.Classes(ctx, cmp.Or(schoolID, scope.SchoolID))
	if err != nil {
		return nil, err
	}
	if found, known := classes.Follow(class); known && class != "" {
		class = found.Label
	}
	err = s.eachHonour(ctx, actor, campaign, schoolID, "export_certificates", func(honour CertificateText) error {
		if class == "" || normalize.Same(honour.Class, class) {
			honours = append(honours, honour)
		}
		if len(honours) > maxCertificates {
			return problem.New(problem.Invalid, "certificates_too_many", "Max", maxCertificates)
		}
		return nil
	})
	normalize.SortClasses(honours, func(honour CertificateText) normalize.Class {
		if found, known := classes.Find(honour.Class); known {
			return found.Order()
		}
		return normalize.ParseClass(honour.Class)
	})
	slices.SortStableFunc(honours, func(a, b CertificateText) int { return cmp.Compare(a.SchoolID, b.SchoolID) })
	return honours, err
}

// DistrictCertificates lists those that districts won.
func (s *Service) DistrictCertificates(ctx context.Context, actor access.Actor, campaign *model.Campaign) (honours []CertificateText, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return nil, err
	}
	err = s.eachHonour(ctx, actor, campaign, 0, "export_certificates", func(honour CertificateText) error {
		if rankings.ParseAwardBoard(honour.Board).Kind.Unit() == rankings.District {
			honours = append(honours, honour)
		}
		return nil
	})
	return honours, err
}

// Export writes the winners and finishers of one school, or with 0 of all in the actor's scope.
func (s *Service) Export(ctx context.Context, actor access.Actor, campaign *model.Campaign, schoolID int64, out sheet.Writer) error {
	out.Row("school", "class", "student_no", "name", "board", "award", "rank", "score", "days", "finisher")
	return s.eachHonour(ctx, actor, campaign, schoolID, "export_winners", func(h CertificateText) error {
		var rank, days, finisher any = "", "", ""
		if h.Rank > 0 {
			rank = h.Rank
		}
		kind := rankings.ParseAwardBoard(h.Board).Kind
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
