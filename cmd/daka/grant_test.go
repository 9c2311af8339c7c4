package main

import "testing"

func TestGrantAddsADayOnceAndTakesItBack(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	i.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2025-12-30", "--end", "2026-01-02")
	i.daka("import", "roster", i.file("school,class,student_no,name\n一小,1班,1,张三\n一小,2班,2,李四\n二小,1班,3,王五\n"))
	grant := func(flags ...string) []string {
		return append([]string{"grant", "--day", "2025-12-31", "--reason", "台风"}, flags...)
	}
	i.refuses("school: ", grant("--school", "九小")...)
	if _, _, code := i.try(grant("--district", "")...); code != 2 {
		t.Errorf("an empty district exits with %d", code)
	}
	i.prints("would grant 2025-12-31 for the whole city: 3 students.", grant("--dry-run")...)
	i.prints("Granted 2025-12-31 for 一小 2班: 1 student.", grant("--school", "一小", "--class", "2班")...)
	i.prints("Granted 2025-12-31 for the whole city: 2 students.", grant()...)
	i.prints("Granted 2025-12-31 for the whole city: 0 students.", grant()...)
	i.prints("would take back 2025-12-31 for the whole city: 2 students.", grant("--reverse", "--dry-run")...)
	i.prints("Took back 2025-12-31 for the whole city: 2 students.", grant("--reverse")...)
	i.refuses("No grant of 2025-12-31", grant("--reverse")...)
	i.prints("一小,2班,2,2025-12-31T00:00:01+08:00,10,李四,2,grant,yes", "export", "checkins", "--all-columns")
	i.daka("verify")
}
