package main

import (
	"strings"
	"testing"

	"daka/handlers/webtest"
)

func TestCommandsPublishArchiveAndDelete(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	i.daka("campaign", "create", "--slug", "read", "--title", "阅读", "--start", "2020-03-01", "--end", "2020-03-03", "--draft")
	i.daka("import", "roster", i.file("school,class,student_no,name\n一小,向日葵班,1,张三\n"))
	i.refuses(webtest.Text("error.archive_draft"), "campaign", "archive")

	stdout, stderr, code := i.try("campaign", "publish")
	if code != 0 || stdout != "Published campaign read.\n" {
		t.Fatalf("publishing said %q, with status %d", stdout, code)
	}
	for _, warning := range []string{
		webtest.Text("check_warning.dates", "Count", 3), webtest.Text("check_warning.grades", "Count", 1),
		webtest.Text("check_warning.address"), webtest.Text("check_warning.backups"),
	} {
		if !strings.Contains(stderr, warning) {
			t.Errorf("%q lacks %q", stderr, warning)
		}
	}
	i.prints("Campaign read is already public.", "campaign", "publish")
	i.daka("import", "checkins", i.file("school,student_no,time,score\n一小,1,2020-03-01 08:00,10\n"))
	i.refuses(webtest.Text("error.delete_has_entries"), "campaign", "delete")
	i.prints("Archived campaign read. Its addresses keep working.", "campaign", "archive")
	i.prints("Campaign read is not archived any more.", "campaign", "archive", "--undo")

	copyTo := []string{
		"campaign", "copy", "--from", "read", "--slug", "next", "--title", "下期", "--start", "2099-01-01", "--end", "2099-01-09",
	}
	i.daka(append(copyTo, "--draft")...)
	i.refuses(webtest.Text("error.archive_draft"), "campaign", "archive", "--campaign", "next")
	i.prints("Deleted campaign next.", "campaign", "delete", "--campaign", "next")
	i.daka(copyTo...)
	i.prints("Campaign next is already public.", "campaign", "publish", "--campaign", "next")
}
