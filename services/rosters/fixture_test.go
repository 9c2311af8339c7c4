package rosters

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"daka/services/problem"
	"daka/services/secret"
	"daka/services/sheet"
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

func rowsIn(file []byte, options ReadOptions) ([]Row, error) {
	sheets, err := sheet.Read(file, options.Encoding)
	if err != nil {
		return nil, err
	}
	rows, problems := read(testKeys, sheets, options, Reach{})
	return rows, problems.Err()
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
