package staff_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"daka/handlers/webtest"
)

const statisticsPath = "/admin/campaigns/read/statistics"

func TestStatisticsShowAndDownload(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.History(f.Campaign, "一小,S7001,2026-12-02 08:00,10\n一小,S7002,2026-12-02 08:30,7\n一小,S7001,2026-12-03 08:00,10\n")
	f.Settle()
	admin := f.Administrator()
	admin.Get(statisticsPath+"?to=2026-12-04").Is(http.StatusOK).
		Shows("#participation", webtest.Text("statistics.enrolled")+" 3 "+webtest.Text("statistics.took_part")+" 2", "66.7%").
		Shows("#per-day tbody", "1 Dec 0 2 Dec 2 3 Dec 1 4 Dec 0").
		Shows("#runs tbody", webtest.Text("statistics.run_days", "Count", 1)+" 1 "+webtest.Text("statistics.run_days", "Count", 2)+" 1").
		Shows("#not-started", "二小")
	admin.Get(statisticsPath+"/arrivals?day=2026-12-02").Shows("tbody", "1 张三丰 一小 向日葵班 08:00:00 "+webtest.Text("source.from_2")+" 2 李四")
	for export, want := range map[string]string{
		"days?from=2026-12-03": "2026-12-03,1\n2026-12-04,0", "runs?": "1,1\n2,1", "not-started?": "二小,,1",
		"participation?": "一小,,2,2,100,3", "arrivals?day=2026-12-02": "2,2026-12-02T08:30:00+08:00,一小,向日葵班,S7002,李四",
		"board?board=students&period=2026-12-02": "2,一小,向日葵班,S7002,李四,7", "checkins?": "S7002,2026-12-02T08:30:00+08:00,7",
	} {
		f.Case(export, func(t *testing.T) {
			address := statisticsPath + "/export/" + export
			if got := admin.Get(address + "&format=csv").Is(http.StatusOK).Body; !strings.Contains(got, want) {
				t.Errorf("%s lacks %q: %q", export, want, got)
			}
			if !strings.HasPrefix(admin.Get(address+"&format=xlsx").Is(http.StatusOK).Body, "PK") {
				t.Errorf("%s isn't a workbook", export)
			}
		})
	}
	admin.Get(statisticsPath+"?from=soon").Is(http.StatusBadRequest).Says("#statistics_from-error", "error.bad_date")
	admin.Get(statisticsPath+"?from=2026-12-05&to=2026-12-04").Is(http.StatusBadRequest).
		Says("#statistics_to-error", "error.end_before_start")
	admin.Get(statisticsPath+"/arrivals?day=2027-01-01").Is(http.StatusBadRequest).Shows("#statistics_day-error", "2026-12-31")
	for _, rest := range []string{"?school=x", "?school=999", "?page=0", "/export/nothing", "/export/board?board=students&period=x"} {
		admin.Get(statisticsPath + rest).Is(http.StatusNotFound)
	}
	f.Change(f.Campaign, map[string]string{"start": "2026-12-02"})
	admin.Get(statisticsPath).Is(http.StatusOK).Says("#delayed", "statistics.delayed")
}

func TestStatisticsKeepToTheCoordinatorsSchool(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.History(f.Campaign, "一小,S7001,2026-12-10 08:00,10\n二小,S7003,2026-12-10 08:30,7\n")
	coordinator := f.Staff("coordinator@example.com", f.Wang.SchoolID)
	teacher := f.Staff("teacher@example.com", f.Wang.SchoolID, f.Wang.Class)
	for _, rest := range []string{"", "/arrivals", "/export/arrivals", "/export/participation"} {
		coordinator.Get(statisticsPath+rest).Is(http.StatusOK).Shows("body", "二小").Hides("一小", "张三丰")
		coordinator.Get(fmt.Sprint(statisticsPath, rest, "?school=", f.Zhang.SchoolID)).Is(http.StatusForbidden)
		teacher.Get(statisticsPath + rest).Is(http.StatusForbidden)
	}
	for _, export := range []string{"board?board=students&period=overall", "checkins", "checkins?format=xlsx"} {
		coordinator.Get(statisticsPath + "/export/" + export).Is(http.StatusForbidden)
	}
}
