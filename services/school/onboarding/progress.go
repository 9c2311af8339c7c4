package onboarding

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"daka/services/core/access"
	"daka/services/core/enrolment"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/input"
	"daka/services/platform/sheet"
)

// Stage is the furthest step that a school has taken.
type Stage string

// Stages lists the stages in order.
func Stages() []Stage {
	return []Stage{"listed", "invited", "accepted", "roster", "slips", "signed_in", "checked_in"}
}

// School is one school's progress with its setup.
type School struct {
	model.SchoolProgress
	Coordinators []Coordinator
	Contacts     []model.Contact // who can be rung, but has no role; only for an administrator
}

// Coordinator is one of a school's coordinators. An observer learns only whether they have accepted.
type Coordinator struct {
	Name, Login string
	Numbers     []string
	Accepted    bool
	Mail        model.Mail // the latest mail to them; zero if there is none
}

// NotToday stands in a filter's "stage" for the schools that have students, but no check-in today.
const NotToday Stage = "not_today"

func (s School) isAt(stage Stage) bool {
	if stage == NotToday {
		return s.Enrolled > 0 && s.CheckedIn == 0 && !s.Withheld
	}
	return stage == "" || stage == s.Stage()
}

// Stage returns the furthest step that the school has taken, even if it skipped earlier ones.
func (s School) Stage() Stage {
	taken := []bool{true, len(s.Coordinators) > 0, s.Accepted, s.Students > 0, s.Printed > 0, s.SignedIn > 0, s.CheckedIn > 0}
	furthest := len(taken) - 1
	for !taken[furthest] {
		furthest--
	}
	return Stages()[furthest]
}

// Progress is the setup progress of the schools that match a filter.
type Progress struct {
	Schools   []School
	AtStage   map[Stage]int // school counts, filtered by district but not by stage
	NotToday  int           // the count for that filter, likewise
	Districts []string      // the choices for the filter
	Waiting   int           // mails that have yet to go out
	Fault     string        // the mail server's latest error for a waiting mail
}

// Progress lists the schools, filtered by the form's optional "district", "stage" and "q".
func (s *Service) Progress(ctx context.Context, actor access.Actor, campaign *model.Campaign, form map[string]string) (Progress, error) {
	schools, err := enrolment.Progress(ctx, s.DB.Queries, actor, campaign, campaign.Today(s.Now()))
	if err != nil {
		return Progress{}, err
	}
	progress := Progress{AtStage: map[Stage]int{}}
	var book PhoneBook
	if actor.Administrator {
		if book, err = phoneBook(ctx, s.DB.Queries, model.Scope{CampaignID: campaign.ID}); err != nil {
			return progress, err
		}
	}
	coordinators, err := s.coordinators(ctx, actor, campaign.ID, book, &progress)
	if err != nil {
		return progress, err
	}
	matches := enrolment.SchoolMatcher(form["q"])
	for _, figures := range schools {
		if figures.District != "" && !slices.Contains(progress.Districts, figures.District) {
			progress.Districts = append(progress.Districts, figures.District)
		}
		school := School{SchoolProgress: figures, Coordinators: coordinators[figures.ID], Contacts: book.WithoutRole(figures.ID)}
		if form["district"] != "" && form["district"] != school.District {
			continue
		}
		progress.AtStage[school.Stage()]++
		if school.isAt(NotToday) {
			progress.NotToday++
		}
		if school.isAt(Stage(form["stage"])) && matches(school.District, school.Name) {
			progress.Schools = append(progress.Schools, school)
		}
	}
	normalize.Sort(progress.Districts, func(name string) string { return name })
	var check input.Checker
	if form["stage"] != "" {
		input.OneOf(&check, "stage", form["stage"], append(Stages(), NotToday)...)
	}
	if form["district"] != "" && !slices.Contains(progress.Districts, form["district"]) {
		check.Fail("district", "no_district")
	}
	return progress, check.Problems.Err()
}

// coordinators returns the campaign's coordinators by school ID, and sets progress.Waiting and progress.Fault.
func (s *Service) coordinators(
	ctx context.Context, actor access.Actor, campaignID int64, book PhoneBook, progress *Progress,
) (map[int64][]Coordinator, error) {
	mails, err := s.DB.Mails(ctx, campaignID)
	if err != nil {
		return nil, fmt.Errorf("listing the mails: %w", err)
	}
	latest := map[string]model.Mail{}
	for _, mail := range mails {
		expired := mail.Seed != "" && mail.ExpiresAt <= s.Now().UnixMilli()
		if expired || !actor.Administrator {
			continue
		}
		latest[mail.Email] = mail
		if mail.State == model.DeliveryPending {
			progress.Waiting++
			progress.Fault = cmp.Or(mail.Fault, progress.Fault)
		}
	}
	bySchool := map[int64][]Coordinator{}
	err = s.DB.EachCoordinator(ctx, campaignID, func(schoolID int64, staff model.Staff) {
		coordinator := Coordinator{Accepted: staff.PasswordHash != ""}
		if actor.Administrator {
			coordinator.Name, coordinator.Login, coordinator.Mail = staff.Name, staff.Login, latest[staff.Login]
			coordinator.Numbers = book.Numbers(schoolID, staff.ID, staff.Login)
		}
		bySchool[schoolID] = append(bySchool[schoolID], coordinator)
	})
	if err != nil {
		return nil, fmt.Errorf("listing the coordinators: %w", err)
	}
	return bySchool, nil
}

// ExportProgress writes what Progress lists. The form's "all_columns" adds the numbers to ring.
func (s *Service) ExportProgress(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, form map[string]string, out sheet.Writer,
) error {
	progress, err := s.Progress(ctx, actor, campaign, form)
	if err != nil {
		return err
	}
	write := rowWriter(out, form["all_columns"] != "")
	write(schoolKey, districtKey, "stage", coordinatorKey, emailKey, "invited", "accepted",
		"students", "classes", "classes_with_slips", "signed_in", "checked_in_today", phoneKey)
	yes := map[bool]string{true: "yes", false: "no"}
	for _, school := range progress.Schools {
		var names, emails, numbers []string
		for _, coordinator := range school.Coordinators {
			names, emails = append(names, coordinator.Name), append(emails, emailOf(coordinator.Login))
			numbers = append(numbers, coordinator.Numbers...)
		}
		for _, contact := range school.Contacts {
			names, numbers = append(names, contact.Name), append(numbers, contact.Numbers...)
		}
		var signedIn, checkedIn any = school.SignedIn, school.CheckedIn
		if school.Withheld {
			signedIn, checkedIn = "", ""
		}
		write(school.Name, school.District, string(school.Stage()), joinNonEmpty(names), joinNonEmpty(emails),
			yes[len(school.Coordinators) > 0], yes[school.Accepted],
			school.Students, school.Classes, school.Printed, signedIn, checkedIn, joinNonEmpty(numbers))
	}
	return s.DB.Audit(ctx, actor.AuditEntry(s.Now(), "export_launch", campaign.ID, strings.TrimSpace(form["district"])))
}

func joinNonEmpty(texts []string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "; ")
}
