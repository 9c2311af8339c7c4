package accounts

import (
	"context"
	"errors"
	"slices"
	"strings"

	"daka/services/access"
	"daka/services/input"
	"daka/services/problem"
	"daka/services/spelling"
	"daka/services/store"
)

const maxClassesAtOnce = 100

// Handover is the result of an invitation or a reset.
type Handover struct {
	Email   string
	Token   string // of a one-time link; empty if an existing account only gained a role
	Invited bool   // the account has no password yet
}

// invite gives an address a role. Only a new account gets a link, and a new role voids earlier links:
// whoever holds a link can therefore never gain more than its maker gave.
func (s *Service) invite(
	ctx context.Context, tx *store.Tx, actor access.Actor, email string, give func(Person) error,
) (Handover, error) {
	staff, err := tx.EnsureStaff(ctx, email)
	if err != nil {
		return Handover{}, err
	}
	posts, err := tx.Posts(ctx, staff)
	if err != nil {
		return Handover{}, err
	}
	person := personOf(staff, posts)
	if person.Administrator {
		return Handover{}, problem.InField("email", "already_administrator")
	}
	if err := give(person); err != nil {
		return Handover{}, err
	}
	handover := Handover{Email: email, Invited: person.Invited}
	if err = tx.DropLinks(ctx, email); err == nil && !person.exists() {
		handover.Token, err = s.addLink(ctx, tx, store.Link{Email: email, MadeBy: actor.ID})
	}
	return handover, err
}

// InviteAdministrator makes an address an administrator.
func (s *Service) InviteAdministrator(ctx context.Context, actor access.Actor, typedEmail string) (handover Handover, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return handover, err
	}
	var check input.Checker
	email := readEmail(&check, typedEmail)
	if err := check.Problems.Err(); err != nil {
		return handover, err
	}
	err = s.write(ctx, func(tx *store.Tx) error {
		handover, err = s.invite(ctx, tx, actor, email, func(person Person) error {
			return tx.SetAdministrator(ctx, person.ID, true)
		})
		if err != nil {
			return err
		}
		return tx.Audit(ctx, actor.Did(s.Now(), "invite_administrator", 0, email))
	})
	return handover, err
}

// Invitation asks someone to be a school's coordinator, or the teacher of some of its classes.
type Invitation struct {
	CampaignID, SchoolID int64
	Email                string
	Coordinator          bool
	Classes              []string // as typed; they need no students yet
}

// InviteToSchool gives an address a role in a school.
func (s *Service) InviteToSchool(ctx context.Context, actor access.Actor, asked Invitation) (handover Handover, err error) {
	least, action := access.Coordinator, "invite_teacher"
	if asked.Coordinator {
		least, action = access.Administrator, "invite_coordinator"
	}
	err = s.write(ctx, func(tx *store.Tx) error {
		school, err := actor.School(ctx, tx.Queries, least, asked.CampaignID, asked.SchoolID)
		if err != nil {
			return err
		}
		known, err := tx.Classes(ctx, school.ID)
		if err != nil {
			return err
		}
		var check input.Checker
		email, classes := readEmail(&check, asked.Email), []string{""}
		if !asked.Coordinator {
			classes = readClasses(&check, asked.Classes, known)
		}
		if err := check.Problems.Err(); err != nil {
			return err
		}
		handover, err = s.invite(ctx, tx, actor, email, func(person Person) error {
			return appoint(ctx, tx, person, school, classes)
		})
		if err != nil {
			return err
		}
		return tx.Audit(ctx, actor.Did(s.Now(), action, school.CampaignID, roleDetail(email, school.Name, classes...)))
	})
	return handover, err
}

func roleDetail(email, school string, classes ...string) string {
	return strings.TrimSpace(email + " · " + school + " " + strings.Join(classes, ", "))
}

// readClasses spells each class as the school does.
func readClasses(check *input.Checker, typed []string, known store.Classes) (classes []string) {
	typed = slices.DeleteFunc(slices.Clone(typed), func(text string) bool { return input.Tidy(text) == "" })
	if len(typed) == 0 || len(typed) > maxClassesAtOnce {
		check.Fail("class", "teacher_classes", "Max", maxClassesAtOnce)
		return nil
	}
	for _, text := range typed {
		class := spelling.TypedClass(check, text)
		stored, isStored := known.Find(class)
		if isStored {
			class = stored.Label
		}
		same := func(other string) bool {
			return other == class || !isStored && spelling.ParseClass(other) == spelling.ParseClass(class)
		}
		if !slices.ContainsFunc(classes, same) {
			classes = append(classes, class)
		}
	}
	return classes
}

// appoint adds classes to a person's post. The empty class is the whole school.
func appoint(ctx context.Context, tx *store.Tx, person Person, school store.School, classes []string) (err error) {
	elsewhere := func(post store.Post) bool { return post.CampaignID == school.CampaignID && post.SchoolID != school.ID }
	post, held := person.PostIn(school.ID)
	isNew := func(class string) bool { return !slices.Contains(post.Classes, class) }
	switch {
	case slices.ContainsFunc(person.Posts, elsewhere):
		return problem.InField("email", "one_school_each")
	case held && (post.Coordinates() || !slices.ContainsFunc(classes, isNew)):
		// Refusing keeps a reloaded page from voiding the link that it has just shown.
		return problem.InField("email", "role_held")
	case classes[0] == "":
		err = tx.DropGrants(ctx, person.ID, school.ID, "")
	}
	for _, class := range classes {
		err = errors.Join(err, tx.AddGrant(ctx, person.ID, store.Grant{SchoolID: school.ID, Class: class}))
	}
	return err
}

// Reset makes a link with which any account can choose a new password.
func (s *Service) Reset(ctx context.Context, actor access.Actor, staffID int64) (handover Handover, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return handover, err
	}
	err = s.write(ctx, func(tx *store.Tx) error {
		person, err := findPerson(ctx, tx.Queries, staffID)
		if err == nil {
			handover, err = s.reset(ctx, tx, actor, person, 0)
		}
		return err
	})
	return handover, err
}

// ResetInSchool is Reset for one of a school's staff, which its coordinator may do too.
func (s *Service) ResetInSchool(
	ctx context.Context, actor access.Actor, campaignID, schoolID, staffID int64,
) (handover Handover, err error) {
	err = s.write(ctx, func(tx *store.Tx) error {
		person, err := findColleague(ctx, tx.Queries, actor, campaignID, schoolID, staffID)
		if err != nil {
			return err
		}
		if !person.MayReset(actor, schoolID) {
			return problem.New(problem.Forbidden, "reset_needs_administrator")
		}
		handover, err = s.reset(ctx, tx, actor, person, campaignID)
		return err
	})
	return handover, err
}

// findColleague returns one of the staff of a school that the actor manages.
func findColleague(ctx context.Context, q store.Queries, actor access.Actor, campaignID, schoolID, staffID int64) (Person, error) {
	if _, err := actor.School(ctx, q, access.Coordinator, campaignID, schoolID); err != nil {
		return Person{}, err
	}
	person, err := findPerson(ctx, q, staffID)
	if _, held := person.PostIn(schoolID); err == nil && !held {
		err = noPerson()
	}
	return person, err
}

func (s *Service) reset(ctx context.Context, tx *store.Tx, actor access.Actor, person Person, campaignID int64) (Handover, error) {
	if err := tx.DropLinks(ctx, person.Email); err != nil {
		return Handover{}, err
	}
	token, err := s.addLink(ctx, tx, store.Link{Email: person.Email, MadeBy: actor.ID})
	if err != nil {
		return Handover{}, err
	}
	return Handover{person.Email, token, person.Invited}, tx.Audit(ctx, actor.Did(s.Now(), "staff_reset", campaignID, person.Email))
}
