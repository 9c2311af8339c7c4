package webtest

import (
	"errors"
	"net/http"

	"github.com/pquerna/otp/totp"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

// Staff returns a browser in which a new coordinator of the school is signed in or, given classes,
// a new teacher of those.
func (s *Site) Staff(email string, schoolID int64, classes ...string) *Visitor {
	s.t.Helper()
	if len(classes) == 0 {
		classes = []string{""}
	}
	return s.signedIn(email, func(tx *store.Tx, staffID int64) (err error) {
		for _, class := range classes {
			err = errors.Join(err, tx.AddGrant(s.Ctx, staffID, model.Grant{SchoolID: schoolID, Class: class}))
		}
		return err
	})
}

// WithCampaignRole is Staff for an editor or an observer.
func (s *Site) WithCampaignRole(email string, assignment model.RoleAssignment) *Visitor {
	s.t.Helper()
	return s.signedIn(email, func(tx *store.Tx, staffID int64) error {
		assignment.StaffID = staffID
		return tx.AssignRole(s.Ctx, assignment)
	})
}

func (s *Site) signedIn(email string, appoint func(tx *store.Tx, staffID int64) error) *Visitor {
	s.t.Helper()
	s.Must(s.DB.Write(s.Ctx, func(tx *store.Tx) error {
		staff, err := tx.SaveStaff(s.Ctx, email, passwordHash, false)
		return errors.Join(err, appoint(tx, staff.ID))
	}))
	visitor := s.Visitor()
	visitor.Staying().Post("/admin/signin", "email", email, "password", Password).Is(http.StatusSeeOther)
	return visitor
}

// passwordHash is Password at the least cost, which keeps tests quick.
const passwordHash = "$argon2id$v=19$m=8,t=1,p=1$aW52ZW50ZWQ$/9SCPbEQzpI/G6LWR3nvzZWUfGa/XA3OtTOHFg0rIhs"

// AuthenticatorSecret is the second factor of the guarded administrator.
const AuthenticatorSecret = "INVENTEDINVENTEDINVENTEDINVENTED"

// AuthenticatorCode returns what an authenticator app with AuthenticatorSecret shows now.
func AuthenticatorCode(app *apptest.App) string {
	code, err := totp.GenerateCode(AuthenticatorSecret, app.Now())
	app.Must(err)
	return code
}

// AddGuardedAdministrator adds guarded@example.com, who has a second factor, and returns its recovery codes.
func AddGuardedAdministrator(app *apptest.App) []string {
	token, err := app.Accounts.RecoveryToken(app.Ctx, access.Operator(), "guarded@example.com")
	app.Must(err)
	session, err := app.Accounts.Redeem(app.Ctx, token, "", Password)
	app.Must(err)
	actor, err := app.Accounts.Resume(app.Ctx, session)
	app.Must(err)
	codes, err := app.Accounts.AddSecondFactor(app.Ctx, actor, AuthenticatorSecret, AuthenticatorCode(app), Password, "")
	app.Must(err)
	return codes
}
