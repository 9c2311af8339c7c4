package onboarding

import (
	"slices"
	"strings"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/staff/accounts"
)

// Withdrawal is a role that an import takes back, because the file gives it to another login.
type Withdrawal struct {
	Login   string
	person  accounts.Person
	role    model.SchoolRole
	classes []string // nil for a coordinator
}

// Place names the school, with the classes that a teacher loses.
func (w Withdrawal) Place() string {
	return strings.TrimSpace(w.role.School + " " + strings.Join(w.classes, ", "))
}

// planWithdrawals compares the plan's lines with the staff in a scope, so that correcting an email address takes the role away from
// whoever has the wrong one.
func (p *Plan) planWithdrawals(people []accounts.Person, scope model.Scope) {
	linesOf := map[int64][]Line{}
	for _, line := range p.Lines {
		if line.Login != "" {
			linesOf[line.School.ID] = append(linesOf[line.School.ID], line)
		}
	}
	ofTeachers := scope.SchoolID != 0
	for _, person := range people {
		role, _ := person.SchoolRoleIn(scope.CampaignID)
		if person.Administrator || role.Coordinates() == ofTeachers {
			continue
		}
		if classes, loses := lostTo(linesOf[role.SchoolID], person, role); loses {
			p.Withdrawals = append(p.Withdrawals, Withdrawal{Login: person.Login, person: person, role: role, classes: classes})
		}
	}
}

// lostTo returns what a school's lines take away from a person's role. Someone who hasn't accepted their invitation loses whatever the
// lines give only to others. Someone who has accepted may be a colleague whom the file leaves out, and loses the role only if the file
// lists their name with another login of the same kind.
func lostTo(lines []Line, person accounts.Person, role model.SchoolRole) (classes []string, loses bool) {
	own := slices.IndexFunc(lines, func(line Line) bool { return line.Login == person.Login })
	readdressed := own < 0 && person.Name != "" && slices.ContainsFunc(lines, func(line Line) bool {
		sharesRole := role.Coordinates() || slices.ContainsFunc(role.Classes, line.teaches)
		return normalize.Same(line.Name, person.Name) && (person.Invited || sharesRole && line.givesKindOf(person.Login))
	})
	stillListed := slices.ContainsFunc(lines, func(line Line) bool { return slices.Contains(line.numbers, person.Login) })
	switch {
	case stillListed && !person.Invited: // adding an email address beside their number must not lock them out
		return nil, false
	case readdressed:
		return role.Classes, true
	case !person.Invited:
		return nil, false
	case role.Coordinates():
		return nil, own < 0 && len(lines) > 0
	}
	for _, class := range role.Classes {
		listed := slices.ContainsFunc(lines, func(line Line) bool { return line.teaches(class) })
		if listed && (own < 0 || !lines[own].teaches(class)) {
			classes = append(classes, class)
		}
	}
	return classes, len(classes) > 0
}

func (l Line) teaches(class string) bool { return slices.Contains(l.Classes, class) }
