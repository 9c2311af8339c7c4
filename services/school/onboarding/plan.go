package onboarding

import (
	"context"
	"slices"

	"daka/services/core/access"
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
}

// Outcome is what an import does for one line.
type Outcome string

// The outcomes.
const (
	Invited       Outcome = "invited"       // they get a link that sets a password
	Appointed     Outcome = "appointed"     // they have an account, and gain the role
	Unchanged     Outcome = "unchanged"     // they have the role
	Administrator Outcome = "administrator" // and so need none
	NoEmail       Outcome = "no_email"
)

// Line is one school with one coordinator, or one teacher.
type Line struct {
	School      model.School // as it will be; without an id if it is new
	WasDistrict string
	Name, Email string
	Classes     []string
	NewClasses  []string // those of them that the school doesn't have yet
	Outcome     Outcome
	Voids       bool // they are Invited although they have a password, which the new role ends
}

// Plan is what importing a file would do. It can't be applied while it has problems.
type Plan struct {
	Lines       []Line
	Withdrawals []Withdrawal
	Passed      []skipped.Entry
	Problems    problem.List

	added, regrouped []model.School
	mayVoidPassword  func(accounts.Person) bool
}

// NewSchools counts the schools that the plan adds.
func (p Plan) NewSchools() int { return len(p.added) }

// Regrouped counts the schools whose district it changes.
func (p Plan) Regrouped() int { return len(p.regrouped) }

// Count counts the lines that have an outcome.
func (p Plan) Count(outcome Outcome) (count int) {
	for _, line := range p.Lines {
		if line.Outcome == outcome {
			count++
		}
	}
	return count
}

// Digest is equal for two plans that do the same.
func (p Plan) Digest() confirm.Digest {
	var withdrawals []confirm.Digest
	for _, withdrawal := range p.Withdrawals {
		withdrawals = append(withdrawals, confirm.DigestOf(withdrawal.post.SchoolID, withdrawal.Email, withdrawal.classes))
	}
	return confirm.DigestOf(p.Lines, withdrawals)
}

func (p *Plan) fail(at row, key string, args ...any) {
	p.Problems.Add(problem.New(problem.Invalid, key, args...).At(at.sheet, at.line))
}

func (s *Service) plan(
	ctx context.Context, q store.Queries, actor access.Actor, campaignID int64, school model.School, content reading,
) (Plan, error) {
	p := Plan{Passed: content.passed, Problems: slices.Clone(content.problems)}
	p.mayVoidPassword = func(person accounts.Person) bool { return s.Accounts.MayVoidPassword(actor, person) }
	known, err := q.SchoolsByName(ctx, campaignID)
	switch {
	case err != nil:
	case school.ID != 0:
		err = p.planTeachers(ctx, q, school, known, content.rows)
	default:
		err = p.planSchools(ctx, q, campaignID, known, content.rows)
	}
	return p, err
}

// add finds what becomes of a line's address.
func (p *Plan) add(ctx context.Context, q store.Queries, at row, line Line) error {
	person, err := accounts.PersonAt(ctx, q, line.Email)
	if err != nil {
		return err
	}
	var teachesIn int64
	if line.Classes != nil {
		teachesIn = line.School.ID
	}
	voids, err := person.NeedsFreshLink(ctx, q, teachesIn)
	post, held := person.RoleInSchool(line.School.ID)
	lacks := func(class string) bool { return !slices.Contains(post.Classes, class) }
	switch {
	case line.Email == "":
		line.Outcome = NoEmail
	case person.Administrator:
		line.Outcome = Administrator
	case person.Elsewhere(line.School.CampaignID, line.School.ID):
		p.fail(at, "launch_elsewhere", "Email", line.Email)
	case held && (post.Coordinates() || line.Classes != nil && !slices.ContainsFunc(line.Classes, lacks)):
		line.Outcome = Unchanged
	case voids && !p.mayVoidPassword(person):
		p.fail(at, "fresh_link_needs_administrator", "Email", line.Email)
	case voids || person.Invited:
		line.Outcome, line.Voids = Invited, voids
	default:
		line.Outcome = Appointed
	}
	p.Lines = append(p.Lines, line)
	return err
}
