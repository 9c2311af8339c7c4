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
	Mailed  bool   // a mail is on its way, with a link of its own if one is needed
}

// giveRole returns an account as it was before it got a role. A new role voids earlier links:
// whoever holds a link can therefore never gain more than its maker gave.
func giveRole(ctx context.Context, tx *store.Tx, email string, give func(Person) error) (Person, error) {
	if _, err := tx.EnsureStaff(ctx, email); err != nil {
		return Person{}, err
	}
	person, err := PersonAt(ctx, tx.Queries, email)
	switch {
	case err != nil:
		return person, err
	case person.Administrator:
		return person, problem.InField("email", "already_administrator")
	}
	if err := give(person); err != nil {
		return person, err
	}
	return person, tx.DropLinks(ctx, email)
}

// invite gives the address of a mail its role. Only of a new account does the actor get a link.
func (s *Service) invite(
	ctx context.Context, tx *store.Tx, actor access.Actor, mail store.Mail, give func(Person) error,
) (Handover, error) {
	person, err := giveRole(ctx, tx, mail.Email, give)
	if err != nil {
		return Handover{}, err
	}
	handover := Handover{Email: mail.Email, Invited: person.Invited, Mailed: s.Mails}
	if !person.exists() {
		handover.Token, err = s.addLink(ctx, tx, store.Link{Email: mail.Email, MadeBy: actor.ID})
	}
	if err == nil && s.Mails {
		err = s.queue(ctx, tx, mail, person.Invited, store.Link{ExpiresAt: s.Now().Add(LinkLifetime).UnixMilli()})
	}
	return handover, err
}

// InviteAdministrator makes an address an administrator.
func (s *Service) InviteAdministrator(ctx context.Context, actor access.Actor, typedEmail string) (handover Handover, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return handover, err
	}
	var check input.Checker
	email := ReadEmail(&check, typedEmail)
	if err := check.Problems.Err(); err != nil {
		return handover, err
	}
	err = s.write(ctx, func(tx *store.Tx) error {
		handover, err = s.invite(ctx, tx, actor, store.Mail{Email: email, Role: "administrator"}, func(person Person) error {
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
		email, classes := ReadEmail(&check, asked.Email), []string{""}
		if !asked.Coordinator {
			classes = readClasses(&check, asked.Classes, known)
		}
		if err := check.Problems.Err(); err != nil {
			return err
		}
		handover, err = s.invite(ctx, tx, actor, mailOfPost(email, school, classes), func(person Person) error {
			return appoint(ctx, tx, person, school, classes)
		})
		if err != nil {
			return err
		}
		return tx.Audit(ctx, actor.Did(s.Now(), action, school.CampaignID, roleDetail(email, school.Name, classes...)))
	})
	return handover, err
}

func mailOfPost(email string, school store.School, classes []string) store.Mail {
	mail := store.Mail{Email: email, CampaignID: school.CampaignID, Role: "coordinator", Place: school.Name}
	if named := strings.Join(classes, ", "); named != "" {
		mail.Role, mail.Place = "teacher", school.Name+" "+named
	}
	return mail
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
	post, held := person.PostIn(school.ID)
	isNew := func(class string) bool { return !slices.Contains(post.Classes, class) }
	switch {
	case person.Elsewhere(school.CampaignID, school.ID):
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
