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

// These stand for a board in an organiser's certificate, whose Days are those who took part, and whose Score is their check-ins.
const (
	schoolOrganiser rankings.Kind = "school-organiser"
	classOrganiser  rankings.Kind = "class-organiser"
)

var organised = map[rankings.Kind]rankings.Kind{schoolOrganiser: rankings.Schools, classOrganiser: rankings.Classes}

// ForOrganiser reports whether the certificate is that of a school's coordinator or a class's teacher.
func (h CertificateText) ForOrganiser() bool {
	return h.Board == string(schoolOrganiser) || h.Board == string(classOrganiser)
}

// organisers lists a certificate for each school, or each class, of which anyone checked in.
func (s *Service) organisers(ctx context.Context, campaign *model.Campaign, of rankings.Kind) (honours []CertificateText, err error) {
	view, err := s.Rankings.View(ctx, campaign)
	if err != nil {
		return nil, err
	}
	turnouts, err := view.Turnouts(ctx, organised[of])
	for _, t := range turnouts {
		placing := model.Placing{
			Board: string(of), MemberID: t.ID, SchoolID: t.SchoolID, Label: t.Class, Score: t.Checkins, Days: int(t.Participants),
		}
		honours = append(honours, s.honourOf(campaign.ID, model.NamedPlacing{Placing: placing, School: t.School, Class: t.Class}))
	}
	return honours, err
}

// OrganiserCertificates lists those of a school and its classes, or with a class that one's, as far as the actor has them in scope.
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
	ofSchools, schoolsErr := s.organisers(ctx, campaign, schoolOrganiser)
	ofClasses, err := s.organisers(ctx, campaign, classOrganiser)
	honours := slices.DeleteFunc(append(ofSchools, ofClasses...), func(h CertificateText) bool {
		return h.SchoolID != school.ID || !scope.Holds(h.SchoolID, h.Class) ||
			class != "" && normalize.ParseClass(h.Class) != normalize.ParseClass(class)
	})
	return honours, cmp.Or(schoolsErr, err)
}
