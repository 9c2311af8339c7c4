package daygrants_test

import (
	"testing"

	"daka/services/school/daygrants"
)

func TestAGrantFollowsItsDistrictsNewName(t *testing.T) {
	t.Parallel()
	onBoth(t, func(_ *testing.T, f *fixture) {
		school := daygrants.Form{Day: yesterday, SchoolName: "一小"}
		f.grant(school)
		f.grant(daygrants.Form{Day: yesterday, District: "东区"})
		f.Must(f.Schools.RenameDistrict(f.Ctx, operator, f.campaign.ID, "东区", "东湖区"))
		f.reverse(school)
		f.expectCredits(10, 10, 10, 10, 0)
		f.reverse(daygrants.Form{Day: yesterday, District: "东湖区"})
		f.expectCredits(0, 0, 0, 0, 0)
	})
}
