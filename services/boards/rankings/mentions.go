package rankings

import (
	"cmp"
	"context"

	"daka/services/domain/scoring"
)

// Mentionable is a school or a class, and whether a bulletin may name it.
type Mentionable struct {
	ID            int64
	School, Class string
	Allowed       bool
}

// Mentionables lists every school and every class by ID, as the rule for what is public now treats them in a period.
// A school that was merged away is listed as its successor.
func (v View) Mentionables(ctx context.Context, period scoring.Period) (schools, classes map[int64]Mentionable, err error) {
	t, err := v.table(ctx, endedSlot(v.campaign, period))
	if err != nil {
		return nil, nil, err
	}
	if t.directory.partial {
		return nil, nil, delayed(errPartial)
	}
	schools, classes = map[int64]Mentionable{}, map[int64]Mentionable{}
	for _, school := range t.entrants(Query{Kind: PerStudent}) {
		schools[school.ID] = Mentionable{ID: school.ID, School: school.name, Allowed: t.directory.rule.Mentions(school.ID)}
	}
	for closed, successor := range t.directory.closed {
		schools[closed] = cmp.Or(schools[closed], schools[successor])
	}
	for _, class := range t.entrants(Query{Kind: Classes}) {
		classes[class.ID] = Mentionable{ID: class.ID, School: class.school.School, Class: class.name, Allowed: t.mentions(Classes, class)}
	}
	return schools, classes, nil
}
