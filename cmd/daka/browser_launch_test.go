//go:build unix

package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/pquerna/otp/totp"

	"daka/handlers/webtest"
	"daka/services/testkit/testenv"
	"daka/services/testkit/testenv/mailbox"
)

func TestBrowserLaunchesAThousandSchoolsAndCopiesTheCampaign(t *testing.T) {
	t.Parallel()
	rows := "学校名称,区县,联系人,邮箱\n"
	for number := range 1000 {
		rows += fmt.Sprintf("虚构第%d小学,虚构%d区,老师%[1]d,school%[1]d@example.com\n", number+1, number%10+1)
	}
	s, b := startServer(t, []string{"--data", t.TempDir()}), newBrowser(t)
	b.setUpAdministrator(s)
	b.follow(`main a[href$="/new-campaign"]`)
	b.fill("#title", "每日阅读", "#slug", "read", "#start", "2026-12-20", "#end", "2026-12-31")
	b.follow("main button")
	b.follow(`#steps a[href$="/launch"]`)
	b.do("choosing the file", chromedp.SetUploadFiles(chromedp.CSS("#staff_file"), []string{newInstallation(t).file(rows)}))
	b.follow("#preview")
	b.follow("#apply button")
	b.sees("#stages", "1,000 "+webtest.Text("launch_stage.invited"))
	if actions := b.actions + 1; actions >= 15 { // with the choice of the file
		t.Errorf("the launch took %d actions", actions)
	}

	b.actions = 0
	b.follow(`a[href="/admin/campaigns"]`)
	b.follow(`a[href$="/copy"]`)
	b.follow("main button")
	b.follow("#confirm")
	b.says(".notice", "done.campaign_copied")
	if b.actions >= 5 {
		t.Errorf("the copy took %d actions", b.actions)
	}
	b.follow(`#steps a[href$="/launch"]`)
	b.sees("#stages", "1,000 "+webtest.Text("launch_stage.invited"))
}

func mailedLink(t *testing.T, box *mailbox.Server, number int) string {
	t.Helper()
	testenv.Eventually(t, "a mail arrives", func() bool { return len(box.Mails()) >= number })
	return box.Mails()[number-1].Link()
}

func TestBrowserGoesFromAMailedInvitationToTheParentsLetter(t *testing.T) {
	t.Parallel()
	box := mailbox.Start(t)
	box.Refuse("wu@example.com", 550)
	s := startMailingServer(t, box)
	s.daka("campaign", "create", "--slug", "read", "--title", "书香少年每日阅读", "--start", "2026-12-01", "--end", "2026-12-31")
	b, desk := newBrowser(t), s.url+"/admin/campaigns/read"
	paste := func(name, address, rows string) {
		for _, language := range []string{"zh-CN", "en"} {
			b.open(address + "?lang=" + language)
			b.fill("#roster_pasted", rows)
			b.follow("#preview")
			b.inspect(name)
		}
		b.follow("#apply button")
	}
	b.setUpAdministrator(s)
	b.inspectBoth("launch-empty", desk+"/launch")
	paste("launch-preview", desk+"/launch", "学校联系人名单\n"+schoolsFile)
	b.reloadUntilSays("tbody", "invitation.failed")
	s.daka("import", "roster", example+"roster.csv")
	b.inspectBoth("launch", desk+"/launch")
	b.inspectBoth("team", desk+"/team")
	b.inspectBoth("front-settings", desk+"/front")

	b.open(mailedLink(t, box, 1))
	invitation := webtest.Text("mail.as_coordinator", "Title", "书香少年每日阅读", "Place", "东湖小学")
	if body := box.Mails()[0].Body; !strings.Contains(body, invitation) || strings.Contains(body, "⁇") {
		t.Errorf("the invitation says %s", body)
	}
	b.fill("#new_password", "plum kettle on the roof")
	b.follow("main button")
	paste("teachers-preview", desk+"/schools/1/teachers", "教师,邮箱,班级\n唐老师,tang@example.com,三年级2、3班")
	b.inspectBoth("school-teachers", desk+"/schools/1")
	for _, language := range []string{"zh-CN", "en"} {
		b.open(desk + "/schools/1/letter?lang=" + language)
		b.inspect("letter")
		if sheets := b.printedSheets("letter." + language); sheets != 1 {
			t.Errorf("the letter prints on %d sheets in %s", sheets, language)
		}
	}
	mailedLink(t, box, 2)
	b.inspectBoth("forgot", s.url+"/admin/forgot")
	b.fill("#email", "zhou@example.com")
	b.follow("main button")
	b.open(mailedLink(t, box, 3))
	b.sees("main", "zhou@example.com")
	paste("teachers-corrected", desk+"/schools/1/teachers", "教师,邮箱,班级\n唐老师,tanglan@example.com,三年级2、3班")
	if staff := b.text("main"); !strings.Contains(staff, "tanglan@") || strings.Contains(staff, "tang@") {
		t.Errorf("the school's page says %s", staff)
	}
}

func TestBrowserPromotesWithAFreshLink(t *testing.T) {
	t.Parallel()
	s, b := startServer(t, []string{"--data", t.TempDir()}), newBrowser(t)
	s.daka("campaign", "create", "--slug", "read", "--title", "书香少年每日阅读", "--start", "2026-12-01", "--end", "2026-12-31")
	s.daka("import", "roster", example+"roster.csv")
	school, languages := s.url+"/admin/campaigns/read/schools/1", []string{"zh-CN", "en"}
	invite := func(page, email string, fields ...string) (link string) {
		b.open(page)
		b.fill(append(fields, "#invitee", email)...)
		b.follow("#invite button")
		return b.text("#link")
	}
	accept := func(link, password string) {
		b.open(link)
		b.fill("#new_password", password)
		b.follow("main button")
	}
	b.setUpAdministrator(s)
	b.open(school)
	b.click(`#invite input[value="coordinator"]`)
	b.fill("#invitee", "head@example.com")
	b.follow("#invite button")
	accept(b.text("#link"), "plum kettle on the roof")
	var links []string
	for _, language := range languages {
		links = append(links, invite(school, language+"@example.com", "#invited_new_classes", "六年级9班"))
	}
	for i, language := range languages {
		accept(links[i]+"?lang="+language, "woaini1314")
		b.inspect("password-weak")
		accept(links[i], "plum kettle on the roof")
	}
	b.follow(`form[action$="/signout"] button`)
	b.fill("#email", "editor@example.com", "#password", "plum kettle on the roof")
	b.follow("main button")
	for _, language := range languages {
		invite(s.url+"/admin/people?lang="+language, language+"@example.com")
		b.sees("#voided", strings.ToLower(language)+"@example.com")
		b.inspect("fresh-link")
	}
}

func TestBrowserSetsUpASecondFactor(t *testing.T) {
	t.Parallel()
	s, b := startServer(t, []string{"--data", t.TempDir()}), newBrowser(t)
	b.setUpAdministrator(s)
	b.inspectBoth("second-factor-set-up", s.url+"/admin/account")
	code, err := totp.GenerateCode(b.text("#secret"), s.clock.Now())
	testenv.Must(t, err)
	b.fill("#first_code", code, "#password", "plum kettle on the roof")
	b.follow("#set-up button")
	b.inspect("recovery-codes")
	recoveryCode := b.text("#codes li:first-child")
	b.inspectBoth("second-factor", s.url+"/admin/account")
	b.follow(`form[action$="/signout"] button`)
	b.fill("#email", "editor@example.com", "#password", "plum kettle on the roof")
	b.follow("main button")
	b.inspectBoth("second-factor-code", s.url+"/admin/signin/code")
	b.fill("#second_factor", recoveryCode)
	b.follow("main button")
	b.says("h1", "campaigns.title")
}

func TestBrowserFollowsAChildIntoTheNextCampaign(t *testing.T) {
	t.Parallel()
	s, b := startServer(t, []string{"--data", t.TempDir()}), newBrowser(t)
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-01", "--end", "2026-12-12")
	s.daka("import", "roster", newInstallation(t).file(rosterHeader+"东湖小学,五年级1班,1,林小满\n东湖小学,六年级1班,1,苏念\n东湖小学,向日葵班,1,白露\n"))
	b.open(s.url + "/s/" + strings.Split(strings.Split(s.daka("export", "roster"), "\n")[1], ",")[4])
	b.follow("main button")
	b.consent()
	b.setUpAdministrator(s)
	for _, language := range []string{"zh-CN", "en"} {
		b.open(s.url + "/admin/campaigns/read/copy?lang=" + language)
		b.inspect("copy")
		b.fill("#title", "寒假运动", "#start", "2026-12-10")
		b.click("#next_year")
		b.follow("main button")
		b.inspect("copy-preview")
	}
	b.follow("#confirm")
	b.open(s.url + "/admin/campaigns/read-2/publish")
	b.click("#publish summary")
	b.follow("#publish button")

	b.inspectBoth("choose-campaign", s.url+"/me")
	b.inspectBoth("consent-again", s.url+"/c/read-2/consent")
	b.follow(`form[action$="/consent"] button`)
	b.follow(".stamp-button")
	b.sees("main", "六年级1班", "+10")
	s.clock.Advance(72 * time.Hour)
	b.inspectBoth("me-onward", s.url+"/c/read/me")
	b.inspectBoth("delete-one-or-all", s.url+"/c/read/me/delete")
}
