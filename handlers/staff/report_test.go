package staff_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/testkit/apptest"
)

const reportPath = "/admin/campaigns/read/report"

// pupil is the test's own account of a child, from which it works the report out without any of Daka's code.
type pupil struct {
	school, grade int
	days          string // x for each of the first nine that is checked in; the fifth is excused
}

type pupils []pupil

func (all pupils) where(test func(pupil) bool) pupils {
	return slices.DeleteFunc(slices.Clone(all), func(p pupil) bool { return !test(p) })
}

func (all pupils) withDays(least int) pupils {
	return all.where(func(p pupil) bool { return strings.Count(p.days, "x") >= least })
}

func (all pupils) checkins(withExcused bool) (count int) {
	for _, p := range all {
		if count += strings.Count(p.days, "x"); !withExcused && p.days[4] == 'x' {
			count--
		}
	}
	return count
}

func shown(part, whole int) (count, share string) {
	if 0 < part && part < 10 {
		return "<10", "*"
	}
	return fmt.Sprint(part), fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}

func countAndShare(part, whole int) string {
	count, share := shown(part, whole)
	return count + " " + share
}

// breakdown counts today as begun, so nine days are due. Nine checked in make a finisher.
func (all pupils) breakdown(label string) string {
	finished, _ := shown(len(all.withDays(9)), 1)
	_, participation := shown(all.checkins(false), 9*len(all))
	return fmt.Sprint(label, " ", len(all), " ", len(all.withDays(1)), " ", finished, " ", participation)
}

// wantRow is like breakdown for a table's text, where the finishers may be given as a range that holds their number.
func (all pupils) wantRow(t *testing.T, table, label string) {
	t.Helper()
	_, participation := shown(all.checkins(false), 9*len(all))
	pattern := fmt.Sprintf(`%s %d %d (\d+)–?(\d*) %s`, label, len(all), len(all.withDays(1)), participation)
	found := regexp.MustCompile(pattern).FindStringSubmatch(strings.ReplaceAll(table, "<10", "1–9"))
	if found == nil {
		t.Fatalf("%q has no row %s", table, pattern)
	}
	low, _ := strconv.Atoi(found[1])
	high, _ := strconv.Atoi(found[2])
	if finished := len(all.withDays(9)); finished < low || finished > max(low, high) {
		t.Errorf("%q doesn't allow for %d finishers", found[0], finished)
	}
}

func reportedCity(t *testing.T, app *apptest.App) (*webtest.Site, *model.Campaign, pupils) {
	campaign := app.Campaign(campaigns.Form{"end": "2026-12-10", "excused": "2026-12-05", "divisions": "低=1-3,高=4-6"})
	random := rand.New(rand.NewPCG(3, 3))
	var all pupils
	var roster, history strings.Builder
	for i := range 184 {
		p, keenness := pupil{school: min(i/60, 3), grade: []int{1, 2, 4}[i%3]}, 1.3*random.Float64()
		if i >= 180 {
			p.grade = 6
		}
		fmt.Fprintf(&roster, "学校%d,%d年级1班,%d,姓名%d\n", p.school, p.grade, i+1, i)
		for day := range 9 {
			if p.days += "."; random.Float64() < keenness {
				p.days = p.days[:day] + "x"
				fmt.Fprintf(&history, "学校%[1]d,%[2]d,2026-12-0%[3]d 19:00,10\n学校%[1]d,%[2]d,2026-12-0%[3]d 20:00,12\n", p.school, i+1, day+1)
			}
		}
		all = append(all, p)
	}
	students := app.Enrol(campaign, roster.String())
	app.History(campaign, history.String())
	for index, district := range map[int]string{0: "东区", 60: "东区", 120: "西区", 180: "北区"} {
		app.District(campaign, students[index].SchoolID, district)
	}
	app.Settle()
	return webtest.Serve(t, app), campaign, all
}

func TestReportEqualsAnIndependentCalculation(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		site, _, city := reportedCity(t, app)
		admin := site.Administrator()
		admin.Post("/admin/campaigns/read/students/184/disqualify", "reason", "a").Is(http.StatusOK)
		// The three children of 北区 and grade 6 have no row of their own, but the totals count them.
		active := len(city[:183].withDays(1))
		city = city[:180]
		page := admin.Get(reportPath).Shows("#districts", city[:120].breakdown("东区"), "西区 + "+webtest.Text("figure.small_schools")).
			Shows("#grades", " + "+webtest.Text("grade_name.6")).
			Shows("#reach", webtest.Text("figure_about.took_part")+" "+countAndShare(active, 183))
		admin.Get(reportPath+"?school=4").Says("main", "report.too_small", "Count", 10).Hides(`class="report"`)

		book, err := excelize.OpenReader(bytes.NewReader([]byte(admin.Get(page.Find("#reach .heading a").AttrOr("href", "")).Body)))
		site.Must(err)
		rows, err := book.GetRows("Sheet1")
		site.Must(err)
		enrolled := []string{webtest.Text("figure.enrolled"), "183", "100", webtest.Text("figure_about.enrolled")}
		tookPart := []string{webtest.Text("figure.took_part"), fmt.Sprint(active), "91.8", webtest.Text("figure_about.took_part")}
		if !slices.Equal(rows[3], enrolled) || !slices.Equal(rows[5], tookPart) ||
			rows[2][2] != webtest.Text("report_column.of_enrolled")+" (%)" {
			t.Errorf("the workbook has %q", rows)
		}

		for id := 181; id <= 183; id++ {
			admin.Post(fmt.Sprintf("/admin/campaigns/read/students/%d/disqualify", id), "reason", "a").Is(http.StatusOK)
		}
		for query, all := range map[string]pupils{"": city, "?district=东区": city[:120], "?school=3": city[120:180]} {
			site.Case("report"+query, func(t *testing.T) {
				page, active := admin.Get(reportPath+query).Is(http.StatusOK).Hides("姓名"), len(all.withDays(1))
				_, participation := shown(all.checkins(false), 9*len(all))
				page.Shows("#reach", webtest.Text("figure_about.enrolled")+" "+countAndShare(len(all), len(all)),
					webtest.Text("figure_about.took_part")+" "+countAndShare(active, len(all)),
					webtest.Text("figure_about.finished", "Count", 9)+" "+countAndShare(len(all.withDays(9)), len(all)))
				page.Shows("#activity", webtest.Text("figure_about.participation")+" "+participation,
					fmt.Sprintf("%s %.1f", webtest.Text("figure_about.days_each"), float64(all.checkins(true))/float64(active)))
				for day := range 9 {
					count, share := shown(len(all.where(func(p pupil) bool { return p.days[day] == 'x' })), len(all))
					page.Shows("#days table", fmt.Sprintf("%d Dec %s · %s", day+1, count, share))
				}
				first := all.where(func(p pupil) bool { return p.days[0] == 'x' })
				_, nextDay := shown(len(first.where(func(p pupil) bool { return p.days[1] == 'x' })), len(first))
				_, weekOn := shown(len(first.where(func(p pupil) bool { return p.days[7] == 'x' })), len(first))
				page.Shows("#retention", fmt.Sprint("1 Dec ", len(first), " ", nextDay, " ", weekOn))
				runs := all.where(func(p pupil) bool {
					return strings.Contains(p.days[:4]+strings.Trim(p.days[4:5], ".")+p.days[5:], "xxx")
				})
				page.Shows("#runs", webtest.Text("report.run", "Count", 3)+" "+countAndShare(len(runs), active))
				page.Shows("#badges", webtest.Text("badge_terms.days", "Count", 4)+" "+countAndShare(len(all.withDays(4)), active))
				all.where(func(p pupil) bool { return p.grade == 2 }).wantRow(t, page.Text("#grades"), webtest.Text("grade_name.2"))
				all.where(func(p pupil) bool { return p.grade > 3 }).wantRow(t, page.Text("#divisions"), "高")
			})
		}
	})
}

func TestReportCountsWhatTeachersRecordedAndRewards(t *testing.T) {
	t.Parallel()
	site, campaign, city := reportedCity(t, apptest.Open(t, apptest.Stores{}))
	admin, students := site.Administrator(), site.Roster(campaign)
	fields := []string{"day", "2026-12-10"}
	var class []model.Student
	for i := 0; i < 60; i += 3 {
		fields, class = append(fields, "student", fmt.Sprint(students[i].ID)), append(class, students[i])
	}
	admin.Post("/admin/campaigns/read/schools/1/class?class="+class[0].Class, fields...).Is(http.StatusOK)
	webtest.ClaimFreeReward(site.App, campaign, class[:3]...)
	_, share := shown(20, city[:120].checkins(true)+20)
	admin.Get(reportPath+"?district=东区").Shows("#activity", webtest.Text("figure_about.recorded")+" "+share).Shows("#rewards tbody", " <10 0")
}

func TestReportShowsEachRoleOnlyItsOwnPart(t *testing.T) {
	t.Parallel()
	site, campaign, _ := reportedCity(t, apptest.Open(t, apptest.Stores{}))
	observer := site.WithCampaignRole("observer@example.com",
		model.RoleAssignment{CampaignID: campaign.ID, Role: model.Observer, District: "东区"})
	observer.Get(reportPath).Shows("#reach", "120").Shows("#schools", "学校0", "学校1").Hides("学校2", "西区")
	coordinator := site.Staff("coordinator@example.com", 3)
	coordinator.Get(reportPath).Shows(".report header", "学校2").Hides("学校0")
	observer.Get(reportPath + "?district=西区").Is(http.StatusNotFound)
	observer.Get(reportPath + "?school=3").Is(http.StatusNotFound)
	coordinator.Get(reportPath + "?school=1").Is(http.StatusNotFound)
	coordinator.Get(reportPath+"?district=西区").Shows(".report header", "学校2")
}

func TestReportOutlastsAPurgeAndARestoreAndIsComparedWithTheNext(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		site, campaign, city := reportedCity(t, app)
		site.Clock.Set("2026-12-11T09:00:00+08:00")
		site.Must(site.Results.AddTier(site.Ctx, access.Operator(), campaign.ID,
			map[string]string{"title": "组织奖", "board": "schools", "measure": "score", "bound": "1"}))
		site.Finalise(campaign)
		next := site.Copy(campaign, campaigns.Form{"start": "2026-12-11"})
		before := site.Administrator().Get(reportPath).Shows("#awards", "组织奖").Text(".report section")
		for range 2 {
			site.Must(site.Results.Purge(site.Ctx, access.Operator(), campaign.ID, "read"))
			site.Must(site.Results.FinishPurges(site.Ctx))
		}
		site = webtest.Serve(t, site.Restored(t))
		admin := site.Administrator()
		if after := admin.Get(reportPath).Text(".report section"); after != before || len(site.Roster(campaign)) > 0 {
			t.Errorf("the purge changed the report from\n%s\nto\n%s", before, after)
		}
		school := site.Roster(next)[0].SchoolID
		admin.Post(fmt.Sprint("/admin/campaigns/next/schools/", school), "school", "新校名", "district", "东区").Is(http.StatusOK)
		_, firstDay := shown(len(city[:60].where(func(p pupil) bool { return p.days[0] == 'x' })), 60)
		admin.Get(fmt.Sprint("/admin/campaigns/next/report?school=", school)).
			Shows("#comparison", "每日阅读", webtest.Text("figure_about.enrolled")+" 60 60",
				webtest.Text("figure_about.participation_alike")+" 0.0% "+firstDay)
	})
}
