package rosters

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"daka/services/problem"
	"daka/services/secret"
	"daka/services/sheet"
)

// Person is a student as a roster names them.
type Person struct {
	School, Class, Number, NumberHash, Name string
}

// Row is one student of a file.
type Row struct {
	Sheet string
	Line  int
	Person
}

// ReadOptions fill in what a file doesn't say.
type ReadOptions struct {
	Encoding string
	School   string
	Class    string
	// Header is the user's own mapping of the columns. If it has none, they are found by name.
	Header sheet.Header
}

var (
	defaultSheetName = regexp.MustCompile(`(?i)^(sheet|工作表)\s*\d*$`)
	classSheetName   = regexp.MustCompile(`(?i)班|class|\d`)
	notesSheetName   = regexp.MustCompile(`(?i)说明|须知|封面|目录|汇总|统计|notes?|instructions?|readme|cover|summary`)
	onlyDigits       = regexp.MustCompile(`^\d+$`)
)

// read returns the students of a file's sheets, and what is wrong with its other rows.
// Columns that Daka doesn't need go no further than here.
func read(keys *secret.Keys, sheets []sheet.Sheet, options ReadOptions, reach Reach) ([]Row, problem.List) {
	var rows []Row
	var problems problem.List
	// Older Excel adds two empty sheets, which must not make the first one's name a class.
	sheets = slices.DeleteFunc(sheets, func(s sheet.Sheet) bool { return len(s.Rows) == 0 })
	columns, school := Columns(), tidyChinese(cmp.Or(options.School, reach.School))
	for _, s := range sheets {
		header, fault := s.FindHeader(columns)
		switch {
		case fault != nil && len(sheets) > 1 && isNotes(s):
			continue
		case len(options.Header.Columns) > 0:
			header = options.Header
		case fault != nil:
			problems.Add(fault)
			continue
		}
		if _, ok := header.Columns[schoolKey]; !ok && school == "" {
			problems.Add(problem.New(problem.Invalid, "school_column_missing").At(s.Name, header.Row))
			continue
		}
		class := cmp.Or(classOf(s, len(sheets)), options.Class, reach.OnlyClass())
		if len(sheets) == 1 {
			class = cmp.Or(options.Class, class) // a lone sheet's name is only a guess
		}
		reader := rowReader{keys: keys, school: school, class: tidyChinese(class)}
		for record := range s.Records(header, columns) {
			person, fault := reader.person(record)
			if fault == nil {
				fault = reach.admit(&person)
			}
			if fault != nil {
				problems.Add(fault.At(s.Name, record.Number))
			} else {
				rows = append(rows, Row{s.Name, record.Number, person})
			}
		}
	}
	if len(rows) == 0 && len(problems) == 0 {
		problems.Add(problem.New(problem.Invalid, "no_rows"))
	}
	return rows, problems
}

// isNotes reports whether a sheet without a header is a cover or instructions rather than a list.
func isNotes(s sheet.Sheet) bool {
	for _, row := range s.Rows {
		if len(row.Cells) > 1 {
			return notesSheetName.MatchString(s.Name)
		}
	}
	return !strings.Contains(s.Name, "班")
}

// classOf returns the class that a sheet's name gives, if any.
func classOf(s sheet.Sheet, sheets int) string {
	if defaultSheetName.MatchString(s.Name) || sheets == 1 && !classSheetName.MatchString(s.Name) {
		return ""
	}
	return s.Name
}

type rowReader struct {
	keys          *secret.Keys
	school, class string // for a sheet without that column
	previous      Person
}

func (r *rowReader) person(record sheet.Record) (Person, *problem.Problem) {
	p, fault := Identify(r.keys, record)
	if fault != nil {
		return p, fault
	}
	p.Name = tidyChinese(record.Text(nameKey))
	// An empty cell takes the default too, unless the row above suggests that it meant another.
	if p.School == "" && cmp.Or(r.previous.School, r.school) == r.school {
		p.School = r.school
	}
	if !record.Has(classKey) || p.Class == "" && cmp.Or(r.previous.Class, r.class) == r.class {
		p.Class = joinClass(p.Class, r.class)
	}
	switch {
	case p.School == "":
		return p, record.Fault("cell_empty", schoolKey)
	case p.Name == "":
		return p, record.Fault("cell_empty", nameKey)
	case p.Class == "" && p.School == r.previous.School && r.previous.Class != "":
		// Merged cells that were saved as text look like this, but so does a slip of the hand.
		return p, record.Fault("cell_empty", classKey)
	}
	if column, limit := p.tooLong(); column != "" {
		return p, record.Fault("cell_too_long", column, "Max", limit)
	}
	r.previous = p
	return p, nil
}

// Identify reads the IdentityColumns of a record.
func Identify(keys *secret.Keys, record sheet.Record) (Person, *problem.Problem) {
	if fault := record.Damage(); fault != nil {
		return Person{}, fault
	}
	class, number := tidyChinese(record.Text(classKey)), record.Text(numberKey)
	switch {
	case sheet.LooksLikeDate(class):
		return Person{}, record.Fault("cell_became_date", classKey)
	case strings.ContainsAny(number, "月/:") && sheet.LooksLikeDate(number):
		return Person{}, record.Fault("cell_became_date", numberKey)
	case sheet.LooksCut(number):
		return Person{}, record.Fault("number_cut", numberKey)
	}
	p := Person{School: tidyChinese(record.Text(schoolKey)), Class: joinClass(tidyChinese(record.Text(gradeKey)), class)}
	p.Number, p.NumberHash = protectNumber(keys, number)
	return p, nil
}

// joinClass makes one name of a grade and a class, since each grade has its own class 1.
func joinClass(grade, class string) string {
	short := strings.TrimSuffix(grade, "年级")
	switch {
	case grade == "" || class == "":
		return grade + class
	case onlyDigits.MatchString(strings.TrimSuffix(class, "班")) && onlyDigits.MatchString(grade):
		return grade + "-" + class
	case strings.HasPrefix(class, grade), strings.HasPrefix(class, short) && class != short && class != short+"班":
		return class
	case strings.HasSuffix(grade, "级"):
		return grade + class
	default:
		return grade + " " + class
	}
}

func (p Person) tooLong() (column string, limit int) {
	for _, field := range []struct {
		column, text string
		limit        int
	}{{schoolKey, p.School, maxSchool}, {classKey, p.Class, maxClass}, {numberKey, p.Number, maxNumber}, {nameKey, p.Name, maxName}} {
		if utf8.RuneCountInString(field.text) > field.limit {
			return field.column, field.limit
		}
	}
	return "", 0
}
