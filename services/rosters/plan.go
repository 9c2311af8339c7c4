package rosters

import (
	"slices"

	"daka/services/problem"
)

// uniqueNumberLength is the length from which a number is taken to belong to one child,
// rather than to a seat in a class.
const uniqueNumberLength = 6

// Match is a row, and the stored student that it is about.
type Match struct {
	Row
	Was *Enrolled
}

// Plan is what importing a file would do.
type Plan struct {
	CampaignID int64
	Revision   int64 // of the roster that the plan was made against
	New        []Row
	Changed    []Match // in name or number
	Moved      []Match // for certain, by national ID
	Proposed   []Match // rows that resemble an absent student; each is new unless confirmed
	Unchanged  []Match
	Problems   problem.List
	// Fingerprint changes with the students whom the actor reaches. Unlike Revision, it ignores
	// what other schools do while a preview is open.
	Fingerprint string
	Sample      Sample
	uploadID    string
}

type planner struct {
	Plan
	index   *Index
	byName  map[string][]*Enrolled // by class and name
	matched map[*Enrolled]bool
}

func plan(index *Index, rows []Row) Plan {
	p := &planner{index: index, byName: map[string][]*Enrolled{}, matched: map[*Enrolled]bool{}}
	for _, student := range index.students {
		key := student.classID() + "\x00" + Folded(student.Name)
		p.byName[key] = append(p.byName[key], student)
	}
	respell(index, rows)
	rows = p.withoutRepeats(rows)
	listed := map[string]bool{}
	for _, row := range rows {
		listed[Folded(row.School)] = true
	}
	// Each pass takes the rows that it can match, so a surer kind of match always wins.
	rows = slices.DeleteFunc(rows, p.matchByNumber)
	rows = slices.DeleteFunc(rows, p.matchByName)
	p.findMoves(rows, listed)
	return p.Plan
}

// respell gives each school and class its stored spelling, or else the file's first.
func respell(index *Index, rows []Row) {
	spellings := map[string]string{}
	first := func(key, spelling string) string {
		if _, known := spellings[key]; !known {
			spellings[key] = spelling
		}
		return spellings[key]
	}
	for _, school := range index.schools {
		first(Folded(school.Name), school.Name)
	}
	for _, student := range index.students {
		first(student.classID(), student.Class)
	}
	for i, row := range rows {
		rows[i].School, rows[i].Class = first(Folded(row.School), row.School), first(row.classID(), row.Class)
	}
}

func (p *planner) withoutRepeats(rows []Row) []Row {
	type place struct {
		sheet string
		line  int
	}
	seen := make(map[string]place, len(rows))
	return slices.DeleteFunc(rows, func(row Row) bool {
		key, message := row.classID()+"\x00"+row.numberID(), "number_repeated"
		switch {
		case row.NumberHash != "":
			key = row.NumberHash
		case row.masked():
			key += Folded(row.Name)
		case row.Number == "":
			key, message = key+"\x00"+Folded(row.Name), "name_repeated"
		}
		other, repeated := seen[key]
		if repeated {
			if other.sheet != row.Sheet {
				message += "_in_sheet"
			}
			p.fail(row, message, "Other", other.line, "OtherSheet", other.sheet, "Number", row.Number, "Name", row.Name)
		} else {
			seen[key] = place{row.Sheet, row.Line}
		}
		return repeated
	})
}

func (p *planner) fail(row Row, key string, args ...any) {
	p.Problems.Add(problem.New(problem.Invalid, key, args...).At(row.Sheet, row.Line))
}

func (p *planner) matchByNumber(row Row) bool {
	if row.Number == "" {
		return false
	}
	for _, student := range inClass(p.index.Find(row.Person), row.Class) {
		if !p.matched[student] && (!row.masked() || Folded(row.Name) == Folded(student.Name)) {
			p.match(row, student)
			return true
		}
	}
	return false
}

// matchByName serves where the row or the stored student has no number.
func (p *planner) matchByName(row Row) bool {
	var namesakes []*Enrolled
	for _, student := range p.byName[row.classID()+"\x00"+Folded(row.Name)] {
		if !p.matched[student] && (row.Number == "" || student.Number == "") {
			namesakes = append(namesakes, student)
		}
	}
	switch len(namesakes) {
	case 0:
		return false
	case 1:
		p.match(row, namesakes[0])
	default:
		p.fail(row, "name_ambiguous", "Name", row.Name)
	}
	return true
}

func (p *planner) match(row Row, student *Enrolled) {
	p.matched[student] = true
	if row.Number == "" || row.masked() {
		row.Number, row.NumberHash = student.Number, student.NumberHash
	}
	if row.Person == student.Person {
		p.Unchanged = append(p.Unchanged, Match{row, student})
	} else {
		p.Changed = append(p.Changed, Match{row, student})
	}
}

// findMoves looks for the unmatched rows among the students whom the file leaves out.
func (p *planner) findMoves(rows []Row, listedSchools map[string]bool) {
	byID, byName := map[string]*Enrolled{}, map[string][]*Enrolled{}
	for _, student := range p.index.students {
		if !p.matched[student] {
			byID[student.NumberHash] = student
			byName[Folded(student.Name)] = append(byName[Folded(student.Name)], student)
		}
	}
	rows = slices.DeleteFunc(rows, func(row Row) bool {
		student := byID[row.NumberHash]
		if row.NumberHash == "" || student == nil {
			return false
		}
		p.matched[student], p.Moved = true, append(p.Moved, Match{row, student})
		return true
	})
	for _, row := range rows {
		var best *Enrolled
		bestLikeness := 0
		for _, student := range byName[Folded(row.Name)] {
			if l := likeness(row.Person, student.Person, listedSchools); l > bestLikeness && !p.matched[student] {
				best, bestLikeness = student, l
			}
		}
		if best == nil {
			p.New = append(p.New, row)
		} else {
			p.matched[best], p.Proposed = true, append(p.Proposed, Match{row, best})
		}
	}
}

// likeness is 0 for namesakes who have nothing else in common.
func likeness(row, absent Person, listedSchools map[string]bool) int {
	switch {
	case row.NumberHash != "" && absent.NumberHash != "":
		return 0
	case len(row.Number) >= uniqueNumberLength && row.Number == absent.Number:
		return 4
	case row.School == absent.School && row.Class == absent.Class:
		return 3
	case row.School == absent.School:
		return 2
	case listedSchools[Folded(absent.School)]:
		return 1
	default:
		return 0
	}
}
