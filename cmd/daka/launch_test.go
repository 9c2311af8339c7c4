package main

import (
	"errors"
	"fmt"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"daka/services/testkit/testenv"
)

const schoolsFile = "学校名称,区县,联系人,邮箱\n东湖小学,东湖区,周宁,zhou@example.com\n南沙小学,南沙区,=吴桐,wu@example.com\n北山小学,,郑好,\n"

func TestSchoolsAreImportedAndTheirInvitationsExported(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	i.create("read")
	i.refuses("D3", "import", "schools", i.file(strings.Replace(schoolsFile, "wu@example.com", "wu", 1)))
	i.prints("Dry run: 3 new", "import", "schools", i.file(schoolsFile), "--dry-run")
	i.prints("3 new, 0 in another district; coordinators: 2 invited", "import", "schools", i.file(schoolsFile))
	i.prints("0 new", "import", "schools", i.file(schoolsFile))

	got := regexp.MustCompile(`link/\w+`).ReplaceAllString(i.export("invitations", "--base-url", "https://daka.example.com"), "…")
	want := "school,coordinator,email,link\n东湖小学,周宁,zhou@example.com,https://daka.example.com/admin/…\n" +
		"南沙小学,'=吴桐,wu@example.com,https://daka.example.com/admin/…\n"
	if got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestACampaignIsCopiedWithItsCodes(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	i.importExample("read")
	command := strings.Fields("campaign copy --from read --slug next --title 寒假 --start 2026-01-20 --end 2026-02-10")
	i.prints("Dry run", append(command, "--next-year", "--dry-run")...)
	i.prints("4 students", command...)
	i.refuses("already exists", command...)
	if first, next := i.export("roster", "--campaign", "read"), i.export("roster", "--campaign", "next"); first != next {
		t.Errorf("got\n%swant\n%s", next, first)
	}
	if checkins := i.rows("checkins", "--campaign", "next"); len(checkins) > 0 {
		t.Errorf("the copy has %v", checkins)
	}
	i.prints("No differences", "verify")
	i.refuses("need each other", "serve", "--mail-from", "daka@example.com")
}

func TestTheDocumentedPartnerLetsAReaderInAndRemindsThem(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "DAKA_TEST_CHROMIUM") // which comes with Node.js
	page, err := os.ReadFile("../../docs/integrating/partner-apps.md")
	testenv.Must(t, err)
	script := filepath.Join(t.TempDir(), "partner.mjs")
	testenv.Must(t, os.WriteFile(script, regexp.MustCompile("(?s)```js\n(.*?)```").FindSubmatch(page)[1], 0o600))

	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-01", "--end", "2026-12-31")
	s.daka("import", "roster", example+"roster.csv")
	b := newBrowser(t)
	b.setUpAdministrator(s)
	b.open(s.url + "/admin/campaigns/read/keys")
	b.fill("#partner_name", "晚报 App")
	b.follow(`form[action$="/keys"] button`)
	key := regexp.MustCompile(`daka_\w+`).FindString(b.text("#new-key"))
	partner := func(args ...string) *exec.Cmd {
		command := exec.CommandContext(t.Context(), "node", append([]string{script}, args...)...)
		command.Env, command.Stderr = []string{"DAKA_API=" + s.url + "/api/v1/campaigns/read", "DAKA_KEY=" + key, "PORT=0"}, os.Stderr
		return command
	}
	app := partner()
	printed, err := app.StdoutPipe()
	testenv.Must(t, errors.Join(err, app.Start()))
	t.Cleanup(func() { _ = app.Wait() }) // the test's end kills it
	var address string
	_, err = fmt.Fscanln(printed, &address)
	testenv.Must(t, err)
	target, err := url.Parse(address)
	testenv.Must(t, err)
	gateway := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(request *httputil.ProxyRequest) {
		request.SetURL(target)
		request.Out.Header.Set("X-Reader-Id", "u-1042")
	}})
	t.Cleanup(gateway.Close)
	expectReminders := func(want string) {
		if got, err := partner("remind").Output(); err != nil || string(got) != want {
			t.Errorf("the example printed %q, %v; want %q", got, err, want)
		}
	}

	b.open(gateway.URL)
	b.inspect("reader-first")
	b.fill("#code", strings.Split(strings.Split(s.daka("export", "roster"), "\n")[1], ",")[4])
	b.follow("main button")
	b.inspectBoth("reader-link", s.url+"/link")
	b.click("#remind")
	b.follow("main button")
	b.consent()
	b.inspectBoth("reader-links", s.url+"/c/read/me/data")
	expectReminders("Remind u-1042\n")

	otherPhone := newBrowser(t)
	otherPhone.open(gateway.URL)
	otherPhone.follow(".stamp-button")
	otherPhone.sees("h1", "陈晓彤")
	otherPhone.sees(".today", "+10")
	expectReminders("")
}
