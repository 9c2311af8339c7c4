package accounts

import (
	"context"
	"errors"
	"slices"
	"strings"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

const maxClassesAtOnce = 100

// Handover is the result of an invitation or a reset.
type Handover struct {
	Email   string
	Token   string // of a one-time link; empty if an existing account only gained a role
	Invited bool   // the account has no password yet
	Mailed  bool   // a mail is on its way, with a link of its own if one is needed
	Voided  bool   // the new role has ended the account's password and sessions
}

// newRole is a role on its way to the address of its mail.
type newRole struct {
	mail      model.Mail
	teachesIn int64 // as NeedsFreshLink takes it
	give      func(Person) error
}

// giveRole is the only way in which an account gains a role. It returns the account as it was before, and whether its
// password is now void. A new role also voids earlier links: nobody gains through a link more than its maker could give.
func (s *Service) giveRole(ctx context.Context, tx *store.Tx, actor access.Actor, role newRole) (person Person, voided bool, err error) {
	email := role.mail.Email
	if _, err := tx.EnsureStaff(ctx, email); err != nil {
		return person, false, err
	}
	person, err = PersonAt(ctx, tx.Queries, email)
	switch {
	case err != nil:
		return person, false, err
	case person.Administrator:
		return person, false, problem.InField("email", "already_administrator")
	}
	if voided, err = person.NeedsFreshLink(ctx, tx.Queries, role.teachesIn); err != nil {
		return person, false, err
	}
	if err := role.give(person); err != nil {
		return person, false, err
	}
	if voided {
		if !s.MayVoidPassword(actor, person) {
			return person, false, problem.InField("email", "fresh_link_needs_administrator", "Email", email)
		}
		if err := tx.VoidPassword(ctx, person.ID); err != nil {
			return person, false, err
		}
		if err := tx.Audit(ctx, actor.AuditEntry(s.Now(), "password_voided", role.mail.CampaignID, email)); err != nil {
			return person, false, err
		}
	}
	return person, voided, tx.DropLinks(ctx, email)
}

// invite gives a role. The actor gets a link only of a new account, or of one within their reach whose password is now void.
func (s *Service) invite(ctx context.Context, tx *store.Tx, actor access.Actor, role newRole) (Handover, error) {
	person, voided, err := s.giveRole(ctx, tx, actor, role)
	if err != nil {
		return Handover{}, err
	}
	handover := Handover{Email: person.Email, Invited: person.Invited || voided, Mailed: s.Mails, Voided: voided}
	if !person.exists() || voided && mayHoldLink(actor, person) {
		handover.Token, err = s.addLink(ctx, tx, model.PasswordLink{Email: person.Email, MadeBy: actor.ID})
	}
	if err == nil && s.Mails {
		err = s.queue(ctx, tx, role.mail, handover.Invited, model.PasswordLink{ExpiresAt: s.Now().Add(LinkLifetime).UnixMilli()})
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
		handover, err = s.invite(ctx, tx, actor, newRole{
			mail: model.Mail{Email: email, Role: "administrator"},
			give: func(person Person) error { return tx.SetAdministrator(ctx, person.ID, true) },
		})
		if err != nil {
			return err
		}
		return tx.Audit(ctx, actor.AuditEntry(s.Now(), "invite_administrator", 0, email))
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
		handover, err = s.invite(ctx, tx, actor, newPost(ctx, tx, email, school, classes))
		if err != nil {
			return err
		}
		return tx.Audit(ctx, actor.AuditEntry(s.Now(), action, school.CampaignID, roleDetail(email, school.Name, classes...)))
	})
	return handover, err
}

// newPost is the role of a teacher of some classes or, with the empty class, of a coordinator.
func newPost(ctx context.Context, tx *store.Tx, email string, school model.School, classes []string) newRole {
	role := newRole{
		mail: mailOfPost(email, school, classes),
		give: func(person Person) error { return appoint(ctx, tx, person, school, classes) },
	}
	if classes[0] != "" {
		role.teachesIn = school.ID
	}
	return role
}

func mailOfPost(email string, school model.School, classes []string) model.Mail {
	mail := model.Mail{Email: email, CampaignID: school.CampaignID, Role: "coordinator", Place: school.Name}
	if named := strings.Join(classes, ", "); named != "" {
		mail.Role, mail.Place = "teacher", school.Name+" "+named
	}
	return mail
}

func roleDetail(email, school string, classes ...string) string {
	return strings.TrimSpace(email + " · " + school + " " + strings.Join(classes, ", "))
}

// readClasses spells each class as the school does.
func readClasses(check *input.Checker, typed []string, known model.Classes) (classes []string) {
	typed = slices.DeleteFunc(slices.Clone(typed), func(text string) bool { return input.Tidy(text) == "" })
	if len(typed) == 0 || len(typed) > maxClassesAtOnce {
		check.Fail("class", "teacher_classes", "Max", maxClassesAtOnce)
		return nil
	}
	for _, text := range typed {
		class := normalize.TypedClass(check, text)
		stored, isStored := known.Find(class)
		if isStored {
			class = stored.Label
		}
		same := func(other string) bool {
			return other == class || !isStored && normalize.ParseClass(other) == normalize.ParseClass(class)
		}
		if !slices.ContainsFunc(classes, same) {
			classes = append(classes, class)
		}
	}
	return classes
}

// appoint adds classes to a person's post. The empty class is the whole school.
func appoint(ctx context.Context, tx *store.Tx, person Person, school model.School, classes []string) (err error) {
	post, held := person.RoleInSchool(school.ID)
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
		err = errors.Join(err, tx.AddGrant(ctx, person.ID, model.Grant{SchoolID: school.ID, Class: class}))
	}
	return err
}
