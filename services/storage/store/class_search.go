package store

import (
	"context"
	"strings"

	"daka/services/domain/model"
)

const selectFoundClasses = `
	SELECT classes.id, schools.id, schools.name, classes.label FROM classes JOIN schools ON schools.id = classes.school_id`

func foundClassFields(c *model.FoundClass) []any {
	return []any{&c.ID, &c.SchoolID, &c.School, &c.Label}
}

// SearchClasses returns the first classes in scope whose label or school matches every word, and whose label matches at least one.
func (q Queries) SearchClasses(ctx context.Context, scope model.Scope, words []SearchWord, limit int) ([]model.FoundClass, error) {
	var where whereClause
	addIfSet(&where, "schools.campaign_id = ", scope.CampaignID)
	addIfSet(&where, "schools.id = ", scope.SchoolID)
	where.addClasses(scope.Classes)
	inLabel := make([]string, len(words))
	for i, word := range words {
		inLabel[i] = where.classTest(q.dialect, word)
		where.conditions = append(where.conditions, "("+inLabel[i]+" OR "+where.schoolTest(q.dialect, word)+")")
	}
	where.conditions = append(where.conditions, "("+strings.Join(inLabel, " OR ")+")", classInUse)
	query := selectFoundClasses + where.text() + ` ORDER BY schools.id, classes.grade, classes.number, classes.id LIMIT ` + where.bind(limit)
	return all(ctx, q.unprepared(), foundClassFields, query, where.args...)
}
