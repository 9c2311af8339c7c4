package webtest

import (
	"net/http"

	"daka/services/store"
)

// Staff returns a browser in which a new coordinator of the school is signed in or, given classes,
// a new teacher of those.
func (s *Site) Staff(email string, schoolID int64, classes ...string) *Visitor {
	s.t.Helper()
	s.Must(s.DB.Write(s.Ctx, func(tx *store.Tx) error {
		staff, err := tx.SaveStaff(s.Ctx, email, passwordHash, false)
		if len(classes) == 0 {
			classes = []string{""}
		}
		for _, class := range classes {
			if err == nil {
				err = tx.AddGrant(s.Ctx, staff.ID, store.Grant{SchoolID: schoolID, Class: class})
			}
		}
		return err
	}))
	visitor := s.Visitor()
	visitor.Staying().Post("/admin/signin", "email", email, "password", Password).Is(http.StatusSeeOther)
	return visitor
}

// passwordHash is Password at the least cost, which keeps tests quick.
const passwordHash = "$argon2id$v=19$m=8,t=1,p=1$aW52ZW50ZWQ$/9SCPbEQzpI/G6LWR3nvzZWUfGa/XA3OtTOHFg0rIhs"
