package schools

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

func planMerger(ctx context.Context, q store.Queries, actor access.Actor, asked MergeRequest) (m Merger, err error) {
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
	if err != nil {
		return m, fmt.Errorf("listing the barred schools: %w", err)
	}
	for _, school := range []model.School{m.From, m.Into} {
		if slices.Contains(barred, school.ID) {
			return m, problem.InField("into", "merge_barred", "School", school.Name)
		}
	}
	if err := m.planClasses(ctx, q, asked.Apart); err != nil {
		return m, fmt.Errorf("planning the classes: %w", err)
	}
	if err := m.planEnrolment(ctx, q); err != nil {
		return m, fmt.Errorf("planning the enrolment: %w", err)
	}
	if err := m.planStaff(ctx, q); err != nil {
		return m, fmt.Errorf("planning the staff: %w", err)
	}
	return m, nil
}

func (m *Merger) planClasses(ctx context.Context, q store.Queries, apart bool) error {
	leaving, err := q.Classes(ctx, m.From.ID)
	if err != nil {
		return err
	}
	staying, err := q.Classes(ctx, m.Into.ID)
	if err != nil {
		return err
	}
	labels := staying.Labels()
	members := map[int64][]model.Student{}
	for _, class := range leaving {
		students, err := q.StudentsOfClasses(ctx, class)
		if err != nil {
			return err
		}
		twin, shared := staying.Find(class.Label)
		if shared && members[twin.ID] == nil {
			if members[twin.ID], err = q.StudentsOfClasses(ctx, twin); err != nil {
				return err
			}
		}
		now := class
		now.SchoolID = m.Into.ID
		switch {
		case shared && !apart && !clash(students, members[twin.ID]):
			now = twin
			m.Shared = append(m.Shared, twin.Label)
			members[twin.ID] = append(members[twin.ID], students...)
		case shared:
			now.Label = labelApart(class.Label, m.From.Name, slices.Concat(labels, leaving.Labels()))
			m.Apart = append(m.Apart, now.Label)
		}
		labels = append(labels, now.Label)
		m.classes = append(m.classes, classMove{was: class, now: now})
		for _, student := range students {
			student.SchoolID, student.Class = m.Into.ID, now.Label
			m.Students = append(m.Students, student)
		}
	}
	return nil
}

// labelApart returns an unused label for a class that stays separate, by adding its old school's name or a number.
func labelApart(label, school string, taken []string) string {
	apart := normalize.ClassOfSchool(label, school)
	for i := 2; slices.Contains(taken, apart); i++ {
		apart = normalize.ClassOfSchool(label, strconv.Itoa(i))
	}
	return apart
}

// clash reports whether a roster import couldn't tell one of the students from one of their new classmates.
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

// planEnrolment adds the two schools' sizes if either is locked, since the remaining school gains all of the other's credits.
func (m *Merger) planEnrolment(ctx context.Context, q store.Queries) error {
	sizes, err := q.SchoolSizes(ctx, m.Into.CampaignID)
	if err != nil {
		return err
	}
	sizes = slices.DeleteFunc(sizes, func(size model.SchoolSize) bool { return size.SchoolID != m.From.ID && size.SchoolID != m.Into.ID })
	if sizes[0].Locked+sizes[1].Locked == 0 {
		return nil
	}
	for _, size := range sizes {
		m.Enrolment, m.late = m.Enrolment+size.Size(), m.late.Plus(size.LockedLate)
		if size.Locked != 0 {
			continue
		}
		classes, err := q.ClassSizesOfSchool(ctx, size.SchoolID)
		if err != nil {
			return err
		}
		for _, class := range classes {
			m.late = m.late.Plus(class.Late)
		}
	}
	return nil
}

func (m *Merger) planStaff(ctx context.Context, q store.Queries) error {
	accounts, err := q.StaffOfSchool(ctx, m.From.ID)
	if err != nil {
		return err
	}
	roles, err := q.SchoolRoles(ctx, accounts...)
	if err != nil {
		return err
	}
	for _, staff := range accounts {
		for _, role := range roles[staff.ID] {
			if role.SchoolID != m.From.ID {
				continue
			}
			var kept []string
			for _, move := range m.classes {
				// A grant with an empty label would cover the whole school.
				held := role.Coordinates() && move.now.Label != "" || slices.Contains(role.Classes, move.was.Label)
				if held && move.now.ID == move.was.ID {
					kept = append(kept, move.now.Label)
				}
			}
			m.Staff = append(m.Staff, Transfer{Staff: staff, Classes: kept, Reduced: role.Coordinates() || len(kept) < len(role.Classes)})
		}
	}
	return nil
}
