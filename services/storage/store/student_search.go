package store

import (
	"context"
	"strconv"
	"strings"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
)

// SearchWord is one word of a search for students, spelt as each kind of column would store it.
type SearchWord struct {
	Text       string // sought in the name, the class and the school
	Number     string
	NumberHash string // of a national ID, which matches nothing else
}

// SearchStudents returns one page of the students in scope who match every word. Those with a
// word as their whole name or number come first, and otherwise they stand in the order added.
func (q Queries) SearchStudents(ctx context.Context, scope model.Scope, words []SearchWord, page int) (model.Paged[model.Student], error) {
	var where searchClause
	where.addScope(scope)
	order := " ORDER BY "
	for _, word := range words {
		where.addWord(q.dialect, word)
		order += "(s.name = " + where.bind(word.Text) + " OR s.number = " + where.bind(word.Number) + ") DESC, "
	}
	query := selectStudents + where.text() + order + "s.id" + where.page(page)
	students, err := all(ctx, q.unprepared(), studentFields, query, where.args...)
	return model.NewPaged(students, page), err
}

// searchClause builds a WHERE clause. Values are always bound, so the set of texts stays finite.
type searchClause struct {
	tests []string
	args  []any
}

func (c *searchClause) bind(value any) string {
	c.args = append(c.args, value)
	return "$" + strconv.Itoa(len(c.args))
}

func addIfSet[T comparable](c *searchClause, test string, value T) {
	var unset T
	if value != unset {
		c.tests = append(c.tests, test+c.bind(value))
	}
}

func (c *searchClause) addScope(scope model.Scope) {
	if scope.SchoolID == 0 {
		c.tests = append(c.tests, "s.campaign_id = "+c.bind(scope.CampaignID))
		return
	}
	// Testing the school's campaign, not the student's, keeps SQLite on the school's index.
	c.tests = append(c.tests, "s.school_id = "+c.bind(scope.SchoolID), "schools.campaign_id = "+c.bind(scope.CampaignID))
	if scope.Classes != nil {
		classes := make([]string, len(scope.Classes))
		for i, class := range scope.Classes {
			classes[i] = c.bind(class)
		}
		c.tests = append(c.tests, "classes.label IN ("+strings.Join(classes, ", ")+")")
	}
}

var searchWildcards = strings.NewReplacer(`!`, `!!`, `%`, `!%`, `_`, `!_`)

func (c *searchClause) addWord(d *dialect, word SearchWord) {
	if word.NumberHash != "" {
		c.tests = append(c.tests, "s.number_hash = "+c.bind(word.NumberHash))
		return
	}
	// SQLite's LIKE ignores the case of ASCII letters only, and so does ILIKE in the C collation.
	like := " LIKE "
	if d == postgres {
		like = ` COLLATE "C" ILIKE `
	}
	contains := func(text string) string { return like + c.bind("%"+searchWildcards.Replace(text)+"%") + " ESCAPE '!'" }
	text := contains(word.Text)
	test := "s.name" + text + " OR classes.label" + text + " OR schools.name" + text + " OR s.number" + contains(word.Number)
	if class := normalize.ParseClass(word.Text); class.Grade > 0 && class.Number > 0 && class.Rest == "" {
		test += " OR classes.grade = " + c.bind(class.Grade) + " AND classes.number = " + c.bind(class.Number)
	}
	c.tests = append(c.tests, "("+test+")")
}

func (c *searchClause) text() string {
	if len(c.tests) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(c.tests, " AND ")
}

func (c *searchClause) page(number int) string {
	limit, offset := model.PageBounds(number)
	return " LIMIT " + c.bind(limit) + " OFFSET " + c.bind(offset)
}
