package classes

import (
	"context"
	"maps"
	"slices"
	"strings"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
)

// byClass groups students by class label, each group sorted by number and name.
func byClass(students []model.Student) map[string][]model.Student {
	normalize.Sort(students, func(student model.Student) string { return strings.TrimSpace(student.Number + " " + student.Name) })
	members := map[string][]model.Student{}
	for _, student := range students {
		members[student.Class] = append(members[student.Class], student)
	}
	return members
}

// classNames returns the class labels in members and in more, ordered by grade and class number.
func (s *Service) classNames(ctx context.Context, schoolID int64, members map[string][]model.Student, more ...string) ([]string, error) {
	known, err := s.DB.KnownClasses(ctx, schoolID)
	if err != nil {
		return nil, err
	}
	names := slices.DeleteFunc(known, func(name string) bool { return members[name] == nil && !slices.Contains(more, name) })
	for _, name := range slices.Concat(more, slices.Sorted(maps.Keys(members))) {
		if !slices.Contains(names, name) { // the class has no students yet, or was renamed a moment ago
			names = append(names, name)
		}
	}
	return names, nil
}
