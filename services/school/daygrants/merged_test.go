package daygrants_test

import (
	"fmt"
	"testing"

	"daka/services/platform/confirm"
	"daka/services/school/daygrants"
	"daka/services/school/schools"
)

func (f *fixture) mergeSchools(from, into int) {
	asked := schools.MergeRequest{
		CampaignID: f.campaign.ID, FromID: f.students[from].SchoolID, IntoID: f.students[into].SchoolID, Apart: true,
	}
	f.Must(f.Schools.Merge(f.Ctx, operator, asked, confirm.Anything()))
}

// mergeClasses merges one of 一小's classes into another, each given by its position.
func (f *fixture) mergeClasses(from, into int) {
	schoolID := f.students[0].SchoolID
	all, err := f.DB.Classes(f.Ctx, schoolID)
	f.Must(err)
	f.Must(f.Classes.Merge(f.Ctx, operator, f.campaign.ID, schoolID, all[from].ID, all[into].ID, nil, confirm.Anything()))
}

func TestAGrantCoversTheSameChildrenAfterAMerger(t *testing.T) {
	t.Parallel()
	class, school := daygrants.Form{Day: yesterday, SchoolName: "一小", Class: "1班"}, daygrants.Form{Day: yesterday, SchoolName: "一小"}
	district := daygrants.Form{Day: yesterday, District: "东区"}
	for name, test := range map[string]struct {
		second daygrants.Form
		merge  func(f *fixture)
		want   string // how many the city's reversal takes the day from, and leaves it to
	}{
		"its class closes":             {class, func(f *fixture) { f.mergeClasses(0, 1) }, "3 2"},
		"its class takes another in":   {class, func(f *fixture) { f.mergeClasses(1, 0) }, "3 2"},
		"its class changes school":     {class, func(f *fixture) { f.mergeSchools(0, 4) }, "3 2"},
		"its school closes":            {school, func(f *fixture) { f.mergeSchools(0, 4) }, "2 3"},
		"its school takes another in":  {school, func(f *fixture) { f.mergeSchools(4, 0) }, "2 3"},
		"a school leaves its district": {district, func(f *fixture) { f.mergeSchools(0, 4) }, "1 4"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			onBoth(t, func(t *testing.T, f *fixture) {
				// The city's grant leaves one child out, so that the second has somebody to reach.
				f.Must(f.Records.Disqualify(f.Ctx, f.correction(0, map[string]string{})))
				f.grant(daygrants.Form{Day: yesterday})
				f.Must(f.Records.Reinstate(f.Ctx, f.correction(0, map[string]string{})))
				f.grant(test.second)
				second := f.find(test.second)
				test.merge(f)
				first := f.reverse(daygrants.Form{Day: yesterday})
				last, err := f.DayGrants.Reverse(f.Ctx, operator, f.Latest(f.campaign), second, "弄错了", nil)
				f.Must(err)
				expect(t, "losers of each reversal", fmt.Sprint(first.Losers, last.Losers), test.want)
				f.expectCredits(0, 0, 0, 0, 0)
			})
		})
	}
}
