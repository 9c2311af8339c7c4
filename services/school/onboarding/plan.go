package onboarding

import (
	"context"
	"fmt"
	"slices"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/skipped"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
	"daka/services/staff/accounts"
	"daka/services/storage/store"
)

// Source is a file of schools with their coordinators or, for one school, of teachers with their classes.
type Source struct {
	File     []byte
	Encoding string
	SchoolID int64 // 0 for a file of schools
	// HolderKeys confirm Unconfirmed lines: see accounts.Holder. They aren't part of a plan, whose reader chooses them.
	HolderKeys []string
}

// Outcome is what an import does for one line.
type Outcome string

// The outcomes.
const (
	Invited       Outcome = "invited"       // they get a link that sets a password
	Appointed     Outcome = "appointed"     // they have an account, and gain the role
	Unchanged     Outcome = "unchanged"     // they already have the role
	Administrator Outcome = "administrator" // they are an administrator, and need no role
	Unconfirmed   Outcome = "unconfirmed"   // their number names an account, which gains the role only with its Holder's key
	NoLogin       Outcome = "no_login"
)

// Line is one school with one coordinator, or one teacher.
type Line struct {
	School      model.School // after the import; its ID is 0 if it is new
	WasDistrict string
	Name, Login string
	Unused      string // the file's login, if the person has an account under another
	Classes     []string
	NewClasses  []string // the Classes that the school doesn't have yet
	Outcome     Outcome
	Voids       bool            // the new role voids their password, so they must set another
	Holder      accounts.Holder // of an Unconfirmed line
	reach
}

// Numbers returns the numbers that are kept for ringing, other than the login.
func (l Line) Numbers() []string { return l.numbers }

// BadNumber returns the text of a cell whose mistyped number isn't kept, or "".
func (l Line) BadNumber() string { return l.badNumber }

// Plan is what importing a file would do. It can't be applied while it has problems.
type Plan struct {
	Lines       []Line
	Withdrawals []Withdrawal
	Skipped     []skipped.Entry
	Problems    problem.List

	added, regrouped []model.School
	actor            access.Actor
	mayVoidPassword  func(accounts.Person) bool
}

// NewSchools counts the schools that the plan adds.
func (p Plan) NewSchools() int { return len(p.added) }

// Regrouped counts the schools whose district the plan changes.
func (p Plan) Regrouped() int { return len(p.regrouped) }

// Count counts the lines with the given outcome.
func (p Plan) Count(outcome Outcome) (count int) {
	for _, line := range p.Lines {
		if line.Outcome == outcome {
			count++
		}
	}
	return count
}

// Mails counts the mails that the import queues, and the people who must be sent their link by hand.
func (p Plan) Mails() (mails, byHand int) {
	for _, line := range p.Lines {
		switch mobile := model.IsMobile(line.Login); {
		case !mobile && (line.Outcome == Invited || line.Outcome == Appointed):
			mails++
		case mobile && (line.Outcome == Invited || line.Voids):
			byHand++
		}
	}
	return mails, byHand
}

// Digest is equal for two plans that have the same effect.
func (p Plan) Digest() confirm.Digest {
	var withdrawals []confirm.Digest
	for _, withdrawal := range p.Withdrawals {
		withdrawals = append(withdrawals, confirm.DigestOf(withdrawal.role.SchoolID, withdrawal.Login, withdrawal.classes))
	}
	return confirm.DigestOf(p.Lines, withdrawals)
}

func (p *Plan) fail(at row, key string, args ...any) {
	p.Problems.Add(problem.New(problem.Invalid, key, args...).At(at.sheet, at.line))
}

func (s *Service) plan(
	ctx context.Context, q store.Queries, actor access.Actor, campaignID int64, school model.School, content fileContent,
) (Plan, error) {
	p := Plan{Skipped: content.skippedRows, Problems: slices.Clone(content.problems), actor: actor}
	p.mayVoidPassword = func(person accounts.Person) bool { return s.Accounts.MayVoidPassword(actor, person) }
	known, err := q.SchoolsByName(ctx, campaignID)
	if err != nil {
		return Plan{}, fmt.Errorf("listing the schools: %w", err)
	}
	if school.ID != 0 {
		err = p.planTeachers(ctx, q, school, known, content.rows)
	} else {
		err = p.planSchools(ctx, q, campaignID, known, content.rows)
	}
	if err != nil {
		return Plan{}, err
	}
	if len(p.regrouped) == 0 {
		return p, nil
	}
	campaign, err := q.Campaign(ctx, campaignID)
	if err != nil {
		return Plan{}, fmt.Errorf("reading the campaign: %w", err)
	}
	p.Problems = append(p.Problems, problem.All(s.refuseRegrouping(&campaign))...)
	return p, nil
}

// refuseRegrouping refuses changes of district while they would move final or frozen boards.
func (s *Service) refuseRegrouping(campaign *model.Campaign) error {
	if err := campaigns.RefuseIfFinal(campaign); err != nil {
		return err
	}
	return campaigns.RefuseIfFrozen(campaign, s.Now())
}

// addLines plans the lines of a file about the staff in a scope. Each line's problems are reported at its first row.
func (p *Plan) addLines(ctx context.Context, q store.Queries, scope model.Scope, lines []Line, firstRows []row) error {
	people, err := accounts.SchoolStaff(ctx, q, scope)
	if err != nil {
		return fmt.Errorf("listing the staff: %w", err)
	}
	keepAccounts(lines, people, scope.CampaignID)
	for i, line := range lines {
		if err := p.add(ctx, q, firstRows[i], line); err != nil {
			return err
		}
	}
	p.planWithdrawals(people, scope)
	return nil
}

// add works out the outcome for a line's login, and appends the line to the plan.
func (p *Plan) add(ctx context.Context, q store.Queries, at row, line Line) error {
	person, err := accounts.PersonByLogin(ctx, q, line.Login)
	if err != nil {
		return err
	}
	var teachesIn int64
	if line.Classes != nil {
		teachesIn = line.School.ID
	}
	voids, err := person.NeedsFreshLink(ctx, q, teachesIn)
	if err != nil {
		return err
	}
	holder, asks := person.HolderFor(p.actor)
	role, held := person.RoleInSchool(line.School.ID)
	switch {
	case line.Login == "":
		line.Outcome = NoLogin
	case person.Administrator:
		line.Outcome = Administrator
	case person.HasRoleOutside(line.School.CampaignID, line.School.ID):
		p.fail(at, "launch_elsewhere", "Email", line.Login)
	case held && line.heldBy(role):
		line.Outcome = Unchanged
	case voids && !p.mayVoidPassword(person):
		p.fail(at, "fresh_link_needs_administrator", "Email", line.Login)
	case asks:
		line.Outcome, line.Voids, line.Holder = Unconfirmed, voids, holder
	case voids || person.Invited:
		line.Outcome, line.Voids = Invited, voids
	default:
		line.Outcome = Appointed
	}
	p.Lines = append(p.Lines, line)
	return nil
}
