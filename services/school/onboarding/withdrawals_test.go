package onboarding_test

import (
	"slices"
	"strings"
	"testing"

	"daka/services/domain/model"
	"daka/services/staff/accounts"
	"daka/services/testkit/apptest"
)

func (f fixture) importTeachers(schoolID int64, rows string) {
	f.T.Helper()
	file := "teacher,email,class\n" + rows
	f.Must(f.apply(schoolID, file, f.plan(schoolID, file).Digest()))
}

func TestTeachersImportedAgainLeaveNoClassWithAWrongAddress(t *testing.T) {
	t.Parallel()
	const first = "周宁,a@example.com,1班、2班\n吴桐,b@example.com,3班\n"
	for name, c := range map[string]struct {
		accepted    bool // by a@example.com, before the second file
		second      string
		want        []string
		linkOfAEnds bool
	}{
		"corrected":                  {second: "周宁,c@example.com,1班、2班", want: []string{"b 3班", "c 1班 2班"}, linkOfAEnds: true},
		"corrected with the name":    {second: "周凝,c@example.com,1班、2班", want: []string{"b 3班", "c 1班 2班"}, linkOfAEnds: true},
		"corrected with the class":   {second: "周宁,c@example.com,4班", want: []string{"b 3班", "c 4班"}, linkOfAEnds: true},
		"corrected after acceptance": {accepted: true, second: "周宁,c@example.com,1班", want: []string{"b 3班", "c 1班"}, linkOfAEnds: true},
		"swapped": {
			second: "周宁,b@example.com,1班、2班\n吴桐,a@example.com,3班", want: []string{"a 3班", "b 1班 2班"}, linkOfAEnds: true,
		},
		"one class handed on":      {second: "郑好,c@example.com,2班", want: []string{"a 1班", "b 3班", "c 2班"}},
		"two teachers of a class":  {second: first + "郑好,c@example.com,2班", want: []string{"a 1班 2班", "b 3班", "c 2班"}},
		"a row without an address": {second: "周宁,,1班\n郑好,c@example.com,4班", want: []string{"a 1班 2班", "b 3班", "c 4班"}},
		"a colleague who has accepted": {
			accepted: true, second: "郑好,c@example.com,2班", want: []string{"a 1班 2班", "b 3班", "c 2班"}, linkOfAEnds: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(apptest.Open(t, apptest.Stores{}))
			school := f.Enrol(f.campaign, "一小,1班,1,林小满")[0].SchoolID
			f.importTeachers(school, first)
			link := f.invitations()["a@example.com"]
			if c.accepted {
				f.Must(f.accept(link))
			}
			f.importTeachers(school, c.second)
			people, err := accounts.SchoolStaff(f.Ctx, f.DB.Queries, model.Scope{SchoolID: school})
			f.Must(err)
			var got []string
			for _, person := range people {
				got = append(got, strings.TrimSuffix(person.Login, "@example.com")+" "+strings.Join(person.SchoolRoles[0].Classes, " "))
			}
			if _, err := f.Accounts.Link(f.Ctx, link); !slices.Equal(got, c.want) || (err != nil) != c.linkOfAEnds {
				t.Errorf("got the teachers %q, want %q; the first link gives %v", got, c.want, err)
			}
		})
	}
}

func TestACoordinatorsNewAddressReplacesOneThatWasAccepted(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := newFixture(app)
		f.Launch(f.campaign, "一小,东区,周宁,wrong@example.com\n")
		stranger, err := f.Accounts.Redeem(f.Ctx, f.invitations()["wrong@example.com"], "", "plum kettle on the roof")
		f.Must(err)
		f.Launch(f.campaign, "一小,东区,周宁,zhou@example.com\n")
		_, err = f.Accounts.Resume(f.Ctx, stranger)
		apptest.Refused(t, err, "signed_out")
	})
}
