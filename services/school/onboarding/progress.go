package onboarding

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/domain/privacy"
	"daka/services/platform/input"
	"daka/services/platform/sheet"
)

// Stage is the furthest step that a school has taken.
type Stage string

// Stages lists the stages in order.
func Stages() []Stage {
	return []Stage{"listed", "invited", "accepted", "roster", "slips", "signed_in", "checked_in"}
}

// School is how far one school has come.
type School struct {
	model.SchoolProgress
	Coordinators []Coordinator
	Withheld     bool // it is too small for an observer to learn who signed in or checked in
}

// Coordinator is one of a school's coordinators. An observer learns only whether they have accepted.
type Coordinator struct {
	Name, Email string
	Accepted    bool
	Mail        model.Mail // the latest; zero if there is none
}

// Accepted reports whether any of the school's coordinators can sign in.
func (s School) Accepted() bool {
	return slices.ContainsFunc(s.Coordinators, func(c Coordinator) bool { return c.Accepted })
}

// Stage returns the furthest step, whichever were skipped on the way.
func (s School) Stage() Stage {
	taken := []bool{true, len(s.Coordinators) > 0, s.Accepted(), s.Students > 0, s.Printed > 0, s.SignedIn > 0, s.CheckedIn > 0}
	furthest := len(taken) - 1
	for !taken[furthest] {
		furthest--
	}
	return Stages()[furthest]
}

// Progress is the launch of the schools that a filter lets through.
type Progress struct {
	Schools   []School
	AtStage   map[Stage]int // of the district, whichever stage was asked for
	Districts []string      // to choose from
	Waiting   int           // mails that have yet to go out
	Fault     string        // why, if the mail server has failed
}

// Progress lists the schools of the "district" and at the "stage" that a form names, if it does.
func (s *Service) Progress(ctx context.Context, actor access.Actor, campaign *model.Campaign, form map[string]string) (Progress, error) {
	if err := actor.RequireCampaignRole(model.Observer, campaign.ID); err != nil {
		return Progress{}, err
	}
	progress := Progress{AtStage: map[Stage]int{}}
	schools, schoolsErr := s.DB.Progress(ctx, campaign.ID, campaign.Today(s.Now()))
	coordinators, err := s.coordinators(ctx, actor, campaign.ID, &progress)
	if err := errors.Join(schoolsErr, err); err != nil {
		return progress, err
	}
	observed := actor.ObservedDistrict(campaign.ID)
	for _, figures := range schools {
		if observed != "" && figures.District != observed {
			continue
		}
		if figures.District != "" && !slices.Contains(progress.Districts, figures.District) {
			progress.Districts = append(progress.Districts, figures.District)
		}
		school := School{SchoolProgress: figures, Coordinators: coordinators[figures.ID]}
		if observed != "" && privacy.TooSmall(campaign, figures.Students) {
			school.SignedIn, school.CheckedIn, school.Withheld = 0, 0, true
		}
		if form["district"] == "" || form["district"] == school.District {
			if progress.AtStage[school.Stage()]++; form["stage"] == "" || Stage(form["stage"]) == school.Stage() {
				progress.Schools = append(progress.Schools, school)
			}
		}
	}
	normalize.Sort(progress.Districts, func(name string) string { return name })
	var check input.Checker
	if form["stage"] != "" {
		input.OneOf(&check, "stage", form["stage"], Stages()...)
	}
	if form["district"] != "" && !slices.Contains(progress.Districts, form["district"]) {
		check.Fail("district", "no_district")
	}
	return progress, check.Problems.Err()
}

// coordinators returns them by school, and notes the state of the mail in progress.
func (s *Service) coordinators(
	ctx context.Context, actor access.Actor, campaignID int64, progress *Progress,
) (map[int64][]Coordinator, error) {
	mails, mailsErr := s.DB.Mails(ctx, campaignID)
	latest := map[string]model.Mail{}
	for _, mail := range mails {
		expired := mail.Seed != "" && mail.ExpiresAt <= s.Now().UnixMilli()
		if expired || !actor.Administrator {
			continue
		}
		if latest[mail.Email] = mail; mail.State == model.DeliveryPending {
			progress.Waiting, progress.Fault = progress.Waiting+1, cmp.Or(mail.Fault, progress.Fault)
		}
	}
	bySchool := map[int64][]Coordinator{}
	err := s.DB.EachCoordinator(ctx, campaignID, func(schoolID int64, staff model.Staff) {
		coordinator := Coordinator{Accepted: staff.PasswordHash != ""}
		if actor.Administrator {
			coordinator.Name, coordinator.Email, coordinator.Mail = staff.Name, staff.Email, latest[staff.Email]
		}
		bySchool[schoolID] = append(bySchool[schoolID], coordinator)
	})
	return bySchool, errors.Join(mailsErr, err)
}

// ExportProgress writes what Progress lists.
func (s *Service) ExportProgress(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, form map[string]string, out sheet.Writer,
) error {
	progress, err := s.Progress(ctx, actor, campaign, form)
	if err != nil {
		return err
	}
	out.Row(schoolKey, districtKey, "stage", coordinatorKey, emailKey, "invited", "accepted",
		"students", "classes", "classes_with_slips", "signed_in", "checked_in_today")
	yes := map[bool]string{true: "yes", false: "no"}
	for _, school := range progress.Schools {
		var names, emails []string
		for _, coordinator := range school.Coordinators {
			names, emails = append(names, coordinator.Name), append(emails, coordinator.Email)
		}
		var signedIn, checkedIn any = school.SignedIn, school.CheckedIn
		if school.Withheld {
			signedIn, checkedIn = "", ""
		}
		out.Row(school.Name, school.District, string(school.Stage()), listed(names), listed(emails),
			yes[len(school.Coordinators) > 0], yes[school.Accepted()],
			school.Students, school.Classes, school.Printed, signedIn, checkedIn)
	}
	return s.DB.Audit(ctx, actor.AuditEntry(s.Now(), "export_launch", campaign.ID, strings.TrimSpace(form["district"])))
}

func listed(texts []string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "; ")
}
