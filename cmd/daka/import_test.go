package main

import (
	"strings"
	"testing"
)

const rosterHeader, checkinsHeader = "school,class,student_no,name\n", "school,student_no,time,score\n"

func TestImportingAgainOrImportingAnExportAddsNothing(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	i.importExample("read")
	roster, checkins := i.daka("export", "roster"), i.daka("export", "checkins")
	for _, file := range []string{example + "roster.csv", i.file(roster)} {
		i.prints("0 new, 0 changed, 0 moved, 4 unchanged", "import", "roster", file)
	}
	for _, file := range []string{example + "checkins.csv", i.file(checkins)} {
		i.prints("0 new, 16 already known", "import", "checkins", file)
	}
	if i.daka("export", "roster") != roster || i.daka("export", "checkins") != checkins {
		t.Error("the exports changed")
	}
}

func TestExportsDefuseFormulasAndImportsRestoreThem(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	i.create("read")
	i.daka("import", "roster", i.file(rosterHeader+"@East,+A,-1,=1+1\n"))
	i.daka("import", "checkins", i.file(checkinsHeader+"@East,-1,2026-01-02 10:00,7\n"))
	i.prints("school,class,student_no,name,code\n'@East,'+A,'-1,'=1+1,", "export", "roster")
	i.prints("school,class,student_no,time,score\n'@East,'+A,'-1,2026-01-02T10:00:00+08:00,7\n", "export", "checkins")
	i.prints("1,'@East,'+A,'-1,'=1+1,7\n", "export", "board")
	i.prints("1 unchanged", "import", "roster", i.file(i.daka("export", "roster")))
	i.prints("0 new, 1 already known", "import", "checkins", i.file(i.daka("export", "checkins")))
}

func TestADryRunChangesNothing(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	i.create("read")
	i.prints("Dry run: 4 new", "import", "roster", example+"roster.csv", "--dry-run")
	if rows := i.rows("roster"); len(rows) != 0 {
		t.Errorf("the roster holds %v", rows)
	}
}

func TestFlagsSupplyWhatARosterLacks(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	i.create("read")
	file := i.file("class,student_no,name\n3A,1,\xc0\xee\xea\xbb\n")
	i.refuses("--encoding gb18030", "import", "roster", file, "--school", "东湖小学")
	i.refuses("--school", "import", "roster", file, "--encoding", "gb18030")
	i.daka("import", "roster", file, "--encoding", "gb18030", "--school", "东湖小学")
	i.prints("东湖小学,3A,1,李昊,", "export", "roster")
}

func TestABadRowIsNamedAndNothingIsImported(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	i.importExample("read")
	good := map[string]string{
		"roster":   rosterHeader + "东湖小学,三年级1班,009,周宁\n",
		"checkins": checkinsHeader + "东湖小学,001,2026-01-01 09:00,99\n",
	}
	for _, c := range []struct{ table, row, cause string }{
		{"roster", "东湖小学,三年级1班,010,", "The name is empty in cell D3"},
		{"roster", "东湖小学,三年级1班,009,吴桐", "The number 009 is repeated from row 2"},
		{"roster", "东湖小学,三年级1班,010,Wu,Tong", "This row has 5 cells"},
		{"roster", `东湖小学,三年级1班,010,"吴桐`, "A quotation mark"},
		{"roster", "#N/A,三年级1班,010,吴桐", "Cell A3 holds a spreadsheet error (#N/A)"},
		{"roster", "东湖小学,三年级1班,010,#REF!", "Cell D3 holds a spreadsheet error (#REF!)"},
		{"checkins", "#N/A,001,2026-01-01 10:00,1", "Cell A3 holds a spreadsheet error"},
		{"checkins", ",001,2026-01-01 10:00,1", "The school is empty in cell A3"},
		{"checkins", "东湖小学,,2026-01-01 10:00,1", "The student_no is empty in cell B3"},
		{"checkins", "东湖小学,777,2026-01-01 10:00,1", "The roster has no student numbered “777”"},
		{"checkins", "东湖小学,001,01/02/2026 10:00,1", "The time “01/02/2026 10:00” in cell C3 can't be read"},
		{"checkins", "东湖小学,001,2026-01-06 10:00,1", "The time “2026-01-06 10:00” in cell C3 is on a day that is still in the future"},
		{"checkins", "东湖小学,001,2026-01-01 10:00,-1", "The score “-1” in cell D3"},
	} {
		i.refuses("line 3: "+c.cause, "import", c.table, i.file(good[c.table]+c.row+"\n"))
	}
	if students, attempts := len(i.rows("roster")), len(i.rows("checkins")); students != 4 || attempts != 16 {
		t.Errorf("got %d students and %d attempts, want 4 and 16", students, attempts)
	}
}

func TestAMoveWaitsForConfirmationAndKeepsTheCode(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	i.importExample("read")
	before := i.export("roster")
	file := i.file(rosterHeader + "东湖小学,三年级2班,002,李昊\n")
	i.refuses("--moves confirm", "import", "roster", file)
	i.prints("1 moved", "import", "roster", file, "--moves", "confirm")
	if got, want := i.export("roster"), strings.Replace(before, "1班,002", "2班,002", 1); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
