package rosters

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"unicode/utf8"

	"daka/services/problem"
	"daka/services/testenv"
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
			if row.Name == "" || row.School == "" || column != "" || nationalID.MatchString(row.Number) ||
				!utf8.ValidString(row.School+row.Class+row.Number+row.Name) {
				t.Fatalf("%+v must not be stored", row)
			}
		}
		p := plan(&Index{}, slices.Clone(rows))
		if len(p.New)+len(p.Problems) != len(rows) {
			t.Fatalf("%d rows give %d students and %d problems", len(rows), len(p.New), len(p.Problems))
		}
	})
}
