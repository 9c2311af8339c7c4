package rosters

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"daka/services/platform/problem"
	"daka/services/testkit/testenv"
)

func sampleFile(t testing.TB, name string) []byte {
	t.Helper()
	file, err := os.ReadFile(filepath.Join("testdata", name))
	testenv.Must(t, err)
	return file
}

func FuzzRead(f *testing.F) {
	samples, err := os.ReadDir("testdata")
	testenv.Must(f, err)
	for _, sample := range samples {
		if !sample.IsDir() {
			f.Add(sampleFile(f, sample.Name()), sample.Name() == "excel-gb18030.csv")
		}
	}
	offices, err := filepath.Glob("testdata/offices/*.csv")
	testenv.Must(f, err)
	for _, path := range offices {
		f.Add(sampleFile(f, filepath.Join("offices", filepath.Base(path))), false)
	}
	for _, layout := range layouts {
		f.Add([]byte(strings.ReplaceAll(layout.file, " / ", "\n")), false)
	}
	f.Fuzz(func(t *testing.T, file []byte, chinese bool) {
		options := ReadOptions{School: "一小"}
		if chinese {
			options.Encoding = "gb18030"
		}
		rows, err := rowsIn(file, options)
		if len(rows) == 0 && err == nil || err != nil && problem.All(err) == nil {
			t.Fatalf("the user isn't told what is wrong: %v", err)
		}
		for _, row := range rows {
			column, _ := row.tooLong()
			if row.Name == "" || row.School == "" || column != "" || len(row.Number) == 18 && strings.Trim(row.Number, "0123456789X") == "" ||
				!utf8.ValidString(row.School+row.Class+row.Number+row.Name) {
				t.Fatalf("%+v must not be stored", row)
			}
		}
		p := plan(indexOf(), fileContent{rows: slices.Clone(rows)}, Reach{})
		if len(p.New)+len(p.Problems) != len(rows) {
			t.Fatalf("%d rows give %d students and %d problems", len(rows), len(p.New), len(p.Problems))
		}
		if again := plan(indexOf(peopleOf(p.New)...), fileContent{rows: slices.Clone(p.New)}, Reach{}); len(again.Unchanged) != len(p.New) {
			t.Fatalf("importing %v again gives %+v", p.New, again)
		}
	})
}
