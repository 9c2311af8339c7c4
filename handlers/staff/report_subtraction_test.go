package staff_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/school/daygrants"
	"daka/services/testkit/apptest"
)

// districtWith has all of a roster in 东区. On each day, the students with those numbers checked in.
func districtWith(t *testing.T, roster string, days ...[]int) *webtest.Visitor {
	app, _ := districtApp(t, roster, days...)
	return webtest.Serve(t, app).Administrator()
}

func districtApp(t *testing.T, roster string, days ...[]int) (*apptest.App, *model.Campaign) {
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(campaigns.Form{"start": "2026-12-06", "min_named_school": "5", "divisions": "低=1-3,高=4-6"})
	var history string
	for index, student := range app.Enrol(campaign, roster) {
		app.District(campaign, student.SchoolID, "东区")
		for day, numbers := range days {
			if slices.Contains(numbers, index+1) {
				history += fmt.Sprintf("%s,%s,2026-12-%02d 08:00,10\n", student.School, student.Number, 6+day)
			}
		}
	}
	app.History(campaign, history)
	app.Settle()
	return app, campaign
}

func upTo(last int) (numbers []int) {
	for number := 1; number <= last; number++ {
		numbers = append(numbers, number)
	}
	return numbers
}

func wantTable(t *testing.T, page *webtest.Reply, name string, want ...string) {
	t.Helper()
	if got := page.Texts("#" + name + " tbody tr"); !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("%s: got %q, want rows that begin %q", name, got, want)
	}
}

func TestADistrictsReportLessItsSchoolsGivesNoSmallGroup(t *testing.T) {
	t.Parallel()
	roster := webtest.RosterRows("一小,一年级1班", 1, 20) + webtest.RosterRows("一小,二年级1班", 21, 3) + webtest.RosterRows("二小,二年级1班", 24,
		20) + webtest.RosterRows("独苗小学,一年级1班", 44, 1) +
		webtest.RosterRows("山村小学,一年级1班", 45, 6) + webtest.RosterRows("河口小学,五年级1班", 51, 7)
	page := districtWith(t, roster, upTo(57)).Get(reportPath + "?district=东区")
	// 独苗 isn't pooled with the two whose public figures could be subtracted, nor 一小's three with 二小's grade.
	wantTable(t, page.Shows("#reach", webtest.Text("figure_about.enrolled")+" 56").
		Hides("独苗小学 "), "schools", "一小 23", "二小 20", "山村小学 + 河口小学 13")
	wantTable(t, page, "grades", webtest.Text("grade_name.2")+" 20", "低 · "+webtest.Text("figure.small_groups"),
		webtest.Text("figure.small_groups"))
	page.Shows("#grades", webtest.Text("figure_about.small_groups")+" 23 23", webtest.Text("figure_about.small_groups")+" 13 13")
}

func TestADistrictsReportLeavesOutWhatItsStatisticsDo(t *testing.T) {
	t.Parallel()
	roster := webtest.RosterRows("一小,一年级1班", 1, 20) + webtest.RosterRows("山村小学,一年级1班", 21, 4) + webtest.RosterRows("河口小学,一年级1班", 25,
		4) + webtest.RosterRows("湖边小学,一年级1班", 29, 4)
	admin := districtWith(t, roster, upTo(32))
	admin.Get(reportPath+"?district=东区").Shows("#reach", webtest.Text("figure_about.enrolled")+" 20").
		Says(".report footer", "report.left_out", "Count", 3, "Number", 10)
	wantTable(t, admin.Get(reportPath).
		Shows("#reach", webtest.Text("figure_about.enrolled")+" 32"), "districts", "东区 20", webtest.Text("figure.small_schools"))
}

func TestACountBelowTenCannotBeWorkedOutFromItsTotal(t *testing.T) {
	t.Parallel()
	roster := webtest.RosterRows("一小,一年级1班", 1, 20) + webtest.RosterRows("二小,二年级1班", 21, 20) + webtest.RosterRows("三小,五年级1班", 41, 20)
	admin := districtWith(t, roster, upTo(43), upTo(30), upTo(4), upTo(12), upTo(25))
	t.Run("a district's totals are ranges, since its schools have reports too", func(t *testing.T) {
		page := admin.Get(reportPath + "?district=东区")
		page.Shows("#reach", "41–49 68.3–81.7%").Shows("#activity", webtest.Text("figure_about.checkins")+" 108–124")
		wantTable(t, page, "schools", "一小 20 20 0", "二小 20 20 0", "三小 20 <10 0 *")
		wantTable(t, page, "divisions", "低 40 40 0", "高 20 <10 0 *")
		page.Hides("chart-plot").Shows("#days table", "6 Dec 41–49", "8 Dec <10 * 9 Dec 12")
	})
	t.Run("the campaign's totals are exact, and another row is a range", func(t *testing.T) {
		page := admin.Get(reportPath)
		page.Shows("#reach", "43 71.7%").Shows("#activity", webtest.Text("figure_about.checkins")+" 114")
		wantTable(t, page, "grades", webtest.Text("grade_name.1")+" 20 20 0", webtest.Text("grade_name.2")+" 20 14–20 0",
			webtest.Text("grade_name.5")+" 20 <10 0 *")
		page.Shows("#days table", "8 Dec <10 * 9 Dec 12 20.0% 10 Dec 20–28")
	})
	t.Run("a total is a range if no other row can be", func(t *testing.T) {
		districtWith(t, roster, upTo(43), upTo(4)).Get(reportPath).Shows("#days table", "7 Dec <10").
			Shows("#activity", webtest.Text("figure_about.checkins")+" 44–52")
	})
}

func TestAGrantsSizeGivesNoHiddenCountAway(t *testing.T) {
	t.Parallel()
	roster := webtest.RosterRows("一小,一年级1班", 1, 20) + webtest.RosterRows("一小,二年级1班", 21, 20) + webtest.RosterRows("三小,五年级1班", 41, 30)
	for name, c := range map[string]struct {
		came                     int // the first so many, on the granted day
		area                     daygrants.Form
		query, days, onlyGranted string
	}{
		"nothing is hidden":          {came: 52, area: daygrants.Form{SchoolName: "三小"}, days: "18", onlyGranted: "18"},
		"the city, all of it":        {came: 43, days: "27", onlyGranted: "27"},
		"a school that is one grade": {came: 43, area: daygrants.Form{SchoolName: "三小"}, days: "0–27", onlyGranted: "0–27"},
		"that school in its district": {
			came: 43, area: daygrants.Form{SchoolName: "三小"}, query: "?district=东区", days: "21–29", onlyGranted: "21–29",
		},
		"a class that is one grade": {
			came: 23, area: daygrants.Form{SchoolName: "一小", Class: "二年级1班"}, query: "?school=1", days: "0–17", onlyGranted: "0–17",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app, campaign := districtApp(t, roster, upTo(c.came))
			c.area.Day, c.area.Reason = "2026-12-06", "台风"
			_, err := app.DayGrants.Grant(app.Ctx, access.Operator(), app.Latest(campaign), c.area, confirm.Anything(), nil)
			app.Must(err)
			app.Settle()
			webtest.Serve(t, app).Administrator().Get(reportPath+c.query).Shows("#granted",
				webtest.Text("figure_about.granted")+" "+c.days, webtest.Text("figure_about.only_granted")+" "+c.onlyGranted)
		})
	}
}
