package results

import (
	"cmp"
	"context"
	"slices"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
)

// These kinds take the place of a board in an organiser's certificate. Its Days field holds the number of participants, and its Score
// their check-ins.
const (
	schoolOrganiser rankings.Kind = "school-organiser"
	classOrganiser  rankings.Kind = "class-organiser"
)

var organised = map[rankings.Kind]rankings.Kind{schoolOrganiser: rankings.Schools, classOrganiser: rankings.Classes}

// ForOrganiser reports whether the certificate is for a school's coordinator or a class's teacher.
func (c CertificateText) ForOrganiser() bool {
	return c.Board == string(schoolOrganiser) || c.Board == string(classOrganiser)
}

// organiserCertificates lists a certificate for each school, or each class, in which anyone checked in.
func (s *Service) organiserCertificates(
	ctx context.Context, campaign *model.Campaign, of rankings.Kind,
) (certificates []CertificateText, err error) {
	view, err := s.Rankings.View(ctx, campaign)
	if err != nil {
		return nil, err
	}
	turnouts, err := view.Turnouts(ctx, organised[of])
	if err != nil {
		return nil, err
	}
	for _, t := range turnouts {
		placing := model.Placing{
			Board: string(of), MemberID: t.ID, SchoolID: t.SchoolID, Label: t.Class, Score: t.Checkins, Days: int(t.Participants),
		}
		named := model.NamedPlacing{Placing: placing, School: t.School, Class: t.Class}
		certificates = append(certificates, s.certificateFor(campaign.ID, named))
	}
	return certificates, nil
}

// OrganiserCertificates lists the organisers' certificates of a school and its classes, or only of one class if class isn't empty. It
// includes only those in the actor's scope.
func (s *Service) OrganiserCertificates(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, schoolID int64, class string,
) ([]CertificateText, error) {
	_, scope := actor.RoleIn(campaign.ID)
	school, err := actor.School(ctx, s.DB.Queries, access.Teacher, campaign.ID, cmp.Or(schoolID, scope.SchoolID))
	if err != nil {
		return nil, err
	}
	if !campaign.Final() {
		return nil, errNotFinal()
	}
	ofSchools, err := s.organiserCertificates(ctx, campaign, schoolOrganiser)
	if err != nil {
		return nil, err
	}
	ofClasses, err := s.organiserCertificates(ctx, campaign, classOrganiser)
	if err != nil {
		return nil, err
	}
	certificates := slices.DeleteFunc(append(ofSchools, ofClasses...), func(c CertificateText) bool {
		return c.SchoolID != school.ID || !scope.Holds(c.SchoolID, c.Class) ||
			class != "" && normalize.ParseClass(c.Class) != normalize.ParseClass(class)
	})
	return certificates, nil
}
