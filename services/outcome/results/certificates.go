package results

import (
	"cmp"
	"context"
	"fmt"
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
	Token     string   // the last part of its verification page's address; empty for a specimen
	Serial    string   // the number that is printed on it
	Recipient string   // a coordinator's or a teacher's name, if it is known
	Classes   []string // a teacher's classes that took part
}

// Unit returns the kind of holder. For an organiser's certificate, it is the unit that they organised.
func (c CertificateText) Unit() rankings.Unit {
	kind := rankings.ParseAwardBoard(c.Board).Kind
	return cmp.Or(organised[kind], kind).Unit()
}

// StatesRank reports whether the certificate says which rank won it.
func (c CertificateText) StatesRank(campaign *model.Campaign) bool {
	return c.Rank > 0 && !rankings.ParseAwardBoard(c.Board).Kind.Off(campaign)
}

// Holder returns the name that the certificate bears.
func (c CertificateText) Holder() string {
	if c.Unit() == rankings.District {
		return c.District
	}
	return cmp.Or(c.Name, c.Label, c.School)
}

// Within returns the district or division in which the award was won, or "" for the whole city.
func (c CertificateText) Within(campaign *model.Campaign) string {
	switch awardBoard := rankings.ParseAwardBoard(c.Board); awardBoard.By {
	case model.ByDistrict:
		return c.District
	case model.ByDivision:
		return campaign.Divisions.Name(int(awardBoard.Group))
	default:
		return ""
	}
}

func hasCertificate(p model.NamedPlacing) bool {
	deleted := rankings.ParseAwardBoard(p.Board).Kind.Unit() == rankings.Student && p.Name == ""
	return (p.TierID != 0 || p.Finisher) && !deleted
}

// certificatesOf lists a board member's certificates: the city's award first, then district and division awards, and last a finisher's
// certificate if they won no city award.
func (s *Service) certificatesOf(
	ctx context.Context, campaign *model.Campaign, kind rankings.Kind, id int64,
) (certificates []CertificateText, err error) {
	if !campaign.Final() || campaign.Purged() && kind == rankings.Students {
		return nil, nil
	}
	city, err := s.DB.PlacingsByID(ctx, campaign.ResultsID, string(kind), id)
	if err != nil {
		return nil, fmt.Errorf("loading the city placing: %w", err)
	}
	placed, err := s.DB.WonBy(ctx, campaign.ResultsID, id)
	if err != nil {
		return nil, fmt.Errorf("loading the awards: %w", err)
	}
	placed = slices.DeleteFunc(placed, func(p model.NamedPlacing) bool { return !strings.HasPrefix(p.Board, string(kind)+"/") })
	if city[id].TierID != 0 {
		placed = slices.Insert(placed, 0, city[id])
	} else {
		placed = append(placed, city[id])
	}
	for _, p := range placed {
		if hasCertificate(p) {
			certificates = append(certificates, s.certificateFor(campaign, p))
		}
	}
	return certificates, nil
}

// OwnCertificates returns a student's certificates, the highest first.
func (s *Service) OwnCertificates(ctx context.Context, campaign *model.Campaign, student model.Student) ([]CertificateText, error) {
	certificates, err := s.certificatesOf(ctx, campaign, rankings.Students, student.ID)
	if err != nil {
		return nil, err
	}
	if len(certificates) == 0 {
		return nil, problem.New(problem.NotFound, "certificate_none")
	}
	return certificates, nil
}

// eachCertificate audits an export, and visits the certificates in the actor's scope. A schoolID of 0 means all schools.
func (s *Service) eachCertificate(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, schoolID int64, action string, visit func(CertificateText) error,
) error {
	scope, err := actor.Require(access.Teacher, campaign.ID)
	if err != nil {
		return err
	}
	var school model.School
	schoolID = cmp.Or(schoolID, scope.SchoolID)
	if schoolID != 0 {
		if school, err = actor.School(ctx, s.DB.Queries, access.Teacher, campaign.ID, schoolID); err != nil {
			return err
		}
	}
	if !campaign.Final() {
		return errNotFinal()
	}
	if err := s.DB.Audit(ctx, actor.AuditEntry(s.Now(), action, campaign.ID, school.Name)); err != nil {
		return fmt.Errorf("auditing the export: %w", err)
	}
	return s.Bulk.Read(ctx, func(q store.Queries) error {
		return q.EachHonoured(ctx, campaign.ResultsID, schoolID, func(p model.NamedPlacing) error {
			// A district's placing carries the ID of its first school, but isn't that school's award.
			ofDistrict := rankings.ParseAwardBoard(p.Board).Kind.Unit() == rankings.District
			if !hasCertificate(p) || !scope.Holds(p.SchoolID, p.Class) || ofDistrict && schoolID != 0 {
				return nil
			}
			return visit(s.certificateFor(campaign, p))
		})
	})
}

// Certificates lists a school's certificates, or only one class's if class isn't empty.
func (s *Service) Certificates(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, schoolID int64, class string,
) (certificates []CertificateText, err error) {
	_, scope := actor.RoleIn(campaign.ID)
	classes, err := s.DB.Classes(ctx, cmp.Or(schoolID, scope.SchoolID))
	if err != nil {
		return nil, fmt.Errorf("loading the classes: %w", err)
	}
	if found, known := classes.Follow(class); known && class != "" {
		class = found.Label
	}
	err = s.eachCertificate(ctx, actor, campaign, schoolID, "export_certificates", func(certificate CertificateText) error {
		if class == "" || normalize.Same(certificate.Class, class) {
			certificates = append(certificates, certificate)
		}
		if len(certificates) > maxCertificates {
			return problem.New(problem.Invalid, "certificates_too_many", "Max", maxCertificates)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	normalize.SortClasses(certificates, func(certificate CertificateText) normalize.Class {
		if found, known := classes.Find(certificate.Class); known {
			return found.Order()
		}
		return normalize.ParseClass(certificate.Class)
	})
	slices.SortStableFunc(certificates, func(a, b CertificateText) int { return cmp.Compare(a.SchoolID, b.SchoolID) })
	return certificates, nil
}

// DistrictCertificates lists the certificates that districts won.
func (s *Service) DistrictCertificates(
	ctx context.Context, actor access.Actor, campaign *model.Campaign,
) (certificates []CertificateText, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return nil, err
	}
	err = s.eachCertificate(ctx, actor, campaign, 0, "export_certificates", func(certificate CertificateText) error {
		if rankings.ParseAwardBoard(certificate.Board).Kind.Unit() == rankings.District {
			certificates = append(certificates, certificate)
		}
		return nil
	})
	return certificates, err
}

// Export writes the winners and finishers of one school, or of all schools in the actor's scope if schoolID is 0.
// allColumns adds the certificates' serial numbers.
func (s *Service) Export(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, schoolID int64, allColumns bool, out sheet.Writer,
) error {
	row := func(cells ...any) {
		if !allColumns {
			cells = cells[:len(cells)-1]
		}
		out.Row(cells...)
	}
	row("school", "class", "student_no", "name", "board", "award", "rank", "score", "days", "finisher", "serial")
	return s.eachCertificate(ctx, actor, campaign, schoolID, "export_winners", func(c CertificateText) error {
		var finisher string
		rank, score, days := figureCells(c.Placing)
		kind := rankings.ParseAwardBoard(c.Board).Kind
		if kind.Unit() == rankings.District {
			c.School = c.District
		}
		if within := c.Within(campaign); within != "" {
			c.Award = within + " · " + c.Award
		}
		if c.Finisher {
			finisher = "yes"
		}
		row(c.School, c.Class, c.Number, c.Name, string(kind), c.Award, rank, score, days, finisher, c.Serial)
		return nil
	})
}
