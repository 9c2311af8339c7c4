package results

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/storage/store"
)

// These kinds take the place of a board in an organiser's certificate. Its Days field holds the number of participants, and its Score
// their check-ins. The member of the first two is an account. The others are for a school or a class that has no account of its own.
const (
	coordinator     rankings.Kind = "coordinator"
	teacher         rankings.Kind = "teacher"
	schoolOrganiser rankings.Kind = "school-organiser"
	classOrganiser  rankings.Kind = "class-organiser"
)

// organised gives the board whose public row says where an organiser worked. A teacher may have several classes, so it is the school's.
var organised = map[rankings.Kind]rankings.Kind{
	coordinator: rankings.Schools, teacher: rankings.Schools, schoolOrganiser: rankings.Schools, classOrganiser: rankings.Classes,
}

// ForOrganiser reports whether the certificate is for a school's coordinator or a class's teacher.
func (c CertificateText) ForOrganiser() bool { return organised[rankings.Kind(c.Board)] != "" }

// turnouts holds the schools and the classes in which anyone checked in.
type turnouts struct{ schools, classes []rankings.Turnout }

func (s *Service) turnouts(ctx context.Context, campaign *model.Campaign) (t turnouts, err error) {
	view, err := s.Rankings.View(ctx, campaign)
	if err != nil {
		return t, err
	}
	if t.schools, err = view.Turnouts(ctx, rankings.Schools); err != nil {
		return t, err
	}
	t.classes, err = view.Turnouts(ctx, rankings.Classes)
	return t, err
}

func only(all []rankings.Turnout, wanted func(rankings.Turnout) bool) []rankings.Turnout {
	return slices.DeleteFunc(slices.Clone(all), func(t rankings.Turnout) bool { return !wanted(t) })
}

// of returns the school or the classes that a recipient organised.
func (t turnouts) of(r model.Recipient) []rankings.Turnout {
	if r.Coordinator {
		return only(t.schools, func(school rankings.Turnout) bool { return school.ID == r.SchoolID })
	}
	return only(t.classes, func(class rankings.Turnout) bool { return slices.Contains(r.ClassIDs, class.ID) })
}

// organiserCertificate returns the certificate for organising one school, or at least one class.
func (s *Service) organiserCertificate(
	campaign *model.Campaign, kind rankings.Kind, memberID int64, groups ...rankings.Turnout,
) CertificateText {
	placing := model.Placing{Board: string(kind), MemberID: memberID, SchoolID: groups[0].SchoolID}
	if kind == classOrganiser {
		placing.Label = groups[0].Class
	}
	var classes []string
	for _, group := range groups {
		placing.Score += group.Checkins
		placing.Days += int(group.Participants)
		if group.Class != "" {
			classes = append(classes, group.Class)
		}
	}
	normalize.SortClasses(classes, normalize.ParseClass)
	certificate := s.certificateFor(campaign, model.NamedPlacing{Placing: placing, School: groups[0].School})
	certificate.Classes = classes
	return certificate
}

// personalCertificate returns a recipient's certificate, which they have only if one of their students took part.
func (s *Service) personalCertificate(campaign *model.Campaign, r model.Recipient, t turnouts) (CertificateText, bool) {
	groups, kind := t.of(r), teacher
	if len(groups) == 0 {
		return CertificateText{}, false
	}
	if r.Coordinator {
		kind = coordinator
	}
	certificate := s.organiserCertificate(campaign, kind, r.StaffID, groups...)
	certificate.Recipient = r.Name
	return certificate, true
}

// printedForOrganiser returns the certificate that a token's kind and member refer to, if there still is one.
func (s *Service) printedForOrganiser(
	ctx context.Context, campaign *model.Campaign, kind rankings.Kind, memberID int64,
) (certificates []CertificateText, err error) {
	t, err := s.turnouts(ctx, campaign)
	if err != nil {
		return nil, err
	}
	if groups, ofGroup := map[rankings.Kind][]rankings.Turnout{schoolOrganiser: t.schools, classOrganiser: t.classes}[kind]; ofGroup {
		for _, group := range only(groups, func(group rankings.Turnout) bool { return group.ID == memberID }) {
			certificates = append(certificates, s.organiserCertificate(campaign, kind, group.ID, group))
		}
		return certificates, nil
	}
	recipient, err := s.DB.PrintedRecipient(ctx, campaign.ID, memberID, kind == coordinator)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("loading the printed certificate: %w", err)
	}
	if certificate, earned := s.personalCertificate(campaign, recipient, t); earned {
		certificates = append(certificates, certificate)
	}
	return certificates, nil
}

// OrganiserCertificates lists a certificate for each coordinator and teacher of a school, or only for one class's teachers if class
// isn't empty. A teacher gets only their own. It stores the names as printed, for the pages that the QR codes lead to.
func (s *Service) OrganiserCertificates(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, schoolID int64, class string,
) (certificates []CertificateText, err error) {
	role, scope := actor.RoleIn(campaign.ID)
	school, err := actor.School(ctx, s.DB.Queries, access.Teacher, campaign.ID, cmp.Or(schoolID, scope.SchoolID))
	if err != nil {
		return nil, err
	}
	if !campaign.Final() {
		return nil, errNotFinal()
	}
	t, err := s.turnouts(ctx, campaign)
	if err != nil {
		return nil, err
	}
	inSchool := func(group rankings.Turnout) bool { return group.SchoolID == school.ID }
	t = turnouts{schools: only(t.schools, inSchool), classes: only(t.classes, inSchool)}
	asked := func(c CertificateText) bool {
		return class == "" || slices.ContainsFunc(c.Classes, func(label string) bool {
			return normalize.ParseClass(label) == normalize.ParseClass(class)
		})
	}
	err = s.DB.Write(ctx, func(tx *store.Tx) error {
		recipients, err := tx.Recipients(ctx, school.ID)
		if err != nil {
			return fmt.Errorf("listing the school's staff: %w", err)
		}
		certificates = nil
		if role > access.Teacher {
			certificates = slices.DeleteFunc(s.unassigned(campaign, t, recipients), func(c CertificateText) bool { return !asked(c) })
		}
		for _, recipient := range recipients {
			certificate, earned := s.personalCertificate(campaign, recipient, t)
			if !earned || !asked(certificate) || role == access.Teacher && recipient.StaffID != actor.ID {
				continue
			}
			if err := tx.SavePrintedRecipient(ctx, campaign.ID, recipient); err != nil {
				return fmt.Errorf("storing the printed certificate: %w", err)
			}
			certificates = append(certificates, certificate)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	sortOrganisers(certificates)
	return certificates, nil
}

// unassigned lists the certificates of a school that has no coordinator, and of its classes that have no teacher.
func (s *Service) unassigned(campaign *model.Campaign, t turnouts, recipients []model.Recipient) (certificates []CertificateText) {
	for _, school := range t.schools {
		if !slices.ContainsFunc(recipients, func(r model.Recipient) bool { return r.Coordinator }) {
			certificates = append(certificates, s.organiserCertificate(campaign, schoolOrganiser, school.ID, school))
		}
	}
	for _, class := range t.classes {
		if !slices.ContainsFunc(recipients, func(r model.Recipient) bool { return slices.Contains(r.ClassIDs, class.ID) }) {
			certificates = append(certificates, s.organiserCertificate(campaign, classOrganiser, class.ID, class))
		}
	}
	return certificates
}

// sortOrganisers puts coordinators first, and then teachers by their first class.
func sortOrganisers(certificates []CertificateText) {
	normalize.SortClasses(certificates, func(c CertificateText) normalize.Class {
		if len(c.Classes) == 0 {
			return normalize.Class{}
		}
		return normalize.ParseClass(c.Classes[0])
	})
	slices.SortStableFunc(certificates, func(a, b CertificateText) int { return min(len(a.Classes), 1) - min(len(b.Classes), 1) })
}
