package daygrants_test

import (
	"fmt"
	"strings"
	"testing"

	"daka/services/outcome/report"
	"daka/services/school/daygrants"
	"daka/services/testkit/apptest"
)

func TestTheReportStatesGrantedDaysApartThroughAPurge(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		attended int // of 40, on one of two granted days
		want     string
	}{
		"exact":               {15, "granted 65-65;only_granted 25-25;"},
		"a few checked in":    {3, "granted 0-89;only_granted 0-44;"},
		"a few had the grant": {37, "granted 41-49;only_granted few;"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := prepare(apptest.Open(t, apptest.Stores{}), nil)
			f.enrolMany(40)
			var rows strings.Builder
			for i := range c.attended {
				fmt.Fprintf(&rows, "大校,%d,2026-12-10 08:00,10\n", 100+i)
			}
			f.History(f.campaign, rows.String())
			expect(t, "without a grant", f.reportedGrants(), "")
			f.grant(daygrants.Form{Day: yesterday, SchoolName: "大校"})
			f.grant(daygrants.Form{Day: today, SchoolName: "大校"})
			f.Clock.Set("2027-01-02T12:00:00+08:00")
			f.Finalise(f.campaign)
			expect(t, "final", f.reportedGrants(), c.want)
			f.Must(f.Results.Purge(f.Ctx, operator, f.campaign.ID, f.campaign.Slug))
			f.Must(f.Results.FinishPurges(f.Ctx))
			expect(t, "purged", f.reportedGrants(), c.want)
			_, err := f.DayGrants.Preview(f.Ctx, operator, f.Latest(f.campaign), daygrants.Form{Day: today, Reason: "迟了"})
			apptest.Refused(t, err, "final_for_good")
		})
	}
}

func (f *fixture) reportedGrants() (got string) {
	f.T.Helper()
	_, err := f.Reports.Report(f.Ctx, operator, f.Latest(f.campaign), nil)
	f.Must(err)
	f.Must(f.Reports.PrepareWanted(f.Ctx))
	whole, err := f.Reports.Report(f.Ctx, operator, f.Latest(f.campaign), nil)
	f.Must(err)
	for _, table := range whole.Tables {
		for _, row := range table.Rows {
			switch cell := row.Cells[0]; {
			case table.Name != "granted":
			case cell.Form == report.Few:
				got += row.Figure + " few;"
			default:
				got += fmt.Sprintf("%s %v-%v;", row.Figure, cell.Value, cell.Value+cell.Spread)
			}
		}
	}
	return got
}
