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
	c.addClasses(scope.Classes)
}

func (c *whereClause) addClasses(labels []string) {
	if labels == nil {
		return
	}
	bound := make([]string, len(labels))
	for i, label := range labels {
		bound[i] = c.bind(label)
	}
	c.conditions = append(c.conditions, "classes.label IN ("+strings.Join(bound, ", ")+")")
}

var searchWildcards = strings.NewReplacer(`!`, `!!`, `%`, `!%`, `_`, `!_`)

func (c *whereClause) addWord(d *dialect, word SearchWord) {
	if word.NumberHash != "" {
		c.conditions = append(c.conditions, "s.number_hash = "+c.bind(word.NumberHash))
		return
	}
	tests := []string{
		c.respelt("s.name", word.Text) + c.contains(d, word.Text), "s.number" + c.contains(d, word.Number),
		c.classTest(d, word), c.schoolTest(d, word),
	}
	c.conditions = append(c.conditions, "("+strings.Join(tests, " OR ")+")")
}

// respelt returns a column with the rare characters of a text under their standard codes, since earlier releases stored them as typed.
func (c *whereClause) respelt(column, text string) string {
	const mostReplaced = 8 // SQL limits how deeply calls nest
	replaced := map[rune]bool{}
	for _, character := range text {
		if private, found := normalize.PrivateCode(character); found && !replaced[character] && len(replaced) < mostReplaced {
			replaced[character] = true
			column = "replace(" + column + ", " + c.bind(string(private)) + ", " + c.bind(string(character)) + ")"
		}
	}
	return column
}

// contains returns the test, to follow a column's name, that the column contains a text.
func (c *whereClause) contains(d *dialect, text string) string {
	// SQLite's LIKE ignores the case of ASCII letters only, and so does ILIKE in the C collation.
	like := " LIKE "
	if d == postgres {
		like = ` COLLATE "C" ILIKE `
	}
	return like + c.bind("%"+searchWildcards.Replace(text)+"%") + " ESCAPE '!'"
}

// classTest matches a word with a class's label, or with its grade and number however they are spelt.
func (c *whereClause) classTest(d *dialect, word SearchWord) string {
	test := c.respelt("classes.label", word.Text) + c.contains(d, word.Text)
	switch class := normalize.ParseClass(word.Text); {
	case class.Rest != "":
	case class.Grade > 0 && class.Number > 0:
		test += " OR classes.grade = " + c.bind(class.Grade) + " AND classes.number = " + c.bind(class.Number)
	case class.Grade > 0:
		test += " OR classes.grade = " + c.bind(class.Grade)
	case class.Number > 0 && strings.HasSuffix(word.Text, "班"):
		test += " OR classes.number = " + c.bind(class.Number)
	}
	return test
}

func (c *whereClause) schoolTest(d *dialect, word SearchWord) string {
	test := c.respelt("schools.name", word.Text) + c.contains(d, word.Text)
	if len(word.SchoolIDs) > 0 {
		test += " OR schools.id" + d.in(c.bind(d.list(word.SchoolIDs)))
	}
	return test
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
