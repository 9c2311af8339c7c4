package rollover_test

import (
	"maps"
	"testing"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/school/rollover"
	"daka/services/testkit/apptest"
)

func TestAClosedCampaignsBareClassNumbersMoveUpAndItsGraduatesLeave(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		c := city{App: app, first: app.Campaign(campaigns.Form{"divisions": "低年级=1-3,高年级=4-6"})}
		c.Enrol(c.first, "一小,302,1,苏念\n一小,五年级1班,2,林小满\n一小,601,3,唐一诺\n")
		c.Clock.Set("2027-01-05T12:00:00+08:00")
		c.Finalise(c.first)
		closed := c.Latest(c.first).Revision

		next := c.Copy(c.first, campaigns.Form{"next_year": "on"})
		c.expectRoster(next, "一小,402,1,苏念\n一小,六年级1班,2,林小满\n")
		if grade := c.Roster(next)[0].Grade; grade != 4 {
			t.Errorf("402 is in grade %d", grade)
		}
		if now := c.Latest(c.first).Revision; now != closed || c.Roster(c.first)[0].Grade != 0 {
			t.Errorf("the closed campaign went from revision %d to %d, with %+v", closed, now, c.Roster(c.first)[0])
		}
	})
}

func TestStaffSetGradesAndKeepTopGrades(t *testing.T) {
	t.Parallel()
	const rows = "一小,五年级1班,1,林小满\n一小,毕业班,2,唐一诺\n二中,101,3,韩子墨\n二中,301,4,周宁\n九校,2021级1班,5,白露\n高中,高三1班,6,吴桐\n"
	for name, test := range map[string]struct {
		grades, keeps []string
		roster        string
		doubtful      int
	}{
		"nothing is given": {roster: "一小,毕业班,2,唐一诺\n二中,201,3,韩子墨\n", doubtful: 3},
		"the grades are given": {
			grades: []string{"毕业班=6", "二中/101=7", "二中/301=9"}, roster: "一小,六年级1班,1,林小满\n二中,201,3,韩子墨\n",
		},
		"a school and a grade are kept": {
			grades: []string{"毕业班=0", "101=7", "301=9"}, keeps: []string{"一小", "6"},
			roster: "一小,六年级1班,1,林小满\n一小,毕业班,2,唐一诺\n二中,201,3,韩子墨\n九校,2021级1班,5,白露\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.Open(t, apptest.Stores{})
			c := city{App: app, first: app.Campaign(nil)}
			c.Enrol(c.first, rows)
			c.Clock.Set("2027-09-05T12:00:00+08:00") // 2021级 was in grade 6 during the campaign, and is in grade 7 by now
			form := campaigns.Form{"slug": "next", "title": "秋季", "start": "2027-09-10", "end": "2027-09-30", "next_year": "on"}
			plan := func() rollover.Plan {
				plan, err := c.Rollover.Plan(c.Ctx, access.Operator(), c.first, form, true)
				c.Must(err)
				return plan
			}
			grades, err := plan().NamedGrades(test.grades)
			c.Must(err)
			maps.Copy(form, grades)
			keeps, err := plan().NamedKeeps(test.keeps)
			c.Must(err)
			maps.Copy(form, keeps)
			if doubtful := plan().Doubtful(); len(doubtful) != test.doubtful {
				t.Errorf("in doubt: %v", doubtful)
			}
			_, err = plan().NamedKeeps([]string{"高中"})
			apptest.Refused(t, err, "copy_nothing_to_keep")
			c.expectRoster(c.Copy(c.first, form), test.roster)
		})
	}
}
