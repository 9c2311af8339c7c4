package onboarding

import (
	"cmp"
	"context"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/storage/store"
)

// planTeachers plans a file of teachers. All rows with the same login become one line.
func (p *Plan) planTeachers(
	ctx context.Context, q store.Queries, school model.School, known map[string]model.NamedSchool, rows []row,
) error {
	classes, err := q.Classes(ctx, school.ID)
	if err != nil {
		return err
	}
	var lines []Line
	var firstRows []row
	lineOf, newLabels := map[string]int{}, map[normalize.Class]string{}
	for _, r := range rows {
		if r.school != "" && known[normalize.Folded(r.school)].ID != school.ID {
			p.fail(r, "roster_other_school", "Value", r.school, "School", school.Name)
			continue
		}
		if _, seen := lineOf[r.login]; !seen || r.login == "" {
			lineOf[r.login] = len(lines)
			lines = append(lines, Line{School: school, Name: r.name, Login: r.login, reach: r.reach})
			firstRows = append(firstRows, r)
		}
		line := &lines[lineOf[r.login]]
		line.Name = cmp.Or(line.Name, r.name)
		line.join(r.reach)
		if r.name != "" && !normalize.Same(r.name, line.Name) {
			p.fail(r, "launch_two_teachers", "Email", r.login, "Name", line.Name)
		}
		for _, label := range r.classes {
			class, stored := classes.Follow(label)
			if !stored {
				read := normalize.ParseClass(label)
				newLabels[read] = cmp.Or(newLabels[read], label)
				class.Label = newLabels[read]
			}
			if slices.Contains(line.Classes, class.Label) {
				continue
			}
			line.Classes = append(line.Classes, class.Label)
			if !stored {
				line.NewClasses = append(line.NewClasses, class.Label)
			}
		}
	}
	return p.addLines(ctx, q, model.Scope{CampaignID: school.CampaignID, SchoolID: school.ID}, lines, firstRows)
}
