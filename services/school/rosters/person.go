package rosters

import (
	"strings"
	"unicode/utf8"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/platform/sheet"
)

// Person is a student as a roster names them.
type Person struct {
	School, Class, Number, NumberHash, Name string
}

// place identifies a class by its school's name and its label.
type place struct{ school, class string }

// seat is the key under which a student number must be unique: within a class, or everywhere for a national ID.
type seat struct {
	place  // empty for a national ID
	number string
}

func (p Person) place() place { return place{school: p.School, class: p.Class} }

func (p Person) numberKey() string { return normalize.NumberKey(p.Number, p.NumberHash) }

func (p Person) seat() seat {
	if p.NumberHash != "" {
		return seat{number: p.NumberHash}
	}
	return seat{place: p.place(), number: p.numberKey()}
}

// masked reports whether the number is only the last four characters of a national ID, as an export gives it.
func (p Person) masked() bool { return p.NumberHash == "" && normalize.IsMasked(p.Number) }

// numbered reports whether the person has a number that isn't masked.
func (p Person) numbered() bool { return p.Number != "" && !p.masked() }

func (p Person) sameNumber(other Person) bool {
	return p.Number != "" && (p.numberKey() == other.numberKey() || (p.masked() || other.masked()) && p.Number == other.Number)
}

// uniqueNumberLength is the length from which a number is taken to belong to one child,
// rather than to a seat in a class.
const uniqueNumberLength = 6

// longNumber returns the key of a number that is long enough to identify a child, or "". It returns "" for a national ID.
func (p Person) longNumber() string {
	if len(p.Number) < uniqueNumberLength || p.NumberHash != "" {
		return ""
	}
	key := p.numberKey() // without the zeros that pad a seat's number
	if utf8.RuneCountInString(key) < uniqueNumberLength || !strings.ContainsAny(key, "0123456789") {
		return ""
	}
	return key
}

// hasOwnNumber reports whether the number is a national ID or a long one, which belongs to the child and not to a seat.
func (p Person) hasOwnNumber() bool { return p.NumberHash != "" || p.longNumber() != "" }

// toldApart reports whether two people have different long numbers or national IDs.
func (p Person) toldApart(other Person) bool {
	return p.hasOwnNumber() && other.hasOwnNumber() && !p.sameNumber(other)
}

// sharesOwnNumber reports whether two people have the same long number or national ID, unmasked.
func (p Person) sharesOwnNumber(other Person) bool {
	return p.hasOwnNumber() && p.numbered() && other.numbered() && p.sameNumber(other)
}

func (p Person) nameInClass() identity {
	return identity{seat: seat{place: p.place()}, name: normalize.Folded(p.Name)}
}

func formerPerson(d model.FormerDetails) Person {
	return Person{School: d.School, Class: d.Class, Number: d.Number, NumberHash: d.NumberHash, Name: d.Name}
}

func (p Person) student() model.Student {
	return model.Student{School: p.School, Class: p.Class, Number: p.Number, NumberHash: p.NumberHash, Name: p.Name}
}

// Identify reads the IdentityColumns of a record.
func Identify(keys *secret.Keys, record sheet.Record) (Person, *problem.Problem) {
	p, fault := identify(keys, record)
	p.Class = normalize.JoinClass(normalize.Tidy(record.Text(gradeKey)), p.Class)
	return p, fault
}

// identify is Identify without adding the grade to the class.
func identify(keys *secret.Keys, record sheet.Record) (Person, *problem.Problem) {
	if fault := record.Damage(); fault != nil {
		return Person{}, fault
	}
	class, number := normalize.Tidy(record.Text(classKey)), record.Unformatted(numberKey)
	switch {
	case sheet.LooksLikeDate(class):
		return Person{}, record.Fault("cell_became_date", classKey)
	case strings.ContainsAny(number, "月/:") && sheet.LooksLikeDate(number):
		return Person{}, record.Fault("cell_became_date", numberKey)
	case sheet.LooksCut(number):
		return Person{}, record.Fault("number_cut", numberKey)
	}
	p := Person{School: normalize.Tidy(record.Text(schoolKey)), Class: class}
	p.Number, p.NumberHash = normalize.Number(keys, number)
	return p, nil
}

// nameIn returns a record's name, which may be split into columns for the given name and the family name.
func nameIn(record sheet.Record) string {
	name := normalize.Tidy(record.Text(nameKey))
	if !record.Has(familyKey) || record.Text(givenKey) != record.Text(nameKey) {
		return name
	}
	family := normalize.Tidy(record.Text(familyKey))
	if strings.ContainsFunc(family, input.IsCommonChinese) {
		return family + name
	}
	return strings.TrimSpace(name + " " + family)
}

func (r Row) tooLong() (column string, limit int) {
	for _, field := range []struct {
		column, text string
		limit        int
	}{
		{schoolKey, r.School, normalize.MaxSchool}, {classKey, r.Class, normalize.MaxClass}, {numberKey, r.Number, normalize.MaxNumber},
		{nameKey, r.Name, normalize.MaxName}, {districtKey, r.district, normalize.MaxDistrict},
	} {
		if utf8.RuneCountInString(field.text) > field.limit {
			return field.column, field.limit
		}
	}
	return "", 0
}
