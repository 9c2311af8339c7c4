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

// Match is a row, and the stored student that it is about.
type Match struct {
	Row
	Was *Enrolled
	// Likely marks a proposed move that is offered ticked.
	Likely bool
	// ByHand says that the file has details which staff have since corrected, and that the correction stays.
	ByHand bool
	// Unseats says that the student loses their number if the row is another child.
	Unseats bool
	// HolderStays says that the student keeps their number, and the row gets none, if the row is another child.
	HolderStays bool
}

// Renames reports whether the row has another name than the student.
func (m Match) Renames() bool { return !normalize.Same(m.Name, m.Was.Name) }

// Plan is what importing a file would do.
type Plan struct {
	CampaignID int64
	Revision   int64 // of the roster that the plan was made against
	New        []Row
	Changed    []Match // in name or number
	Moved      []Match // for certain
	Proposed   []Match // rows that resemble an absent student; each is new unless confirmed
	Doubts     []Match // rows that may be a student under another name or long number; each needs an answer
	Unchanged  []Match
	Unseated   []*Enrolled // absent students whose numbers the file gives to others; they keep all else
	Withheld   []Match     // rows that don't get their number, each with the classmate who keeps it
	Districts  []District
	Passed     []skipped.Entry
	Sheets     []SheetCount
	Classes    []ClassCount
	Problems   problem.List
	// Digest stands for the plan before its questions are answered. Only the plan of an upload has one.
	Digest        confirm.Digest
	Sample        Sample
	uploadID      string
	storedClasses map[int64]model.Classes // by school
}

// digest ignores changes to the roster that leave the plan as it was, such as children who join elsewhere.
func (p *Plan) digest() confirm.Digest {
	values := []any{p.uploadID, p.New, p.Districts, p.Passed, p.Sheets, p.Classes, len(p.Problems), len(p.Unchanged)}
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

// verdict is what a row was found to be.
type verdict int

const (
	unmatched verdict = iota
	sure
	byHand // sure, by details that have been corrected since
	proposed
	likely
	doubtful
	duplicate // of a record that was merged into another
	departed  // a student who has been moved out of the importer's reach
	faulty
)

// entry is a row while it is matched.
type entry struct {
	*Row
	verdict     verdict
	student     *Enrolled
	holderStays bool
}

func (e *entry) passedOver() bool { return e.verdict == duplicate || e.verdict == departed }

type planner struct {
	Plan
	index     *Index
	stored    map[place][]*Enrolled
	entries   []*entry
	taken     map[*Enrolled]bool
	classes   []*listedClass
	byTeacher bool
}

func plan(index *Index, file reading, reach Reach) Plan {
	p := &planner{index: index, stored: map[place][]*Enrolled{}, taken: map[*Enrolled]bool{}, byTeacher: reach.Classes != nil}
	p.storedClasses = index.classes
	p.Passed, p.Sheets, p.Problems = file.passed, file.sheets, file.problems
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
	p.conclude()
	p.countClasses()
	slices.SortStableFunc(p.Problems, func(a, b *problem.Problem) int {
		return cmp.Or(cmp.Compare(a.Sheet, b.Sheet), cmp.Compare(a.Row, b.Row))
	})
	return p.Plan
}

func (p *planner) fail(row Row, key string, args ...any) {
	p.Problems.Add(problem.New(problem.Invalid, key, args...).At(row.Sheet, row.Line))
}

// conclude sorts the matched rows into the plan's lists, and sees that no two classmates end up with one number.
func (p *planner) conclude() {
	claimed, dropped := map[seat]bool{}, map[*entry]Person{}
	for _, e := range p.entries {
		if e.verdict == byHand {
			inFile := e.Person
			if p.keepCorrections(e); inFile.numbered() && !e.numbered() && inFile.place() == e.place() {
				dropped[e] = inFile
			}
		}
	}
	p.withholdNumbers()
	for _, e := range p.entries {
		if e.numbered() && !e.passedOver() && len(p.index.students) > 0 {
			claimed[e.seat()] = true
		}
	}
	p.returnNumbers(dropped, claimed)
	p.New = make([]Row, 0, len(those(p.entries, isOpen)))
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
			p.passOver(skipped.Entry{Sheet: e.Sheet, Line: e.Line, Text: e.Name, Reason: skipped.ReasonMerged})
		case departed:
			p.passOver(skipped.Entry{Sheet: e.Sheet, Line: e.Line, Text: e.Name, Reason: skipped.ReasonMoved, Ref: e.Ref()})
		}
	}
	p.Unseated = those(p.index.students, func(student *Enrolled) bool { return !p.taken[student] && loses(student) })
}

func (p *planner) passOver(row skipped.Entry) {
	p.Passed = append(p.Passed, row)
	p.Sheets[slices.IndexFunc(p.Sheets, func(s SheetCount) bool { return s.Name == row.Sheet })].Students--
}

// keepCorrections takes from a row all that staff have corrected since, so that the student's own details stand in.
func (p *planner) keepCorrections(e *entry) {
	outdated := slices.ContainsFunc(p.index.former[e.student.ID], func(former Person) bool {
		return e.sameNumber(former) && !former.sameNumber(e.student.Person)
	})
	if outdated || e.place() != e.student.place() {
		e.Number, e.NumberHash = "", ""
	}
	e.School, e.Class, e.Name = e.student.School, e.student.Class, e.student.Name
}

// returnNumbers gives the file's number after all to a student whose corrected one is gone, if nobody else keeps it.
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
			e.Number, e.NumberHash, claimed[inFile.seat()] = inFile.Number, inFile.NumberHash, true
		}
	}
}

// accept takes a row for its student. If it has no number of its own, theirs stays, unless it is now another's.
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
	sizes, schools, bySchool := map[place]int{}, []string{}, map[string][]string{}
	for _, e := range p.entries {
		if e.passedOver() {
			continue
		}
		if bySchool[e.School] == nil {
			schools = append(schools, e.School)
		}
		if sizes[e.place()]++; sizes[e.place()] == 1 {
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
