package onboarding

import (
	"context"
	"slices"
	"strings"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/staff/accounts"
	"daka/services/storage/store"
)

// Withdrawal is a role that an import takes back, because the file gives it to another address.
type Withdrawal struct {
	Email   string
	person  accounts.Person
	post    model.SchoolRole
	classes []string // nil for a coordinator
}

// Place names the school, with the classes that a teacher loses.
func (w Withdrawal) Place() string {
	return strings.TrimSpace(w.post.School + " " + strings.Join(w.classes, ", "))
}

// planWithdrawals compares the plan's lines with the staff in a scope, so that a corrected address leaves nothing
// with whoever has the wrong one.
func (p *Plan) planWithdrawals(ctx context.Context, q store.Queries, scope model.Scope) error {
	people, err := accounts.SchoolStaff(ctx, q, scope)
	if err != nil {
		return err
	}
	linesOf := map[int64][]Line{}
	for _, line := range p.Lines {
		if line.Email != "" {
			linesOf[line.School.ID] = append(linesOf[line.School.ID], line)
		}
	}
	ofTeachers := scope.SchoolID != 0
	for _, person := range people {
		post, _ := person.SchoolRoleIn(scope.CampaignID)
		if person.Administrator || post.Coordinates() == ofTeachers {
			continue
		}
		if classes, loses := lostTo(linesOf[post.SchoolID], person, post); loses {
			p.Withdrawals = append(p.Withdrawals, Withdrawal{Email: person.Email, person: person, post: post, classes: classes})
		}
	}
	return nil
}

// lostTo returns what a school's lines take from a post. An open invitation loses whatever they give only to others.
// Someone who has accepted may be a colleague whom the file leaves out, and so stays unless their own name has a new address.
func lostTo(lines []Line, person accounts.Person, post model.SchoolRole) (classes []string, loses bool) {
	own := slices.IndexFunc(lines, func(line Line) bool { return line.Email == person.Email })
	readdressed := own < 0 && person.Name != "" && slices.ContainsFunc(lines, func(line Line) bool {
		sharesRole := post.Coordinates() || slices.ContainsFunc(post.Classes, line.teaches)
		return normalize.Same(line.Name, person.Name) && (person.Invited || sharesRole)
	})
	switch {
	case readdressed:
		return post.Classes, true
	case !person.Invited:
		return nil, false
	case post.Coordinates():
		return nil, own < 0 && len(lines) > 0
	}
	for _, class := range post.Classes {
		listed := slices.ContainsFunc(lines, func(line Line) bool { return line.teaches(class) })
		if listed && (own < 0 || !lines[own].teaches(class)) {
			classes = append(classes, class)
		}
	}
	return classes, len(classes) > 0
}

func (l Line) teaches(class string) bool { return slices.Contains(l.Classes, class) }
