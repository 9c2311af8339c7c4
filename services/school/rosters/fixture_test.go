package rosters

import (
	"cmp"
	"context"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/platform/sheet"
)

// TestMain sets defaults that the command line overrides, as in -rapid.seed=0 -rapid.checks=5000.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "100", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

var testKeys, _ = secret.New(strings.Repeat("k", 32))

func readingOf(file []byte, options ReadOptions) (fileContent, error) {
	book, err := sheet.Open(context.Background(), file, options.Encoding)
	if err != nil {
		return fileContent{}, err
	}
	content, err := read(context.Background(), testKeys, book, options, Reach{})
	return content, cmp.Or(err, content.problems.Err())
}

func rowsIn(file []byte, options ReadOptions) ([]Row, error) {
	content, err := readingOf(file, options)
	return content.rows, err
}

// indexOf numbers its students from 1.
func indexOf(people ...Person) *Index {
	index := &Index{former: map[int64][]Person{}}
	for i, person := range people {
		index.students = append(index.students, &Enrolled{ID: int64(i + 1), Person: person})
	}
	return index
}

func peopleOf(rows []Row) []Person {
	people := make([]Person, len(rows))
	for i, row := range rows {
		people[i] = row.Person
	}
	return people
}

func keysOf(err error) []string {
	var keys []string
	for _, fault := range problem.All(err) {
		keys = append(keys, fault.Key)
	}
	return slices.Compact(keys)
}
