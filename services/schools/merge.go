package schools

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"daka/services/access"
	"daka/services/campaigns"
	"daka/services/problem"
	"daka/services/rosters"
	"daka/services/store"
)

// Merger is what merging one school into another does.
type Merger struct {
	From, Into store.School
	Students   []store.Student // as they will be
	Shared     []string        // the classes that both have, which become one
	Staff      []Transfer
}

// Transfer is what becomes of one of the closing school's staff: they teach those of their classes
// that the other school doesn't have, so that nobody gains sight of its students.
type Transfer struct {
	Staff   store.Staff
	Classes []string
	Reduced bool // they lose a class, or were the coordinator
}

// PreviewMerge says what Merge would do, or why it would refuse.
func (s *Service) PreviewMerge(ctx context.Context, actor access.Actor, campaignID, fromID, intoID int64) (merger Merger, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return merger, err
	}
	err = s.Imports.Snapshot(ctx, func(q store.Queries) error {
		merger, err = planMerger(ctx, q, actor, campaignID, fromID, intoID)
		return err
	})
	return merger, err
}

// Merge moves a school's students, with their credits, into another school, and removes it.
func (s *Service) Merge(ctx context.Context, actor access.Actor, campaignID, fromID, intoID int64) error {
	return s.change(ctx, actor, campaignID, func(tx *store.Tx) error {
		if err := campaigns.AmendUnlessFrozen(ctx, tx, campaignID, s.Now()); err != nil {
			return err
		}
		if err := tx.LockStaff(ctx); err != nil {
			return err
		}
		merger, err := planMerger(ctx, tx.Queries, actor, campaignID, fromID, intoID)
		if err != nil {
			return err
		}
		if err := s.moveStudents(ctx, tx, merger); err != nil {
			return err
		}
		if err := tx.DeleteSchool(ctx, fromID); err != nil {
			return err
		}
		if err := moveStaff(ctx, tx, merger); err != nil {
			return err
		}
		detail := fmt.Sprintf("%s → %s: +%d", merger.From.Name, merger.Into.Name, len(merger.Students))
		return tx.Audit(ctx, actor.Did(s.Now(), "school_merge", campaignID, detail))
	})
}

func (s *Service) moveStudents(ctx context.Context, tx *store.Tx, merger Merger) error {
	ids := make([]int64, len(merger.Students))
	for i, student := range merger.Students {
		ids[i] = student.ID
	}
	if _, err := tx.LockStudents(ctx, ids...); err != nil {
		return err
	}
	for _, student := range merger.Students {
		if err := tx.PlaceStudent(ctx, student); err != nil {
			return err
		}
	}
	return tx.MarkChanged(ctx, merger.Into.CampaignID, s.Now().UnixMilli(), ids...)
}

func moveStaff(ctx context.Context, tx *store.Tx, merger Merger) (err error) {
	for _, transfer := range merger.Staff {
		for _, class := range transfer.Classes {
			err = errors.Join(err, tx.AddGrant(ctx, transfer.Staff.ID, store.Grant{SchoolID: merger.Into.ID, Class: class}))
		}
		if transfer.Reduced {
			err = errors.Join(err, tx.AfterLostRole(ctx, transfer.Staff))
		}
	}
	return err
}

func planMerger(ctx context.Context, q store.Queries, actor access.Actor, campaignID, fromID, intoID int64) (m Merger, err error) {
	if m.From, err = actor.School(ctx, q, access.Administrator, campaignID, fromID); err != nil {
		return m, err
	}
	m.Into, err = actor.School(ctx, q, access.Administrator, campaignID, intoID)
	if problem.Is(err, problem.NotFound) || fromID == intoID {
		return m, problem.InField("into", "merge_target")
	}
	if err != nil {
		return m, err
	}
	leaving, leavingErr := q.KnownClasses(ctx, fromID)
	staying, stayingErr := q.KnownClasses(ctx, intoID)
	if err := errors.Join(leavingErr, stayingErr); err != nil {
		return m, err
	}
	twins := map[string]string{} // the other school's spelling of each class that both have
	for _, class := range leaving {
		if at := slices.IndexFunc(staying, func(other string) bool { return rosters.SameSpelling(class, other) }); at >= 0 {
			twins[class], m.Shared = staying[at], append(m.Shared, staying[at])
		}
	}
	if err := m.planStudents(ctx, q, twins); err != nil {
		return m, err
	}
	err = m.planStaff(ctx, q, leaving, twins)
	return m, err
}

func (m *Merger) planStudents(ctx context.Context, q store.Queries, twins map[string]string) error {
	residents, err := q.StudentsOfSchool(ctx, m.Into.ID)
	if err != nil {
		return err
	}
	classmates := map[string][]store.Student{}
	for _, resident := range residents {
		classmates[resident.Class] = append(classmates[resident.Class], resident)
	}
	if m.Students, err = q.StudentsOfSchool(ctx, m.From.ID); err != nil {
		return err
	}
	var clashes problem.List
	for i := range m.Students {
		student := &m.Students[i]
		student.SchoolID = m.Into.ID
		if twin, shared := twins[student.Class]; shared {
			student.Class = twin
			if fault := clash(*student, classmates[twin]); fault != nil {
				clashes.Add(fault)
			}
		}
	}
	const mostNamed = 10
	if len(clashes) > mostNamed {
		clashes = append(clashes[:mostNamed], problem.New(problem.Conflict, "merge_more_clashes"))
	}
	return clashes.Err()
}

// clash finds a classmate whom an import couldn't tell from the student.
func clash(student store.Student, classmates []store.Student) *problem.Problem {
	for _, other := range classmates {
		switch {
		case student.Number == "" || other.Number == "":
			if rosters.SameSpelling(student.Name, other.Name) {
				return problem.New(problem.Conflict, "merge_name_clash", "Class", student.Class, "Name", student.Name)
			}
		case student.NumberHash == other.NumberHash && rosters.SameSpelling(student.Number, other.Number):
			return problem.New(problem.Conflict, "merge_number_clash",
				"Class", student.Class, "Number", student.Number, "Name", student.Name, "Other", other.Name)
		}
	}
	return nil
}

func (m *Merger) planStaff(ctx context.Context, q store.Queries, classes []string, twins map[string]string) error {
	accounts, err := q.StaffOfSchool(ctx, m.From.ID)
	if err != nil {
		return err
	}
	posts, err := q.Posts(ctx, accounts...)
	for _, staff := range accounts {
		for _, post := range posts[staff.ID] {
			if post.SchoolID != m.From.ID {
				continue
			}
			held := post.Classes
			if post.Coordinates() {
				held = classes
			}
			kept := slices.DeleteFunc(slices.Clone(held), func(class string) bool { return twins[class] != "" })
			m.Staff = append(m.Staff, Transfer{staff, kept, post.Coordinates() || len(kept) < len(held)})
		}
	}
	return err
}
