package accounts

import (
	"slices"
	"strings"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
)

// Holder is what an inviter is shown of the account that a mobile number names already. Nothing verifies a number, so the account
// may be somebody else's, through a typing mistake or a number that changed hands.
type Holder struct {
	Login string
	// Name is cut to its first character, unless the inviter manages the person.
	Name    string
	Schools []string // only those that the inviter manages
	// Elsewhere is set if the person has a role that Schools doesn't show.
	Elsewhere bool
}

// Key is what the inviter sends back to confirm that the account is the invitee's.
func (h Holder) Key() string { return string(confirm.DigestOf(h)) }

// HolderFor returns what an actor must confirm before the person gains a role. It reports false if there is nothing to confirm.
func (p Person) HolderFor(actor access.Actor) (Holder, bool) {
	if !model.IsMobile(p.Login) || !p.exists() {
		return Holder{}, false
	}
	holder := Holder{Login: p.Login, Name: p.Name, Elsewhere: p.Administrator || len(p.Assignments) > 0}
	for _, held := range p.SchoolRoles {
		if role, scope := actor.RoleIn(held.CampaignID); actor.Administrator || role == access.Coordinator && scope.SchoolID == held.SchoolID {
			if place := strings.TrimSpace(held.School + " " + strings.Join(held.Classes, ", ")); !slices.Contains(holder.Schools, place) {
				holder.Schools = append(holder.Schools, place)
			}
		} else {
			holder.Elsewhere = true
		}
	}
	if name := []rune(p.Name); !actor.Administrator && len(holder.Schools) == 0 && len(name) > 0 {
		holder.Name = string(name[0]) + "**"
	}
	return holder, true
}

// UnconfirmedError refuses a role for an existing account until the inviter sends the Holder's Key.
type UnconfirmedError struct{ Holder }

func (e *UnconfirmedError) Error() string { return e.Unwrap().Error() }

// Unwrap returns the problem that the inviter is told.
func (e *UnconfirmedError) Unwrap() error {
	return problem.InField("email", "number_has_account", "Email", e.Login, "Holder", e.Holder)
}

// HolderIn returns the Holder about whom a refused form must ask.
func HolderIn(problems problem.List) (Holder, bool) {
	for _, refusal := range problems {
		for _, value := range refusal.Args {
			if holder, ok := value.(Holder); ok {
				return holder, true
			}
		}
	}
	return Holder{}, false
}
