package store

import (
	"strconv"
	"strings"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
)

// whereClause builds a WHERE clause. Values are always bound as arguments, never written into the SQL.
type whereClause struct {
	conditions []string
	args       []any
}

func (c *whereClause) bind(value any) string {
	c.args = append(c.args, value)
	return "$" + strconv.Itoa(len(c.args))
}

func addIfSet[T comparable](c *whereClause, test string, value T) {
	var unset T
	if value != unset {
		c.conditions = append(c.conditions, test+c.bind(value))
	}
}

func (c *whereClause) addScope(scope model.Scope) {
	if scope.SchoolID == 0 {
		c.conditions = append(c.conditions, "s.campaign_id = "+c.bind(scope.CampaignID))
		return
	}
	// Testing the school's campaign, not the student's, keeps SQLite on the school's index.
	c.conditions = append(c.conditions, "s.school_id = "+c.bind(scope.SchoolID), "schools.campaign_id = "+c.bind(scope.CampaignID))
	if scope.Classes != nil {
		classes := make([]string, len(scope.Classes))
		for i, class := range scope.Classes {
			classes[i] = c.bind(class)
		}
		c.conditions = append(c.conditions, "classes.label IN ("+strings.Join(classes, ", ")+")")
	}
}

var searchWildcards = strings.NewReplacer(`!`, `!!`, `%`, `!%`, `_`, `!_`)

func (c *whereClause) addWord(d *dialect, word SearchWord) {
	if word.NumberHash != "" {
		c.conditions = append(c.conditions, "s.number_hash = "+c.bind(word.NumberHash))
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
	c.conditions = append(c.conditions, "("+test+")")
}

func (c *whereClause) text() string {
	if len(c.conditions) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(c.conditions, " AND ")
}

func (c *whereClause) page(number int) string {
	limit, offset := model.PageBounds(number)
	return " LIMIT " + c.bind(limit) + " OFFSET " + c.bind(offset)
}
