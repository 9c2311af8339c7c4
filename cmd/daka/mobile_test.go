package main

import (
	"slices"
	"testing"
)

func TestCommandsTakeMobileNumbersAndAskWhoseTheyAre(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	for _, slug := range []string{"read", "run"} {
		i.daka("campaign", "create", "--slug", slug, "--title", slug, "--start", "2025-12-30", "--end", "2026-01-02")
	}
	file := i.file("学校,联系人,邮箱,手机号\n一小,周宁,,13812345678\n二小,吴桐,wu@example.com,13912345678\n")
	i.prints("2 invited", "import", "schools", file, "--campaign", "read")
	var got []string
	for _, row := range i.rows("invitations", "--campaign", "read", "--all-columns", "--base-url", "https://example.com") {
		got = append(got, row[2]+"|"+row[4])
	}
	if want := []string{"|13812345678", "wu@example.com|13912345678"}; !slices.Equal(got[len(got)-2:], want) {
		t.Errorf("got %q", got)
	}
	i.prints("0 with an account, 0 unchanged, 1 unconfirmed", "import", "schools", file, "--campaign", "run")
	i.prints("1 with an account, 1 unchanged.", "import", "schools", file, "--campaign", "run", "--same-person", "138-1234-5678")
	i.prints("2 unchanged", "import", "schools", file, "--campaign", "run")
	i.refuses("--same-person", "admin", "reset", "13812345678", "--base-url", "https://example.com")
	i.prints("/admin/link/", "admin", "reset", "13812345678", "--same-person", "--base-url", "https://example.com")
}
