package accounts

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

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
	Login    string
	Token    string // the one-time link's token; empty if an existing account only gained a role
	Invited  bool   // the account has no password yet
	Mailed   bool   // a mail is on its way, with a link of its own if one is needed
	Voided   bool   // the new role has ended the account's password and sessions
	LinkKept bool   // the link of an earlier invitation opens the new role too
}

// newRole is a role that is about to be given. Its mail holds the person's login.
type newRole struct {
	mail      model.Mail
	teachesIn int64  // see NeedsFreshLink
	holderKey string // see Holder
	asked     bool   // whoever holds the account asked for the role, so it is meant for them and not for an address
	give      func(Person) error
}

// giveRole is the only way for an account to gain a role. It returns the account as it was before, and whether its password was
// voided. No earlier link is left to open more than its maker could give.
func (s *Service) giveRole(ctx context.Context, tx *store.Tx, actor access.Actor, role newRole) (person Person, voided bool, err error) {
	login := role.mail.Email
	if _, err := tx.EnsureStaff(ctx, login); err != nil {
		return person, false, fmt.Errorf("creating the account: %w", err)
	}
	person, err = PersonByLogin(ctx, tx.Queries, login)
	switch {
	case err != nil:
		return person, false, err
	case person.Administrator:
		return person, false, problem.InField("email", "already_administrator")
	}
	if voided, err = person.NeedsFreshLink(ctx, tx.Queries, role.teachesIn); err != nil {
		return person, false, err
	}
	if role.asked && person.linkMaker == model.ChosenWhenAsking {
		voided = false
	}
	if err := role.give(person); err != nil {
		return person, false, err
	}
	// This check follows give, so that nobody confirms a role that is then refused. Its error undoes the transaction.
	if holder, asks := person.HolderFor(actor); asks && !role.asked && role.holderKey != holder.Key() {
		return person, false, &UnconfirmedError{holder}
	}
	if voided {
		if !s.MayVoidPassword(actor, person) {
			return person, false, problem.InField("email", "fresh_link_needs_administrator", "Email", login)
		}
		if err := tx.VoidPassword(ctx, person.ID); err != nil {
			return person, false, fmt.Errorf("voiding the password: %w", err)
		}
		if err := tx.Audit(ctx, actor.AuditEntry(s.Now(), "password_voided", role.mail.CampaignID, login)); err != nil {
			return person, false, err
		}
	}
	return person, voided, narrowLinks(ctx, tx, person, role.teachesIn)
}

// invite gives a role and queues its mail. The actor is shown a link only for a new account, or for an account that they
// manage and that has neither a password nor a link.
func (s *Service) invite(ctx context.Context, tx *store.Tx, actor access.Actor, role newRole) (Handover, error) {
	person, voided, err := s.giveRole(ctx, tx, actor, role)
	if err != nil {
		return Handover{}, err
	}
	handover := Handover{Login: person.Login, Invited: person.Invited || voided, Mailed: s.mails(person.Login), Voided: voided}
	if handover.LinkKept, err = s.hasHandedLink(ctx, tx, person.Login); err != nil {
		return Handover{}, err
	}
	if !person.exists() || handover.Invited && !handover.LinkKept && mayHoldLink(actor, person) {
		if handover.Token, err = s.addLink(ctx, tx, model.PasswordLink{Login: person.Login, MadeBy: actor.ID}); err != nil {
			return Handover{}, err
		}
	}
	if handover.Mailed {
		link := model.PasswordLink{ExpiresAt: s.Now().Add(LinkLifetime).UnixMilli()}
		if err := s.queueMail(ctx, tx, role.mail, handover.Invited, link); err != nil {
			return Handover{}, err
		}
	}
	return handover, nil
}

// InviteAdministrator makes a login an administrator. See Holder for holderKey.
func (s *Service) InviteAdministrator(
	ctx context.Context, actor access.Actor, typedLogin, holderKey string,
) (handover Handover, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return handover, err
	}
	var check input.Checker
	login := ReadLogin(&check, typedLogin)
	if err := check.Problems.Err(); err != nil {
		return handover, err
	}
	err = s.write(ctx, func(tx *store.Tx) error {
		handover, err = s.invite(ctx, tx, actor, newRole{
			mail:      model.Mail{Email: login, Role: "administrator"},
			holderKey: holderKey,
			give:      func(person Person) error { return tx.SetAdministrator(ctx, person.ID, true) },
		})
		if err != nil {
			return err
		}
		return tx.Audit(ctx, actor.AuditEntry(s.Now(), "invite_administrator", 0, login))
	})
	return handover, err
}

// Invitation asks someone to be a school's coordinator, or the teacher of some of its classes.
type Invitation struct {
	CampaignID, SchoolID int64
	Login                string
	Name                 string // for an account that has none yet
	HolderKey            string // see Holder
	Coordinator          bool
	Classes              []string // as typed; a class may have no students yet
}

// InviteToSchool gives a login a role in a school.
func (s *Service) InviteToSchool(ctx context.Context, actor access.Actor, invitation Invitation) (handover Handover, err error) {
	minRole, action := access.Coordinator, "invite_teacher"
	if invitation.Coordinator {
		minRole, action = access.Administrator, "invite_coordinator"
	}
	err = s.write(ctx, func(tx *store.Tx) error {
		school, err := actor.School(ctx, tx.Queries, minRole, invitation.CampaignID, invitation.SchoolID)
		if err != nil {
			return err
		}
		known, err := tx.Classes(ctx, school.ID)
		if err != nil {
			return fmt.Errorf("listing classes: %w", err)
		}
		var check input.Checker
		login := ReadLogin(&check, invitation.Login)
		name := check.Optional("staff_name", invitation.Name, normalize.MaxName)
		classes := []string{""}
		if !invitation.Coordinator {
			classes = readClasses(&check, invitation.Classes, known)
		}
		if err := check.Problems.Err(); err != nil {
			return err
		}
		role := newSchoolRole(ctx, tx, login, school, classes)
		role.holderKey = invitation.HolderKey
		handover, err = s.invite(ctx, tx, actor, role)
		if err != nil {
			return err
		}
		if err := tx.NameUnnamedStaff(ctx, school.ID, login, name); err != nil {
			return fmt.Errorf("storing the name: %w", err)
		}
		return tx.Audit(ctx, actor.AuditEntry(s.Now(), action, school.CampaignID, roleDetail(login, school.Name, classes...)))
	})
	return handover, err
}

// newSchoolRole describes a teacher's role in some classes. The class "" stands for the whole school, which is a coordinator's role.
func newSchoolRole(ctx context.Context, tx *store.Tx, login string, school model.School, classes []string) newRole {
	role := newRole{
		mail: schoolRoleMail(login, school, classes),
		give: func(person Person) error { return addSchoolRole(ctx, tx, person, school, classes) },
	}
	if classes[0] != "" {
		role.teachesIn = school.ID
	}
	return role
}

func schoolRoleMail(login string, school model.School, classes []string) model.Mail {
	mail := model.Mail{Email: login, CampaignID: school.CampaignID, Role: "coordinator", Place: school.Name}
	if named := strings.Join(classes, ", "); named != "" {
		mail.Role, mail.Place = "teacher", school.Name+" "+named
	}
	return mail
}

func roleDetail(login, school string, classes ...string) string {
	return strings.TrimSpace(login + " · " + school + " " + strings.Join(classes, ", "))
}

// readClasses validates the typed classes, drops duplicates, and spells each as the school's stored class does.
func readClasses(check *input.Checker, typed []string, known model.Classes) (classes []string) {
	typed = splitClasses(check, typed, known)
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

// splitClasses splits each line that lists several classes, such as 三(1、2)班, and drops empty lines.
func splitClasses(check *input.Checker, lines []string, known model.Classes) (classes []string) {
	for _, line := range lines {
		line = input.Tidy(line)
		// A ticked box may name a class that has no students yet, and readClasses refuses a line that is too long.
		if slices.Contains(known.Labels(), line) && line != "" || utf8.RuneCountInString(line) > normalize.MaxClassList {
			classes = append(classes, line)
			continue
		}
		listed, understood := normalize.ClassesIn(line, "", known.HasStudentsIn)
		if !understood {
			check.Fail("class", "classes_unclear", "Value", input.Excerpt(line))
			listed = []string{line}
		}
		classes = append(classes, listed...)
	}
	return classes
}

// addSchoolRole adds classes to a person's role in a school. The class "" stands for the whole school.
func addSchoolRole(ctx context.Context, tx *store.Tx, person Person, school model.School, classes []string) error {
	schoolRole, held := person.RoleInSchool(school.ID)
	isNew := func(class string) bool { return !slices.Contains(schoolRole.Classes, class) }
	switch {
	case person.HasRoleOutside(school.CampaignID, school.ID):
		return problem.InField("email", "one_school_each")
	case held && (schoolRole.Coordinates() || !slices.ContainsFunc(classes, isNew)):
		// Refusing keeps a reloaded page from voiding the link that it has just shown.
		return problem.InField("email", "role_held")
	case classes[0] == "":
		if err := tx.DropGrants(ctx, person.ID, school.ID, ""); err != nil {
			return fmt.Errorf("replacing the teacher's classes: %w", err)
		}
	}
	for _, class := range classes {
		if err := tx.AddGrant(ctx, person.ID, model.Grant{SchoolID: school.ID, Class: class}); err != nil {
			return fmt.Errorf("storing the role: %w", err)
		}
	}
	return nil
}
