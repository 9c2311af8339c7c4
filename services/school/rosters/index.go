package rosters

import (
	"context"
	"slices"
	"strings"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/storage/store"
)

// Enrolled is a stored student.
type Enrolled struct {
	ID       int64
	SchoolID int64
	Person
}

// Index finds a campaign's stored students by the details that a file gives.
type Index struct {
	schools    map[string]model.NamedSchool // by folded name
	classes    map[int64]model.Classes      // by school
	students   []*Enrolled
	former     map[int64][]Person // each student's details before they were corrected by hand
	movedFrom  map[int64][]Person // each student's details before imports moved them
	departures []departure

	// The first search builds these.
	byNumber, byName map[schoolText][]*Enrolled
	labels           map[place]string
}

type schoolText struct {
	schoolID int64
	text     string
}

// LoadIndex reads a campaign's whole roster.
func LoadIndex(ctx context.Context, db store.Queries, campaignID int64) (*Index, error) {
	return Reach{scope: model.Scope{CampaignID: campaignID}}.loadIndex(ctx, db)
}

func (r Reach) loadIndex(ctx context.Context, db store.Queries) (index *Index, err error) {
	index = &Index{former: map[int64][]Person{}, movedFrom: map[int64][]Person{}}
	if index.schools, err = db.SchoolsByName(ctx, r.scope.CampaignID); err != nil {
		return nil, err
	}
	if index.classes, err = db.ClassesBySchool(ctx, r.scope); err != nil {
		return nil, err
	}
	details, err := db.FormerDetailsIn(ctx, r.scope)
	if err != nil {
		return nil, err
	}
	for _, d := range details {
		byStudent := index.former
		if d.Imported {
			byStudent = index.movedFrom
		}
		byStudent[d.StudentID] = append(byStudent[d.StudentID], formerPerson(d))
	}
	if err := r.loadDepartures(ctx, db, index); err != nil {
		return nil, err
	}
	return index, r.eachStudent(ctx, db, func(s model.Student) error {
		index.students = append(index.students, &Enrolled{
			ID: s.ID, SchoolID: s.SchoolID, Person: Person{
				School: s.School, Class: s.Class, Number: s.Number, NumberHash: s.NumberHash, Name: s.Name,
			},
		})
		return nil
	})
}

func (x *Index) prepareSearch() {
	x.byNumber, x.byName, x.labels = map[schoolText][]*Enrolled{}, map[schoolText][]*Enrolled{}, map[place]string{}
	add := func(to map[schoolText][]*Enrolled, student *Enrolled, texts ...string) {
		for _, text := range slices.Compact(slices.Sorted(slices.Values(texts))) {
			if key := (schoolText{schoolID: student.SchoolID, text: text}); text != "" {
				to[key] = append(to[key], student)
			}
		}
	}
	for _, student := range x.students {
		add(x.byNumber, student, normalize.NumberKey(student.Number, ""), student.NumberHash)
		names := []string{normalize.Folded(student.Name)}
		for _, former := range x.former[student.ID] {
			names = append(names, normalize.Folded(former.Name))
		}
		add(x.byName, student, names...)
	}
}

// FindRecord returns the students of p's school who match p's number and, if p has one, its class. A match by name outranks a match by
// number, since numbers shift. The record ID may be 0 or come from another campaign, so it only decides among students with p's name.
func (x *Index) FindRecord(p Person, id int64) []*Enrolled {
	if x.byNumber == nil {
		x.prepareSearch()
	}
	school := x.schools[normalize.Folded(p.School)]
	if _, known := x.labels[p.place()]; !known {
		class, _ := school.FollowClass(x.classes[school.ID], p.Class)
		x.labels[p.place()] = class.Label
	}
	inClass := func(s *Enrolled) bool { return p.Class == "" || s.Class != "" && s.Class == x.labels[p.place()] }
	numbered := filter(x.byNumber[schoolText{schoolID: school.ID, text: p.numberKey()}], inClass)
	named := filter(x.byName[schoolText{schoolID: school.ID, text: normalize.Folded(p.Name)}], inClass)
	if own := filter(named, func(s *Enrolled) bool { return s.ID == id }); len(own) > 0 {
		return own
	}
	named = filter(named, func(s *Enrolled) bool { return !x.toldApart(p, s) })
	if both := filter(named, func(s *Enrolled) bool { return p.sameNumber(s.Person) || p.Number+s.Number == "" }); len(both) > 0 {
		named = both
	} else if len(named) == 0 || p.Class == "" && p.Number != "" { // a namesake might be of any class
		return preferring(numbered, func(s *Enrolled) bool { return s.Number == p.Number })
	}
	return preferring(named, func(s *Enrolled) bool { return s.Class == p.Class })
}

// toldApart reports whether p's long number or national ID differs from the student's, and from any that the student had before.
func (x *Index) toldApart(p Person, student *Enrolled) bool {
	return p.toldApart(student.Person) && !slices.ContainsFunc(x.former[student.ID], p.sameNumber)
}

// MayBe reports whether p's name could be the student's: it is empty, or a current or former name, perhaps partly masked. A merely
// similar name may be a classmate's, and counts only together with the same national ID or long number.
func (x *Index) MayBe(p Person, student *Enrolled) bool {
	least := normalize.Alike
	if p.sharesOwnNumber(student.Person) {
		least = normalize.Homophone
	}
	fits := func(known Person) bool {
		return normalize.CompareNames(known.Name, p.Name) >= least || matchesMasked(p.Name, known.Name)
	}
	return p.Name == "" || p.Name == student.Name || fits(student.Person) || slices.ContainsFunc(x.former[student.ID], fits)
}

// matchesMasked reports whether a name such as 王*涵 could be the whole name with some characters masked.
func matchesMasked(masked, whole string) bool {
	const masks = "*＊×某"
	masked, whole = normalize.Folded(masked), normalize.Folded(whole)
	return strings.ContainsAny(masked, masks) &&
		!strings.ContainsFunc(masked, func(r rune) bool { return !strings.ContainsRune(masks+whole, r) })
}

// preferring narrows students to the ones that satisfy best, if there are any.
func preferring(students []*Enrolled, best func(*Enrolled) bool) []*Enrolled {
	if len(students) > 1 && slices.ContainsFunc(students, best) {
		return filter(students, best)
	}
	return students
}

func filter[T any](items []T, test func(T) bool) (found []T) {
	for _, item := range items {
		if test(item) {
			found = append(found, item)
		}
	}
	return found
}
