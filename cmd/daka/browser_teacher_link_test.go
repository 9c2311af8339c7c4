package main

import "testing"

func TestBrowserTakesATeacherFromTheSchoolsLinkToTheirClass(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()}, "--demo")
	s.await("/c/demo", "data-medal")
	office, phone, school := newScriptedBrowser(t), newScriptedBrowser(t), s.url+"/admin/campaigns/demo/schools/1"
	office.setUpAdministrator(s)
	office.open(school)
	link := evaluate[string](office, `document.getElementById("teacher-message").value.split("\n").pop()`)
	phone.inspectBoth("teacher-asks", link)
	phone.fill("#staff_name", "周文", "#asker_account", "138 0013 8000", "#new_password", "lantern otter quarry")
	phone.click("#ask .choice input")
	phone.follow("#ask button")
	phone.inspectBoth("teacher-waits", link)

	office.inspectBoth("teacher-requests", school)
	row := "#asker-" + phone.text("#digits")
	office.click(row + " summary")
	office.follow(row + ` form[action$="/approve"] button`)
	phone.inspectBoth("teacher-approved", link)
	phone.fill("#password", "lantern otter quarry")
	phone.follow("#request button")
	phone.says("h1", "today.title")
}
