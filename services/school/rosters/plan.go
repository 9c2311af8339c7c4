package rosters

import (
	"cmp"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/domain/skipped"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
)

// Match pairs a row of the file with the stored student that it is, or may be.
type Match struct {
	Row
	Was *Enrolled
	// Likely marks a proposed move that the preview offers already ticked.
	Likely bool
	// ByHand says that the file has details which staff have since corrected, and that the correction stays.
	ByHand bool
	// Unseats says that the student loses their number if the row is another child.
	Unseats bool
	// HolderStays says that the student keeps their number, and the row gets none, if the row is another child.
	HolderStays bool
}

// Renames reports whether the row's name differs from the student's.
func (m Match) Renames() bool { return !normalize.Same(m.Name, m.Was.Name) }

// Plan is what importing a file would do.
type Plan struct {
	CampaignID int64
	Revision   int64 // the roster revision that the plan was made against
	New        []Row
	Changed    []Match // the name or number changes
	Moved      []Match // the class or school changes, and no confirmation is needed
	Proposed   []Match // rows that resemble an absent student; each is new unless confirmed
	Doubts     []Match // rows that may be a student under another name or long number; each needs an answer
	Unchanged  []Match
	Unseated   []*Enrolled // absent students whose numbers the file gives to others; nothing else about them changes
	Withheld   []Match     // rows that don't get their number, each with the classmate who keeps it
	Districts  []District
	Skipped    []skipped.Entry
	Sheets     []SheetCount
	Classes    []ClassCount
	Problems   problem.List
	Subjects   map[string]*Subject // by the references in ReadOptions; nil for one that the file lacks
	// Digest covers the plan before its questions are answered. Only the plan of an upload has one.
	Digest        confirm.Digest
	Sample        Sample
	uploadID      string
	regroups      bool                    // Districts includes a school that is already stored
	storedClasses map[int64]model.Classes // by school
}

// Questions counts the problems that are no fault of the file, and only ask whether to take something in or leave it out.
func (p *Plan) Questions() (count int) {
	for _, fault := range p.Problems {
		if Questioned(fault) != "" {
			count++
		}
	}
	return count
}

// SheetCount says how many students were read from one sheet, or why it was skipped.
type SheetCount struct {
	Name     string
	Rows     int
	Students int
	Reason   skipped.Reason // empty if it was read
}

// ClassCount says how many students a file lists in one class.
type ClassCount struct {
	School, Class string
	Students      int
	New           bool
}

// digest covers only the plan's effect, so unrelated changes to the roster, such as children who join elsewhere, don't alter it.
func (p *Plan) digest() confirm.Digest {
	values := []any{p.uploadID, p.New, p.Districts, p.Skipped, p.Sheets, p.Classes, len(p.Problems), len(p.Unchanged)}
	for _, matches := range [][]Match{p.Changed, p.Moved, p.Proposed, p.Doubts, p.Withheld} {
		values = append(values, len(matches))
		for _, match := range matches {
			was := *match.Was
			match.Was = nil
			values = append(values, match, was)
		}
	}
	for _, student := range p.Unseated {
		values = append(values, *student)
	}
	return confirm.DigestOf(values...)
}

// verdict is the result of matching a row.
type verdict int

const (
	unmatched verdict = iota // a new student, unless a later pass matches the row
	sure                     // a stored student
	byHand                   // a stored student, under details that staff have since corrected
	proposed                 // perhaps a student who moves; the user may confirm it
	likely                   // proposed, and offered already ticked
	doubtful                 // perhaps a stored student; the user must answer
	duplicate                // a record that was merged into another
	departed                 // a student who has been moved out of the importer's reach
	faulty                   // reported as a problem
)

// entry is a row with its state during matching.
type entry struct {
	*Row
	verdict     verdict
	student     *Enrolled
	holderStays bool
}

func (e *entry) isSkipped() bool { return e.verdict == duplicate || e.verdict == departed }

// planner matches the rows of one file with the stored students, and builds the Plan.
type planner struct {
	Plan
	index     *Index
	stored    map[place][]*Enrolled
	entries   []*entry
	taken     map[*Enrolled]bool // students who are matched with a row
	classes   []*listedClass
	byTeacher bool
}

func plan(index *Index, file fileContent, reach Reach) Plan {
	p := &planner{index: index, stored: map[place][]*Enrolled{}, taken: map[*Enrolled]bool{}, byTeacher: reach.Classes != nil}
	p.storedClasses = index.classes
	p.Skipped, p.Sheets, p.Problems = file.skippedRows, file.sheets, file.problems
	p.Subjects = file.subjects
	for _, student := range index.students {
		p.stored[student.place()] = append(p.stored[student.place()], student)
	}
	rows := p.withoutRepeats(p.respell(file.rows, reach))
	if len(file.sheets) > 1 {
		p.refuseListedTwice(rows)
	}
	if reach.School == "" {
		p.planDistricts(rows)
	}
	p.entries = make([]*entry, len(rows))
	for i := range rows {
		p.entries[i] = &entry{Row: &rows[i]}
	}
	p.matchDepartures()
	if len(index.students) > 0 {
		p.match()
	}
	p.fillPlan()
	p.countClasses()
	slices.SortStableFunc(p.Problems, func(a, b *problem.Problem) int {
		return cmp.Or(cmp.Compare(a.Sheet, b.Sheet), cmp.Compare(a.Row, b.Row))
	})
	return p.Plan
}

func (p *planner) fail(row Row, key string, args ...any) {
	p.Problems.Add(problem.New(problem.Invalid, key, args...).At(row.Sheet, row.Line))
}

// fillPlan sorts the matched rows into the plan's lists, and ensures that no two classmates end up with the same number.
func (p *planner) fillPlan() {
	claimed, dropped := map[seat]bool{}, map[*entry]Person{}
	for _, e := range p.entries {
		if e.verdict == byHand {
			inFile := e.Person
			p.keepCorrections(e)
			if inFile.numbered() && !e.numbered() && inFile.place() == e.place() {
				dropped[e] = inFile
			}
		}
	}
	p.withholdNumbers()
	for _, e := range p.entries {
		if e.numbered() && !e.isSkipped() && len(p.index.students) > 0 {
			claimed[e.seat()] = true
		}
	}
	p.returnNumbers(dropped, claimed)
	p.New = make([]Row, 0, len(filter(p.entries, isOpen)))
	loses := func(student *Enrolled) bool { return student.numbered() && claimed[student.seat()] }
	for _, e := range p.entries {
		match := Match{Row: *e.Row, Was: e.student, Likely: e.verdict == likely, ByHand: e.verdict == byHand, HolderStays: e.holderStays}
		if e.student != nil {
			match.Unseats = loses(e.student) && !e.holderStays
		}
		switch e.verdict {
		case unmatched:
			p.New = append(p.New, match.Row)
		case sure, byHand:
			p.accept(match)
		case proposed, likely:
			p.Proposed = append(p.Proposed, match)
		case doubtful:
			p.Doubts = append(p.Doubts, match)
		case duplicate:
			p.skip(skipped.Entry{Sheet: e.Sheet, Line: e.Line, Text: e.Name, Reason: skipped.ReasonMerged})
		case departed:
			p.skip(skipped.Entry{Sheet: e.Sheet, Line: e.Line, Text: e.Name, Reason: skipped.ReasonMoved, Ref: e.Ref()})
		}
	}
	p.Unseated = filter(p.index.students, func(student *Enrolled) bool { return !p.taken[student] && loses(student) })
}

func (p *planner) skip(row skipped.Entry) {
	p.Skipped = append(p.Skipped, row)
	p.Sheets[slices.IndexFunc(p.Sheets, func(s SheetCount) bool { return s.Name == row.Sheet })].Students--
}

// keepCorrections replaces the details in a row that staff have since corrected with the student's stored ones.
func (p *planner) keepCorrections(e *entry) {
	outdated := slices.ContainsFunc(p.index.former[e.student.ID], func(former Person) bool {
		return e.sameNumber(former) && !former.sameNumber(e.student.Person)
	})
	if outdated || e.place() != e.student.place() {
		e.Number, e.NumberHash = "", ""
	}
	e.School, e.Class, e.Name = e.student.School, e.student.Class, e.student.Name
}

// returnNumbers gives back the file's number that keepCorrections dropped, if the student would otherwise have none and no classmate
// keeps that number.
func (p *planner) returnNumbers(dropped map[*entry]Person, claimed map[seat]bool) {
	if len(dropped) == 0 {
		return
	}
	renumbered := map[*Enrolled]bool{}
	for _, e := range p.entries {
		renumbered[e.student] = e.numbered() && (e.verdict == sure || e.verdict == byHand)
	}
	for e, inFile := range dropped {
		kept := slices.ContainsFunc(p.stored[e.place()], func(s *Enrolled) bool {
			return s.sameNumber(inFile) && !renumbered[s] && s != e.student
		})
		if (!e.student.numbered() || claimed[e.student.seat()]) && !claimed[inFile.seat()] && !kept {
			e.Number, e.NumberHash = inFile.Number, inFile.NumberHash
			claimed[inFile.seat()] = true
		}
	}
}

// accept records that a row is its student. If the row has no number, the student keeps theirs, unless another row now has it.
func (p *Plan) accept(m Match) {
	keepsSeat := m.place() == m.Was.place() || m.Was.NumberHash != "" || m.Was.longNumber() != ""
	if !m.numbered() && !m.Unseats && keepsSeat || m.sameNumber(m.Was.Person) && m.Was.numbered() && !m.numbered() {
		m.Number, m.NumberHash = m.Was.Number, m.Was.NumberHash
	}
	switch {
	case m.Person == m.Was.Person:
		p.Unchanged = append(p.Unchanged, m)
	case m.place() == m.Was.place():
		p.Changed = append(p.Changed, m)
	default:
		p.Moved = append(p.Moved, m)
	}
}

func (p *planner) countClasses() {
	var schools []string
	sizes := map[place]int{}
	bySchool := map[string][]string{}
	for _, e := range p.entries {
		if e.isSkipped() {
			continue
		}
		if bySchool[e.School] == nil {
			schools = append(schools, e.School)
		}
		sizes[e.place()]++
		if sizes[e.place()] == 1 {
			bySchool[e.School] = append(bySchool[e.School], e.Class)
		}
	}
	for _, school := range schools {
		stored := p.index.classes[p.index.schools[normalize.Folded(school)].ID].Labels()
		normalize.SortClasses(bySchool[school], normalize.ParseClass)
		for _, class := range bySchool[school] {
			p.Classes = append(p.Classes, ClassCount{
				School: school, Class: class, Students: sizes[place{school: school, class: class}], New: !slices.Contains(stored, class),
			})
		}
	}
}
