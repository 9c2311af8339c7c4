package main

import (
	"os"
	"strings"
	"testing"

	"daka/services/testkit/testenv"
)

func TestTheWorkedExampleGivesItsBoardsOnEveryStore(t *testing.T) {
	t.Parallel()
	for _, stores := range []string{"sqlite", "sqlite+redis", "postgres", "postgres+redis"} {
		t.Run(stores, func(t *testing.T) {
			var flags []string
			if strings.Contains(stores, "postgres") {
				flags = append(flags, "--db", testenv.PostgresURL(t))
			}
			if strings.Contains(stores, "redis") {
				flags = append(flags, "--redis", testenv.RedisURL(t))
			}
			i := newInstallation(t, flags...)
			for _, rule := range []string{"reset", "keep"} {
				i.importExample(rule, "--missed-day", rule)
				i.hasExampleBoards(rule)
			}
			i.daka("rebuild")
			i.prints("No differences. Campaigns checked: 2.", "verify")
			i.hasExampleBoards("reset")
		})
	}
}

func (i *installation) hasExampleBoards(rule string) {
	i.t.Helper()
	expected := func(rule string) string {
		text, err := os.ReadFile(example + "overall-" + rule + ".csv")
		testenv.Must(i.t, err)
		return strings.ReplaceAll(string(text), "\r", "")
	}
	schools := map[string]string{"reset": "1,东湖小学,60\n2,南沙小学,40\n", "keep": "1,东湖小学,110\n2,南沙小学,52\n"}
	for _, c := range []struct{ board, period, want string }{
		{"students", "overall", expected(rule)},
		{"students", "2026-W01", expected("keep")},
		{"schools", "overall", "rank,school,score\n" + schools[rule]},
		{"schools", "2025-12", "rank,school,score\n1,东湖小学,70\n2,南沙小学,36\n"},
		{"schools", "2026-01", "rank,school,score\n1,东湖小学,40\n2,南沙小学,16\n"},
		{"schools", "2025-12-31", "rank,school,score\n1,南沙小学,16\n2,东湖小学,10\n"},
	} {
		if got := i.export("board", "--campaign", rule, "--board", c.board, "--period", c.period); got != c.want {
			i.t.Errorf("%s, %s, %s: got\n%swant\n%s", rule, c.board, c.period, got, c.want)
		}
	}
}

func TestExportBoardNamesABadChoice(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	i.refuses("daka campaign create", "export", "board")
	i.create("read")
	i.refuses("no such board", "export", "board", "--board", "teachers")
	i.refuses("2025-12-30 to 2026-01-02", "export", "board", "--period", "2026-02")
	i.refuses("There are: read", "export", "board", "--campaign", "run")
}

func TestExportBoardTakesADivisionAndADistrict(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	i.importExample("read", "--missed-day", "keep", "--divisions", "低年级=1-3,高年级=4-6")
	if got := i.export("board", "--board", "schools", "--division", "低年级"); got != "rank,school,score\n1,东湖小学,110\n" {
		t.Errorf("got %s", got)
	}
	i.refuses("no such division", "export", "board", "--division", "初中")
	i.refuses("no such district", "export", "board", "--district", "东区")
	i.refuses("share a grade", "campaign", "create", "--slug", "b", "--title", "b", "--start", "2026-01-01", "--end", "2026-01-02",
		"--divisions", "甲=1-3,乙=3-6")
}
