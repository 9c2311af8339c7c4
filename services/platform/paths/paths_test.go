package paths_test

import (
	"net/url"
	"testing"

	"daka/services/platform/paths"
)

func TestAddresses(t *testing.T) {
	t.Parallel()
	read := paths.Campaign("read")
	for name, c := range map[string]struct{ got, want string }{
		"a page":                {got: read.Board("students", "week"), want: "/c/read/boards/students/week"},
		"one child's page":      {got: read.For(7).Me(), want: "/c/read/me?student=7"},
		"ids in their order":    {got: paths.Staff("read").MergeClass(1, 2), want: "/admin/campaigns/read/schools/1/classes/2/merge"},
		"an escaped segment":    {got: paths.Staff("read").Task("../a?b"), want: "/admin/campaigns/read/tasks/..%2Fa%3Fb"},
		"an escaped query":      {got: paths.WithQuery("/a", "class", "1&2 班", "q", ""), want: "/a?class=1%262+%E7%8F%AD&q="},
		"a query after another": {got: paths.WithQuery(read.For(7).Task(), "day", "2026-12-01"), want: "/c/read/task?student=7&day=2026-12-01"},
		"values":                {got: paths.WithValues("/a", url.Values{"b": {"1"}}), want: "/a?b=1"},
		"no values":             {got: paths.WithValues("/a", nil), want: "/a"},
		"a page's section":      {got: read.Section("/c/read/boards/students/week"), want: "boards"},
		"the front page":        {got: read.Section("/c/read"), want: ""},
		"another campaign":      {got: read.Section("/c/reading/boards"), want: ""},
	} {
		t.Run(name, func(t *testing.T) {
			if c.got != c.want {
				t.Errorf("got %q, want %q", c.got, c.want)
			}
		})
	}
}
