package schools

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

func planMerger(ctx context.Context, q store.Queries, actor access.Actor, asked Merging) (m Merger, err error) {
	if m.From, err = actor.School(ctx, q, access.Administrator, asked.CampaignID, asked.FromID); err != nil {
		return m, err
	}
	m.Into, err = actor.School(ctx, q, access.Administrator, asked.CampaignID, asked.IntoID)
	if problem.Is(err, problem.NotFound) || asked.FromID == asked.IntoID {
		return m, problem.InField("into", "merge_target")
	}
	if err != nil {
		return m, err
	}
	barred, err := q.BarredSchools(ctx, asked.CampaignID)
	for _, school := range []model.School{m.From, m.Into} {
		if slices.Contains(barred, school.ID) {
			return m, problem.InField("into", "merge_barred", "School", school.Name)
		}
	}
	if err != nil {
		return m, err
	}
	if err := m.planClasses(ctx, q, asked.Apart); err != nil {
		return m, err
	}
	err = errors.Join(m.planEnrolment(ctx, q), m.planStaff(ctx, q))
	return m, err
}

func (m *Merger) planClasses(ctx context.Context, q store.Queries, apart bool) error {
	leaving, leavingErr := q.Classes(ctx, m.From.ID)
	staying, stayingErr := q.Classes(ctx, m.Into.ID)
	if err := errors.Join(leavingErr, stayingErr); err != nil {
		return err
	}
	labels, members := staying.Labels(), map[int64][]model.Student{}
	for _, class := range leaving {
		students, err := q.StudentsOfClasses(ctx, class)
		twin, shared := staying.Find(class.Label)
		if err == nil && shared && members[twin.ID] == nil {
			members[twin.ID], err = q.StudentsOfClasses(ctx, twin)
		}
		if err != nil {
			return err
		}
		now := class
		now.SchoolID = m.Into.ID
		switch {
		case shared && !apart && !clash(students, members[twin.ID]):
			now, m.Shared, members[twin.ID] = twin, append(m.Shared, twin.Label), append(members[twin.ID], students...)
		case shared:
			now.Label = labelApart(class.Label, m.From.Name, slices.Concat(labels, leaving.Labels()))
			m.Apart = append(m.Apart, now.Label)
		}
		labels, m.classes = append(labels, now.Label), append(m.classes, classMove{was: class, now: now})
		for _, student := range students {
			student.SchoolID, student.Class = m.Into.ID, now.Label
			m.Students = append(m.Students, student)
		}
	}
	return nil
}

func labelApart(label, school string, taken []string) string {
	apart := normalize.ClassOfSchool(label, school)
	for i := 2; slices.Contains(taken, apart); i++ {
		apart = normalize.ClassOfSchool(label, strconv.Itoa(i))
	}
	return apart
}

// clash reports whether an import couldn't tell some student from a new classmate.
func clash(students, classmates []model.Student) bool {
	return slices.ContainsFunc(students, func(student model.Student) bool {
		return slices.ContainsFunc(classmates, func(other model.Student) bool {
			if student.Number == "" || other.Number == "" {
				return normalize.Same(student.Name, other.Name)
			}
			return student.NumberKey() == other.NumberKey()
		})
	})
}

// planEnrolment adds the two sizes if either is locked, since the remaining school gains all of the other's credits.
func (m *Merger) planEnrolment(ctx context.Context, q store.Queries) error {
	sizes, err := q.SchoolSizes(ctx, m.Into.CampaignID)
	sizes = slices.DeleteFunc(sizes, func(size model.SchoolSize) bool { return size.SchoolID != m.From.ID && size.SchoolID != m.Into.ID })
	if err == nil && sizes[0].Locked+sizes[1].Locked > 0 {
		m.Enrolment = sizes[0].Size() + sizes[1].Size()
	}
	return err
}

func (m *Merger) planStaff(ctx context.Context, q store.Queries) error {
	accounts, err := q.StaffOfSchool(ctx, m.From.ID)
	if err != nil {
		return err
	}
	posts, err := q.SchoolRoles(ctx, accounts...)
	for _, staff := range accounts {
		for _, post := range posts[staff.ID] {
			if post.SchoolID != m.From.ID {
				continue
			}
			var kept []string
			for _, move := range m.classes {
				// A grant of no class would be one of the whole school.
				held := post.Coordinates() && move.now.Label != "" || slices.Contains(post.Classes, move.was.Label)
				if held && move.now.ID == move.was.ID {
					kept = append(kept, move.now.Label)
				}
			}
			m.Staff = append(m.Staff, Transfer{Staff: staff, Classes: kept, Reduced: post.Coordinates() || len(kept) < len(post.Classes)})
		}
	}
	return err
}
