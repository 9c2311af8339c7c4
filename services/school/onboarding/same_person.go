package onboarding

import (
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/staff/accounts"
)

// keepAccounts points lines at the accounts that their people use already, so that an email address beside somebody's number, or a
// number in place of their address, doesn't give them a second account. people are the staff of the lines' schools.
func keepAccounts(lines []Line, people []accounts.Person, campaignID int64) {
	listed := map[string]bool{}
	for _, line := range lines {
		listed[line.Login] = true
	}
	hasRole, accepted := map[string]bool{}, map[int64][]accounts.Person{}
	for _, person := range people {
		hasRole[person.Login] = true
		if role, _ := person.SchoolRoleIn(campaignID); !person.Invited {
			accepted[role.SchoolID] = append(accepted[role.SchoolID], person)
		}
	}
	for i := range lines {
		line := &lines[i]
		if line.Login == "" || hasRole[line.Login] {
			continue
		}
		for _, person := range accepted[line.School.ID] {
			if !listed[person.Login] && line.describes(person) {
				listed[person.Login] = true
				line.useAccount(person.Login)
				break
			}
		}
	}
}

// describes reports whether a line is about one of its school's staff, whose login is of the other kind. People share names, so a
// name alone counts only where it gives the account nothing new.
func (l Line) describes(person accounts.Person) bool {
	if slices.Contains(l.numbers, person.Login) {
		return !model.IsMobile(l.Login) && (l.Name == "" || person.Name == "" || normalize.Same(l.Name, person.Name))
	}
	role, _ := person.RoleInSchool(l.School.ID)
	return l.Name != "" && normalize.Same(l.Name, person.Name) && !l.givesKindOf(person.Login) &&
		role.Coordinates() == (l.Classes == nil) && l.heldBy(role)
}

// givesKindOf reports whether a line has a mobile number, if login is one, or else an email address. Only then can it correct login.
func (l Line) givesKindOf(login string) bool {
	if model.IsMobile(login) {
		return model.IsMobile(l.Login) || firstMobile(l.numbers) != ""
	}
	return !model.IsMobile(l.Login)
}

// heldBy reports whether a role in the line's school includes all that the line gives.
func (l Line) heldBy(role model.SchoolRole) bool {
	lacks := func(class string) bool { return !slices.Contains(role.Classes, class) }
	return role.Coordinates() || l.Classes != nil && !slices.ContainsFunc(l.Classes, lacks)
}

func (l *Line) useAccount(login string) {
	numbers := append(PhoneBook{}.Numbers(0, 0, l.Login), l.numbers...)
	l.Unused, l.Login, l.login, l.numbers = l.Login, login, login, nil
	l.addNumbers(numbers)
}
