//go:build unix

package main

import (
	"strings"
	"testing"

	"daka/services/testkit/testenv/daemon"
	"daka/services/testkit/testenv/mailbox"
)

// startMailingServer is a trial on one machine, whose mail leads to its own port.
func startMailingServer(t *testing.T, box *mailbox.Server) *server {
	t.Helper()
	address := "127.0.0.1:" + daemon.FreePort()
	return startServer(t, []string{"--data", t.TempDir()},
		"--addr", address, "--base-url", "http://"+address, "--smtp", box.URL(), "--mail-from", "daka@example.com")
}

func TestCommandsWarnOfLinksThatOthersCannotOpen(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	i.create("read")
	i.daka("import", "schools", i.file(schoolsFile))
	for _, command := range [][]string{{"export", "invitations"}, {"admin", "reset", "li@example.com"}} {
		for baseURL, warning := range map[string]string{
			"": "only on this machine", "http://192.168.1.5": "only inside this network", "https://daka.example.com": "",
		} {
			stdout, stderr, code := i.try(append(command, "--base-url", baseURL)...)
			if code != 0 || !strings.Contains(stdout, baseURL+"/admin/link/") || strings.Contains(stdout, "Warning") ||
				!strings.Contains(stderr, warning) || strings.Contains(stderr, "Warning") != (warning != "") {
				t.Errorf("%v at %q exited with %d, output %q and errors %q", command, baseURL, code, stdout, stderr)
			}
		}
		i.refuses("isn't an address", append(command, "--base-url", "daka.example.com")...)
	}
}

func TestBrowserLearnsWhyMailWaitsAndPrintsAnyway(t *testing.T) {
	t.Parallel()
	box, storage := mailbox.Start(t), []string{"--data", t.TempDir()}
	mailFlags := []string{"--smtp", box.URL(), "--mail-from", "daka@example.com"}
	t.Run("without the address", func(t *testing.T) {
		s, b := startServer(t, storage, mailFlags...), newScriptedBrowser(t)
		if s.printed(`(mail waits until --base-url)`) == "" {
			t.Error("the server didn't warn")
		}
		s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-01", "--end", "2026-12-31")
		s.daka("import", "schools", newInstallation(t).file(schoolsFile))
		s.daka("import", "roster", example+"roster.csv")
		b.setUpAdministrator(s)
		b.inspectBoth("status-without-address", s.url+"/admin/status")
		b.sees("#mail-held", "--base-url")
		b.says("#address", "address_status.unset")
		b.says("#address", "launch.mails_waiting", "Count", 2)
		b.inspectBoth("slips-without-address", s.url+"/admin/campaigns/read/schools/1/slips")
		b.says("[data-print]", "origin.print_anyway")
	})
	if mails := box.Mails(); len(mails) > 0 {
		t.Fatalf("mail went out: %v", mails)
	}
	startServer(t, storage, append(mailFlags, "--base-url", "https://daka.example.com")...)
	if link := mailedLink(t, box, 2); !strings.HasPrefix(link, "https://daka.example.com/admin/link/") {
		t.Errorf("the mail leads to %s", link)
	}
}
