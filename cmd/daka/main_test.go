package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"daka/services/testkit/testenv"
)

func TestSeedMakesDaysBehindAndNoCheckInToday(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	i.refuses("schools: ", "seed", "--campaign", "trial", "--students", "2", "--schools", "3")
	i.daka("seed", "--campaign", "trial", "--students", "30", "--schools", "3", "--days", "4")
	if students, schools := len(i.rows("roster")), len(i.rows("board", "--board", "schools")); students != 30 || schools != 3 {
		t.Errorf("got %d students in %d schools", students, schools)
	}
	days := map[string]bool{}
	for _, row := range i.rows("checkins") {
		days[row[3][:len("2026-01-01")]] = true
	}
	if len(days) != 4 || !days["2026-01-01"] || !days["2026-01-04"] {
		t.Errorf("got check-ins on %v", days)
	}
	i.prints(" 0 new", "import", "checkins", i.file(i.daka("export", "checkins")))
	i.prints("No differences", "verify")
	i.refuses("already exists", "seed", "--campaign", "trial")
}

func TestAdminResetPrintsANewLinkEachTime(t *testing.T) {
	i := newInstallation(t)
	t.Setenv("DAKA_BASE_URL", "https://daka.example.com/")
	first, second := i.daka("admin", "reset", "li@example.com"), i.daka("admin", "reset", "li@example.com")
	if !strings.HasPrefix(first, "https://daka.example.com/admin/link/") || strings.Count(first, "\n") != 1 || first == second {
		t.Errorf("got %q and %q", first, second)
	}
	i.refuses("email address", "admin", "reset", "li")
}

func TestVersionCreatesNoData(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	i.prints("daka ", "version")
	if files, err := os.ReadDir(i.dir); err != nil || len(files) != 0 {
		t.Errorf("got %v, %v", files, err)
	}
}

func TestCommandsThatNeedAnInstallationCreateNone(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	for _, command := range [][]string{{"verify"}, {"rebuild"}, {"export", "roster"}, {"import", "roster", "testdata/example/roster.csv"}} {
		i.refuses("no installation", command...)
	}
	if files, err := os.ReadDir(i.dir); err != nil || len(files) != 0 {
		t.Errorf("got %v, %v", files, err)
	}
	i.prints("/admin/link/", "admin", "reset", "admin@example.com")
	i.refuses("none yet", "export", "roster")
}

func TestStorageComesFromFlagsAnywhereOrFromVariables(t *testing.T) {
	i := newInstallation(t)
	i.importExample("read")
	i.storage = nil
	t.Setenv("DAKA_DATA", t.TempDir())
	i.refuses("no installation", "export", "roster")
	i.prints("李昊", "--data", i.dir, "export", "roster")
	i.prints("李昊", "export", "roster", "--data", i.dir)
	t.Setenv("DAKA_DATA", i.dir)
	i.prints("李昊", "export", "roster")
	t.Setenv("DAKA_REDIS", testenv.RedisURL(t))
	i.prints("in Redis", "rebuild")
	t.Setenv("DAKA_DB", testenv.PostgresURL(t))
	i.refuses("no installation", "export", "roster")
}

func TestTheDataFolderHoldsNoCodeOrNationalID(t *testing.T) {
	t.Parallel()
	const nationalID = "990101201703071234"
	i := newInstallation(t)
	i.importExample("read")
	i.daka("import", "roster", i.file(rosterHeader+"北山小学,一年级1班,"+nationalID+",周宁\n"))
	i.prints("1 new", "import", "checkins", i.file(checkinsHeader+"北山小学,"+nationalID+",2026-01-01,5\n"))
	private := []string{nationalID[:14]}
	for _, row := range i.rows("roster") {
		private = append(private, row[4], strings.NewReplacer("-", "", " ", "").Replace(row[4]))
	}
	files, err := os.ReadDir(i.dir)
	testenv.Must(t, err)
	var stored []byte
	for _, file := range files {
		data, err := os.ReadFile(filepath.Join(i.dir, file.Name()))
		testenv.Must(t, err)
		stored = append(stored, data...)
	}
	if !bytes.Contains(stored, []byte("****1234")) {
		t.Fatal("the masked number isn't in the files that were searched")
	}
	for _, text := range private {
		if bytes.Contains(stored, []byte(text)) {
			t.Errorf("the data folder holds %s", text)
		}
	}
}

func TestAWrongOrMissingSecretIsRefused(t *testing.T) {
	i, other := newInstallation(t), newInstallation(t)
	i.importExample("read")
	other.create("read")
	roster, path := i.export("roster"), filepath.Join(i.dir, "secret.key")
	right, err := os.ReadFile(path)
	testenv.Must(t, err)
	testenv.Must(t, os.Remove(path))
	i.refuses("secret is missing", "export", "roster")
	testenv.Must(t, os.Rename(filepath.Join(other.dir, "secret.key"), path))
	i.refuses("secret differs", "export", "roster")
	t.Setenv("DAKA_SECRET", string(right))
	if got := i.export("roster"); got != roster {
		t.Errorf("with the right secret, got\n%swant\n%s", got, roster)
	}
}
