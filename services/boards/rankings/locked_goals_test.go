package rankings_test

import (
	"fmt"
	"testing"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/testkit/apptest"
)

func TestALockHoldsTheGoalsAndTheReportsEnrolment(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		m := newTerm(app)
		all := m.Enrol(m.campaign, list("一小", "一年级1班", 1, 20)+list("一小", "四年级1班", 21, 35)+list("二小", "四年级1班", 36, 50))
		expect := func(stage, want string) {
			view := m.view()
			class, school, city, err := view.GroupProgress(m.Ctx, model.ClassOfSchool{SchoolID: all[0].SchoolID, Label: all[0].Class})
			m.Must(err)
			first, err := view.EnrolledBy(m.Ctx, m.campaign.First)
			m.Must(err)
			m.reported()
			report, err := m.Reports.Report(m.Ctx, access.Operator(), m.campaign, nil)
			m.Must(err)
			got := fmt.Sprint(class.Enrolled, school.Enrolled, city.Enrolled, first)
			for _, table := range report.Tables {
				if table.Name == "reach" || table.Name == "grades" {
					got += fmt.Sprint(" ", table.Name, " ", table.Rows[0].Cells[0].Value)
				}
			}
			if got != want {
				t.Errorf("%s: got %s, want %s", stage, got, want)
			}
		}
		m.lock(true)
		m.delete(all[1:5]...)
		expect("locked", "20 35 50 50 reach 50 grades 20")
		m.lock(false)
		expect("unlocked", "16 31 46 46 reach 46 grades 16")
		m.lock(true)
		m.delete(all[5])
		m.Clock.Set("2027-01-11T12:00:00+08:00")
		m.Finalise(m.campaign)
		expect("final", "16 31 46 46 reach 46 grades 16")
	})
}
