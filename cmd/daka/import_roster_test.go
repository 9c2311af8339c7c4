package main

import (
	"strings"
	"testing"
)

func TestARosterImportNamesWhatItPassesOverAndTheFlagThatAnswers(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	i.create("read")
	const offices = "../../services/school/rosters/testdata/offices/"
	_, said, code := i.try("import", "roster", offices+"footers.xlsx", "--school", "青禾小学", "--dry-run", "--leave-out", "三2班!3")
	for _, want := range []string{"row 3: “苏念”, left out", "row 4: “以下空白”, unlike", "--take-in", "青禾小学 三2班: 1 student"} {
		if code != 0 || !strings.Contains(said, want) {
			t.Errorf("the dry run exited with %d and doesn't say %q:\n%s", code, want, said)
		}
	}
	i.daka("import", "roster", offices+"other-child-1.csv", "--school", "青禾小学")
	second := []string{"import", "roster", offices + "other-child-2.csv", "--school", "青禾小学"}
	i.refuses("line 3: 韩子墨 stands where the roster has 苏念", second...)
	i.refuses("--renames new", second...)
	if _, said, code := i.try(append(second, "--renames", "new")...); code != 0 || !strings.Contains(said, "苏念 of 青禾小学 三年级1班") {
		t.Errorf("exited with %d: %s", code, said)
	}
	if rows := i.rows("roster"); len(rows) != 3 || rows[1][2]+rows[1][3]+rows[2][2]+rows[2][3] != "苏念2韩子墨" {
		t.Errorf("got %v", rows)
	}
}
