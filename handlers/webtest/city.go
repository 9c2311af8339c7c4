package webtest

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/testkit/apptest"
)

// City has four classes of ten. Today, the first 9, 6, 3 and 1 of them have scored 10, and its very first student 20.
type City struct {
	*Site
	Campaign *model.Campaign
	Students []model.Student
}

// NewCity sets a City up in an installation.
func NewCity(t *testing.T, app *apptest.App, settings campaigns.Form) City {
	form := campaigns.Form{"start": "2026-12-10", "end": "2026-12-10", "divisions": "低年级=1-3,高年级=4-6", "min_enrolment": "10"}
	maps.Copy(form, settings)
	c := City{Site: Serve(t, app), Campaign: app.Campaign(form)}
	var roster, history strings.Builder
	for i, class := range []string{"一小,一年级1班", "一小,一年级2班", "一小,五年级1班", "二小,一年级1班"} {
		school, _, _ := strings.Cut(class, ",")
		for seat := range 10 {
			fmt.Fprintf(&roster, "%s,%d,学%c生\n", class, 10*i+seat+1, '一'+rune(10*i+seat))
			if seat < []int{9, 6, 3, 1}[i] {
				fmt.Fprintf(&history, "%s,%d,2026-12-10 08:00,%d\n", school, 10*i+seat+1, 20-10*min(1, i+seat))
			}
		}
	}
	c.Students = app.Enrol(c.Campaign, roster.String())
	for student, district := range map[int]string{0: "东区", 30: "西区"} {
		c.Must(c.Schools.Update(c.Ctx, access.Operator(), c.Campaign.ID, c.Students[student].SchoolID, c.Students[student].School, district))
	}
	app.History(c.Campaign, history.String())
	c.Settle()
	return c
}
