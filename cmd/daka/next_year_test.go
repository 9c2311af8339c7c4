package main

import (
	"strings"
	"testing"
)

func TestACopyForTheNextYearStopsUntilItKnowsWhoGraduates(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	i.importExample("read")
	rows := "school,class,student number,name\n九校,302,71,苏念\n九校,五年级1班,72,林小满\n九校,毕业班,73,唐一诺\n"
	i.daka("import", "roster", i.file(rows))
	command := func(flags string) []string {
		return strings.Fields("campaign copy --from read --slug next --title 寒假 --start 2026-01-20 --end 2026-02-10 " + flags)
	}
	i.refuses("九校/毕业班", command("--next-year")...)
	i.refuses("need --next-year", command("--keep 九校")...)
	i.refuses("LABEL=GRADE", command("--next-year --grade 302=13")...)
	i.refuses("is called 402", command("--next-year --grade 402=4")...)
	i.prints("Dry run", command("--next-year --accept-grades --dry-run")...)
	i.prints("Created", command("--next-year --grade 九校/毕业班=6")...)
	if got := i.export("roster", "--campaign", "next"); !strings.Contains(got, "九校,402") || !strings.Contains(got, "九校,六年级1班") ||
		strings.Contains(got, "唐一诺") {
		t.Errorf("got\n%s", got)
	}
}
