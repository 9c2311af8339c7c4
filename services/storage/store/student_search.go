package store

import (
	"context"

	"daka/services/domain/model"
)

// SearchWord is one word of a search for students, spelt as each kind of column would store it.
type SearchWord struct {
	Text       string // sought in the name, the class and the school
	Number     string
	NumberHash string  // of a national ID, which matches nothing else
	SchoolIDs  []int64 // the schools that the word names in pinyin
}

// SearchStudents returns one page of the students in scope who match every word. Students whose whole name or number is one of the
// words come first, and the rest follow in the order that they were added.
func (q Queries) SearchStudents(ctx context.Context, scope model.Scope, words []SearchWord, page int) (model.Paged[model.Student], error) {
	var where whereClause
	where.addScope(scope)
	order := " ORDER BY "
	for _, word := range words {
		where.addWord(q.dialect, word)
		name := where.respelt("s.name", word.Text)
		order += "(" + name + " = " + where.bind(word.Text) + " OR s.number = " + where.bind(word.Number) + ") DESC, "
		if len(word.SchoolIDs) > 0 { // a child called Li Ming comes before the children of 黎明小学
			order += "(" + name + where.contains(q.dialect, word.Text) + ") DESC, "
		}
	}
	query := selectStudents + where.text() + order + "s.id" + where.page(page)
	return paged(ctx, q.unprepared(), page, studentFields, query, where.args...)
}
