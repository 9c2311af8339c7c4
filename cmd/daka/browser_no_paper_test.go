//go:build unix

package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// linkIn returns the address in a message that is offered for copying.
func (b *browser) linkIn(textarea string) string {
	b.t.Helper()
	b.awaitTappable(textarea)
	return regexp.MustCompile(`http://\S+`).FindString(evaluate[string](b, fmt.Sprintf(`document.querySelector(%q).value`, textarea)))
}

// askFor asks for a child by a class link, and returns the digits.
func (b *browser) askFor(link, name string) string {
	b.t.Helper()
	b.open(link)
	b.fill("#child_name", name)
	b.click("#consent")
	b.follow("#ask button")
	return b.text(".digits")
}

func TestBrowserLetsASchoolInWithoutPaperOrMail(t *testing.T) {
	t.Parallel()
	const password = "plum kettle on the roof"
	s, staff, family := startServer(t, []string{"--data", t.TempDir()}), newBrowser(t), newBrowser(t)
	desk := s.url + "/admin/campaigns/read"
	here := func(b *browser) string {
		return evaluate[string](b, `(u => (u.searchParams.delete("lang"), u.href))(new URL(location))`)
	}

	staff.setUpAdministrator(s)
	staff.follow(`main a[href$="/new-campaign"]`)
	staff.fill("#title", "每日阅读", "#slug", "read", "#start", "2026-12-01", "#end", "2026-12-31")
	staff.follow("main button")
	staff.open(desk + "/launch")
	staff.fill("#roster_pasted", "学校名称,区县,联系人,手机号\n虚构小学,东湖区,周老师,13800000001")
	staff.follow("#preview")
	staff.follow("#apply button")
	staff.follow("#messages")
	invitation := staff.linkIn("main textarea")
	staff.open(desk + "/publish")
	staff.click("#publish summary")
	staff.follow("#publish button")
	staff.follow(`form[action$="/signout"] button`)

	coordinator, teacher := staff, newBrowser(t)
	coordinator.open(invitation)
	coordinator.fill("#new_password", password)
	coordinator.follow("main button")
	coordinator.open(desk + "/schools/1")
	teacher.open(coordinator.linkIn("#teacher-message"))
	teacher.fill("#staff_name", "唐老师", "#taught_classes", "三年级2班", "#asker_account", "13800000002", "#new_password", password)
	teacher.follow("#ask button")
	coordinator.open(desk + "/schools/1")
	coordinator.agree("#asker-" + teacher.text("#digits"))
	teacher.follow("#request a.button")
	teacher.fill("#password", password)
	teacher.follow("#request button")
	teacher.open(desk + "/classes")
	class, link := here(teacher), teacher.linkIn("#class_link_message")
	teacher.inspectBoth("class-link", class)

	digits := family.askFor(link, "林小满")
	family.follow(".stamp-button")
	teacher.open(desk)
	teacher.follow(`#waiting a[href$="/requests"]`)
	teacher.sees("#approve-ticked li", digits, "林小满")
	teacher.click("#approve-ticked input[type=checkbox]")
	teacher.follow("#approve-ticked button")
	teacher.says(".notice", "done.requests_approved", "Count", 1)
	family.follow(`main a[href$="/waiting"]`)
	family.sees("main", "林小满", "+10")
	if taps := family.actions + 1; taps > 6 { // with the one that copies the digits
		t.Errorf("the parent needed %d taps", taps)
	}

	// The link is forwarded, and a stranger asks for the same child.
	stranger := newBrowser(t)
	wrong := stranger.askFor(link, "林小满")
	stranger.askFor(link+"?again=on", "苏念")
	teacher.inspectBoth("class-requests", class)
	coordinator.inspectBoth("request-queues", desk+"/requests")
	teacher.sees("#singly", wrong)
	teacher.follow("#singly a")
	teacher.inspectBoth("request", here(teacher))
	teacher.says(".alert", "request_caution.has_phone")
	teacher.follow("#approve button")
	stranger.open(s.url + "/c/read/waiting")
	stranger.sees("main", "林小满")

	teacher.click("#approvals summary")
	teacher.sees("#approvals li:first-child", wrong)
	teacher.follow("#approvals li:first-child a")
	teacher.inspectBoth("undo-approval", here(teacher))
	teacher.follow("#undo button")
	teacher.says(".notice", "done.approval_undone")
	teacher.inspectBoth("record-approvals", desk+"/students/1")
	stranger.open(s.url + "/c/read/me?student=1")
	if text := stranger.text("main"); strings.Contains(text, "+10") {
		t.Errorf("the stranger still sees %s", text)
	}
	family.open(s.url + "/c/read/me")
	family.sees("main", "林小满", "+10")

	// Once the class has a roster, a name that isn't on it needs a choice.
	s.daka("import", "roster", newInstallation(t).file(rosterHeader+"虚构小学,三年级2班,1,苏恋\n虚构小学,三年级2班,2,白露\n"))
	teacher.open(class)
	teacher.follow("#singly a")
	teacher.inspectBoth("request-choose", here(teacher))
	teacher.click(`#choose input[value="2"]`)
	teacher.follow("#choose button")
	teacher.says("#approve", "requests.opens", "Name", "苏恋")
	teacher.says("#approve", "record.number", "Number", "1")
	teacher.agree("#decline")
	teacher.says(".notice", "done.request_declined")
	teacher.open(desk + "/students/1/approvals/1")
	teacher.inspectBoth("undo-added", here(teacher))
}
