package joinrequests

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"daka/services/core/access"
	"daka/services/core/enrolment"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Inbox is what a class's page shows of requests.
type Inbox struct {
	Link      ClassLink // zero if the school has no such class
	Cases     []Case
	Approvals []Approval // the latest first
}

// Approval is an admission, with the child's record in one campaign.
type Approval struct {
	model.Admission
	Student model.Student
}

// Inbox returns the link, the waiting requests and the approvals of the class with a present label.
func (s *Service) Inbox(ctx context.Context, actor access.Actor, campaignID, schoolID int64, label string) (inbox Inbox, err error) {
	err = s.DB.Read(ctx, func(q store.Queries) error {
		if _, err := actor.School(ctx, q, access.Teacher, campaignID, schoolID); err != nil {
			return err
		}
		if _, scope := actor.RoleIn(campaignID); !scope.Holds(schoolID, label) {
			return problem.New(problem.Forbidden, "forbidden")
		}
		d, err := openDesk(ctx, q, schoolID, s.Now())
		if err != nil {
			return err
		}
		for _, request := range d.requests {
			if request.Class != label {
				continue
			}
			c, err := d.caseOf(ctx, request, Choice{})
			if err != nil {
				return err
			}
			inbox.Cases = append(inbox.Cases, c)
		}
		class, found := d.classes.Find(label)
		if !found || label == "" {
			return nil
		}
		if inbox.Link, _, err = s.classLink(ctx, q, actor, campaignID, schoolID, label); err != nil {
			return err
		}
		inbox.Approvals, err = approvalsIn(ctx, q, class)
		return err
	})
	return inbox, err
}

func approvalsIn(ctx context.Context, q store.Queries, class model.Class) ([]Approval, error) {
	students, err := q.StudentsOfClasses(ctx, class)
	if err != nil {
		return nil, fmt.Errorf("loading the class: %w", err)
	}
	byChild, ids := map[int64]model.Student{}, make([]int64, len(students))
	for i, student := range students {
		byChild[student.ChildID], ids[i] = student, student.ChildID
	}
	admissions, err := q.AdmissionsOfChildren(ctx, ids)
	if err != nil {
		return nil, fmt.Errorf("listing the admissions: %w", err)
	}
	approvals := make([]Approval, len(admissions))
	for i, admission := range admissions {
		approvals[i] = Approval{Admission: admission, Student: byChild[admission.ChildID]}
	}
	return approvals, nil
}

// Queues counts the waiting requests in the actor's scope: by class in one school, or by school if an administrator names none.
// Where most are left to the coordinator comes first.
func (s *Service) Queues(ctx context.Context, actor access.Actor, campaignID, schoolID int64) (model.School, []model.RequestQueue, error) {
	scope, err := actor.Require(access.Teacher, campaignID)
	if err != nil {
		return model.School{}, nil, err
	}
	if schoolID = cmp.Or(schoolID, scope.SchoolID); schoolID == 0 {
		queues, err := enrolment.RequestsBySchool(ctx, s.DB.Queries, campaignID, s.Now())
		return model.School{}, queues, err
	}
	school, err := actor.School(ctx, s.DB.Queries, access.Teacher, campaignID, schoolID)
	if err != nil {
		return model.School{}, nil, err
	}
	requests, _, err := enrolment.Requests(ctx, s.DB.Queries, schoolID, s.Now())
	if err != nil {
		return model.School{}, nil, err
	}
	var queues []model.RequestQueue
	index := map[string]int{}
	for _, request := range requests {
		if !scope.Holds(schoolID, request.Class) {
			continue
		}
		if _, seen := index[request.Class]; !seen {
			index[request.Class] = len(queues)
			queues = append(queues, model.RequestQueue{
				SchoolID: schoolID, Name: request.Class, NoClass: request.NoClass, NoTeacher: request.NoTeacher,
			})
		}
		queue := &queues[index[request.Class]]
		queue.Waiting++
		if request.Overdue {
			queue.Overdue++
		}
	}
	slices.SortStableFunc(queues, func(a, b model.RequestQueue) int { return cmp.Compare(b.ForCoordinator(), a.ForCoordinator()) })
	return school, queues, nil
}

// Review is a Case, with what staff may choose instead.
type Review struct {
	Case
	School     model.School
	Candidates []model.Student // those who have the name, and then the rest of the class
	Classes    []string        // the school's, for a request whose class it doesn't have
}

// Review says what approving one request for a choice would do.
func (s *Service) Review(ctx context.Context, actor access.Actor, campaignID, id int64, choice Choice) (review Review, err error) {
	err = s.DB.Read(ctx, func(q store.Queries) (err error) {
		review, err = s.review(ctx, q, actor, campaignID, id, choice)
		return err
	})
	return review, err
}

func (s *Service) review(ctx context.Context, q store.Queries, actor access.Actor, campaignID, id int64, choice Choice) (Review, error) {
	scope, err := actor.Require(access.Teacher, campaignID)
	if err != nil {
		return Review{}, err
	}
	stored, err := q.JoinRequest(ctx, id)
	if errors.Is(err, store.ErrNotFound) || err == nil && stored.CampaignID != campaignID {
		return Review{}, errNotWaiting()
	}
	if err != nil {
		return Review{}, fmt.Errorf("loading the request: %w", err)
	}
	school, err := actor.School(ctx, q, access.Teacher, campaignID, stored.SchoolID)
	if err != nil {
		return Review{}, err
	}
	d, err := openDesk(ctx, q, school.ID, s.Now())
	if err != nil {
		return Review{}, err
	}
	at := slices.IndexFunc(d.requests, func(r enrolment.Request) bool { return r.ID == id })
	if at < 0 {
		return Review{}, errNotWaiting()
	}
	request := d.requests[at]
	if !scope.Holds(school.ID, request.Class) {
		return Review{}, problem.New(problem.Forbidden, "forbidden")
	}
	review := Review{School: school, Candidates: d.candidates(request, scope)}
	if choice.StudentID != 0 {
		if _, err := actor.Student(ctx, q, access.Teacher, campaignID, choice.StudentID); err != nil {
			return Review{}, err
		}
		if !slices.ContainsFunc(d.students, func(s model.Student) bool { return s.ID == choice.StudentID }) {
			return Review{}, problem.New(problem.NotFound, "no_student")
		}
	}
	if request.NoClass {
		review.Classes = slices.DeleteFunc(d.classes.Labels(), func(label string) bool { return label == "" })
	}
	review.Case, err = d.caseOf(ctx, request, choice)
	return review, err
}

func (d *desk) candidates(request enrolment.Request, scope model.Scope) []model.Student {
	named := d.named[normalize.Folded(request.Name)]
	rest := slices.DeleteFunc(slices.Clone(d.students), func(s model.Student) bool {
		return s.Class != request.Class || slices.ContainsFunc(named, func(other model.Student) bool { return other.ID == s.ID })
	})
	normalize.Sort(rest, func(s model.Student) string { return s.Name })
	return slices.DeleteFunc(slices.Concat(named, rest), func(s model.Student) bool { return !scope.Holds(s.SchoolID, s.Class) })
}

func errNotWaiting() error { return problem.New(problem.NotFound, "request_not_waiting") }
