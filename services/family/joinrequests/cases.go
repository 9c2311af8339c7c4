package joinrequests

import (
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/core/enrolment"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/confirm"
	"daka/services/storage/store"
)

// Caution is a reason why a request is approved singly. Its value is the end of a message key.
type Caution string

// The cautions.
const (
	HasPhone  Caution = "has_phone" // the child has signed in before, in any campaign
	Rivalled  Caution = "rivalled"  // another waiting request may be for the same child
	Namesakes Caution = "namesakes" // two classmates have the name
	Unlisted  Caution = "unlisted"  // the class's roster lacks the name
	NoClass   Caution = "no_class"  // the school has no such class
	Elsewhere Caution = "elsewhere" // the name is in another class
)

// Choice says whom an approval is for. The zero Choice leaves that to the name.
type Choice struct {
	StudentID int64
	New       bool
}

// Case is a waiting request, with what approving it would do.
type Case struct {
	enrolment.Request
	Child    model.Student // whose record it would open; zero if it adds a child, or staff must choose
	Adds     bool
	Cautions []Caution
	Rivals   []enrolment.Request

	matches    []model.Student
	admissions []model.Admission // of Child
}

// Decided reports whether it is known whom the request is for.
func (c Case) Decided() bool { return c.Adds || c.Child.ID != 0 }

// Plain reports whether the request may be approved together with others.
func (c Case) Plain() bool { return c.Decided() && len(c.Cautions) == 0 }

// MayAdd reports whether a new child of this name could be told from their classmates.
func (c Case) MayAdd() bool { return len(c.matches) == 0 }

// Digest covers whom the approval is for, and everything that staff were warned of.
func (c Case) Digest() confirm.Digest {
	var others []int64
	for _, rival := range c.Rivals {
		others = append(others, rival.ID)
	}
	for _, admission := range c.admissions {
		others = append(others, -admission.ID)
	}
	return confirm.DigestOf(c.ID, c.SchoolID, c.Class, c.Child.ID, c.Child.Name, c.Child.Class, c.Adds, c.Cautions, others)
}

// desk is one school's waiting requests, with the students whom they may be for.
type desk struct {
	q        store.Queries
	requests []enrolment.Request
	classes  model.Classes
	students []model.Student
	named    map[string][]model.Student     // by each present and former name, folded
	asked    map[string][]enrolment.Request // by folded name
	names    map[int64][]string             // each student's keys in named
}

func openDesk(ctx context.Context, q store.Queries, schoolID int64, now time.Time) (d *desk, err error) {
	d = &desk{q: q, named: map[string][]model.Student{}, asked: map[string][]enrolment.Request{}, names: map[int64][]string{}}
	if d.requests, d.classes, err = enrolment.Requests(ctx, q, schoolID, now); err != nil || len(d.requests) == 0 {
		return d, err
	}
	for _, request := range d.requests {
		name := normalize.Folded(request.Name)
		d.asked[name] = append(d.asked[name], request)
	}
	if d.students, err = q.StudentsOfSchool(ctx, schoolID); err != nil {
		return nil, fmt.Errorf("loading the school's students: %w", err)
	}
	former, err := q.FormerDetailsIn(ctx, model.Scope{SchoolID: schoolID})
	if err != nil {
		return nil, fmt.Errorf("loading former names: %w", err)
	}
	for _, was := range former {
		d.names[was.StudentID] = append(d.names[was.StudentID], normalize.Folded(was.Name))
	}
	for _, student := range d.students {
		d.names[student.ID] = slices.Compact(slices.Sorted(slices.Values(append(d.names[student.ID], normalize.Folded(student.Name)))))
		for _, name := range d.names[student.ID] {
			d.named[name] = append(d.named[name], student)
		}
	}
	return d, nil
}

// caseOf works out what approving a request for a choice would do. A chosen student must be one of the desk's.
func (d *desk) caseOf(ctx context.Context, request enrolment.Request, choice Choice) (Case, error) {
	c := Case{Request: request}
	namesakes := d.named[normalize.Folded(request.Name)]
	c.matches = slices.DeleteFunc(slices.Clone(namesakes), func(s model.Student) bool { return !d.classes.Same(s.Class, request.Class) })
	listed := slices.ContainsFunc(d.students, func(s model.Student) bool { return s.JoinedAt == 0 && s.Class == request.Class })
	switch {
	case choice.StudentID != 0:
		c.Child = d.students[slices.IndexFunc(d.students, func(s model.Student) bool { return s.ID == choice.StudentID })]
	case len(c.matches) == 1 && c.matches[0].Class == request.Class:
		c.Child = c.matches[0]
	case c.MayAdd():
		c.Adds = choice.New || !listed && !request.NoClass
	}
	hasPhone, err := c.findPhones(ctx, d.q)
	if err != nil {
		return Case{}, err
	}
	c.Rivals = d.rivalsOf(c)
	caution := func(caution Caution, applies bool) {
		if applies {
			c.Cautions = append(c.Cautions, caution)
		}
	}
	caution(HasPhone, hasPhone)
	caution(Rivalled, len(c.Rivals) > 0)
	caution(Namesakes, len(c.matches) > 1)
	caution(NoClass, request.NoClass)
	caution(Unlisted, listed && c.MayAdd())
	caution(Elsewhere, len(c.matches) == 1 && c.matches[0].Class != request.Class ||
		c.MayAdd() && len(namesakes) > 0 && (listed || request.NoClass))
	return c, nil
}

// findPhones loads the child's admissions, and reports whether any phone has signed the child in.
func (c *Case) findPhones(ctx context.Context, q store.Queries) (bool, error) {
	if c.Child.ID == 0 {
		return false, nil
	}
	records, err := q.StudentsOfChild(ctx, c.Child.ChildID)
	if err != nil {
		return false, fmt.Errorf("listing the child's records: %w", err)
	}
	if c.admissions, err = q.AdmissionsOfChild(ctx, c.Child.ChildID); err != nil {
		return false, fmt.Errorf("listing the child's admissions: %w", err)
	}
	used := func(s model.Student) bool { return s.SignedInAt != 0 || s.Consented() }
	if len(c.admissions) > 0 || slices.ContainsFunc(records, used) {
		return true, nil
	}
	// A child whose earlier campaigns were purged may still be signed in from them.
	signedIn, err := q.HasEarlierSignIn(ctx, c.Child.ChildID)
	if err != nil {
		return false, fmt.Errorf("looking for earlier sign-ins: %w", err)
	}
	return signedIn, nil
}

// rivalsOf lists the other requests that use the name asked for or one of the child's, and that are for this class or an unknown one.
func (d *desk) rivalsOf(c Case) (rivals []enrolment.Request) {
	names := append([]string{normalize.Folded(c.Name)}, d.names[c.Child.ID]...)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		for _, other := range d.asked[name] {
			near := other.NoClass || c.NoClass || d.classes.Same(other.Class, c.Class) || c.Child.ID != 0 && other.Class == c.Child.Class
			if other.ID != c.ID && near {
				rivals = append(rivals, other)
			}
		}
	}
	return rivals
}
