package rosters

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"daka/services/store"
)

// Enrolled is a stored student.
type Enrolled struct {
	ID       int64
	SchoolID int64
	Person
}

func enrolled(s store.Student) Enrolled {
	return Enrolled{s.ID, s.SchoolID, Person{s.School, s.Class, s.Number, s.NumberHash, s.Name}}
}

// numberID is equal for two people who have the same number.
func (p Person) numberID() string { return cmp.Or(p.NumberHash, Folded(p.Number)) }

// masked reports whether the number is only the last four of a national ID, as an export gives it.
func (p Person) masked() bool { return p.NumberHash == "" && strings.HasPrefix(p.Number, maskedPrefix) }

func (p Person) classID() string { return Folded(p.School) + "\x00" + Folded(p.Class) }

// Index finds a campaign's students by their school and number.
type Index struct {
	schools  []store.School
	students []*Enrolled
	byNumber map[string][]*Enrolled
}

// LoadIndex reads a campaign's whole roster.
func LoadIndex(ctx context.Context, db store.Queries, campaignID int64) (*Index, error) {
	return Reach{scope: store.Scope{CampaignID: campaignID}}.loadIndex(ctx, db)
}

func (r Reach) loadIndex(ctx context.Context, db store.Queries) (*Index, error) {
	schools, err := db.Schools(ctx, r.scope.CampaignID)
	if err != nil {
		return nil, err
	}
	index := &Index{schools: schools, byNumber: map[string][]*Enrolled{}}
	return index, r.eachStudent(ctx, db, func(s store.Student) error {
		index.add(enrolled(s))
		return nil
	})
}

func (x *Index) fingerprint() string {
	hash := sha256.New()
	for _, s := range x.students {
		fmt.Fprintf(hash, "%d %q %q %q %q\n", s.ID, s.School, s.Class, s.Number, s.Name)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func (x *Index) add(student Enrolled) {
	x.students = append(x.students, &student)
	numbers := []string{Folded(student.Number)}
	if student.NumberHash != "" {
		numbers = append(numbers, student.NumberHash)
	}
	for _, number := range numbers {
		key := Folded(student.School) + "\x00" + number
		x.byNumber[key] = append(x.byNumber[key], &student)
	}
}

// Find returns the students of p's school who have p's number, and p's class if it has one.
func (x *Index) Find(p Person) []*Enrolled {
	found := x.byNumber[Folded(p.School)+"\x00"+p.numberID()]
	if p.Class == "" {
		return found
	}
	return inClass(found, p.Class)
}

func inClass(students []*Enrolled, class string) []*Enrolled {
	var found []*Enrolled
	for _, student := range students {
		if student.Class == class || Folded(student.Class) == Folded(class) {
			found = append(found, student)
		}
	}
	return found
}
