package rosters

import (
	"fmt"
	"strings"
	"testing"

	"daka/services/store"
	"daka/services/testenv"
)

// outcome plans file against stored, and says which stored student, counting from 1, each row is.
func outcome(t *testing.T, stored, file string) string {
	t.Helper()
	rowsOf := func(text string) []Row {
		rows, err := rowsIn([]byte("school,class,student_no,name\n"+strings.ReplaceAll(text, " / ", "\n")), ReadOptions{})
		testenv.Must(t, err)
		return rows
	}
	index := &Index{byNumber: map[string][]*Enrolled{}}
	for i, row := range rowsOf(stored) {
		index.add(Enrolled{ID: int64(i + 1), Person: row.Person})
		index.schools = append(index.schools, store.School{Name: row.School})
	}
	p := plan(index, rowsOf(file))
	words := keysOf(p.Problems.Err())
	for range p.New {
		words = append(words, "new")
	}
	for kind, matches := range [][]Match{p.Unchanged, p.Changed, p.Moved, p.Proposed} {
		for _, match := range matches {
			words = append(words, fmt.Sprint([]string{"same", "changed", "moved", "proposed"}[kind], match.Was.ID))
		}
	}
	return strings.Join(words, " ")
}

func TestPlanMatchesRowsWithStudents(t *testing.T) {
	t.Parallel()
	const id, otherID = "11010120150101001X", "110101201501010028"
	for name, c := range map[string]struct{ stored, file, want string }{
		"the same again":                   {"一小,1,01,张三 / 一小,2,01,李四", "一小,2,01,李四 / 一小,1,01,张三", "same2 same1"},
		"another spelling":                 {"No 1 School,3A,s1,Ann", "no1school,３a,s1,Ann", "same1"},
		"a corrected name":                 {"一小,1,01,张三", "一小,1,01,张叁", "changed1"},
		"a number of another class":        {"一小,1,01,张三", "一小,2,01,李四", "new"},
		"no numbers":                       {"一小,1,,张三", "一小,1,,张三", "same1"},
		"a number is added":                {"一小,1,,张三", "一小,1,07,张三", "changed1"},
		"a number is left out":             {"一小,1,07,张三", "一小,1,,张三", "same1"},
		"namesakes without numbers":        {"一小,1,01,张三 / 一小,1,02,张三", "一小,1,,张三", "name_ambiguous"},
		"a name twice":                     {"一小,1,01,李四", "一小,1,,张三 / 一小,1,,张三", "name_repeated new"},
		"another class":                    {"一小,1,01,张三", "一小,2,09,张三", "proposed1"},
		"a namesake who is still listed":   {"一小,1,01,张三", "一小,2,09,张三 / 一小,1,01,张三", "new same1"},
		"a namesake of an unlisted school": {"一小,1,01,张三", "二小,1,01,张三", "new"},
		"a long number at another school":  {"一小,1,20260001,张三", "二小,1,20260001,张三", "proposed1"},
		"one student for two rows":         {"一小,1,01,张三", "一小,2,01,张三 / 一小,3,01,张三", "new proposed1"},
		"the same national ID":             {"一小,1," + id + ",张三", "二小,5," + id + ",张三", "moved1"},
		"another national ID":              {"一小,1," + id + ",张三", "一小,1," + otherID + ",张三", "new"},
		"an exported national ID":          {"一小,1," + id + ",张三", "一小,1,****001X,张三", "same1"},
	} {
		if got := outcome(t, c.stored, c.file); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
