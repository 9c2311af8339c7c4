package onboarding_test

import (
	"slices"
	"strings"
	"testing"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/school/onboarding"
	"daka/services/school/schools"
	"daka/services/staff/accounts"
	"daka/services/testkit/apptest"
)

func reached(plan onboarding.Plan) (lines []string) {
	for _, line := range plan.Lines {
		lines = append(lines, line.Name+"|"+line.Login+"|"+strings.Join(line.Numbers(), ";"))
	}
	return lines
}

func (f fixture) importSchools(rows string) onboarding.Plan {
	f.T.Helper()
	file := "school,coordinator,email,mobile\n" + rows
	plan := f.plan(0, file)
	f.Must(f.apply(0, file, plan.Digest()))
	return plan
}

// tokens returns the open invitations' tokens by login.
func (f fixture) tokens() map[string]string {
	invitations, err := f.Onboarding.Invitations(f.Ctx, access.Operator(), f.Latest(f.campaign), onboarding.Audience{})
	f.Must(err)
	tokens := map[string]string{}
	for _, invitation := range invitations {
		tokens[invitation.Login] = invitation.Token
	}
	return tokens
}

func (f fixture) wantKept(campaign *model.Campaign, want ...string) {
	f.T.Helper()
	contacts, err := f.DB.Contacts(f.Ctx, model.Scope{CampaignID: campaign.ID})
	f.Must(err)
	var got []string
	for _, contact := range contacts {
		got = append(got, contact.Numbers...)
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		f.T.Fatalf("the kept numbers are %q, want %q", got, want)
	}
}

func TestNumbersAsOfficesWriteThem(t *testing.T) {
	t.Parallel()
	f := newFixture(apptest.Open(t, apptest.Stores{}))
	const plain, alone = "学校,联系人,邮箱,联系电话\n一小,", "周宁|13812345678|"
	for name, c := range map[string]struct{ file, want string }{
		"a number alone":           {plain + "周宁,,+86 138-1234-5678", alone},
		"both":                     {plain + "周宁,zhou@example.com,13812345678.0", "周宁|zhou@example.com|13812345678"},
		"a landline":               {plain + "周宁,,0571-87654321", "周宁||0571-87654321"},
		"a landline first":         {plain + "周宁,无,办公室：0571-87654321 手机：13812345678", alone + "0571-87654321"},
		"two numbers":              {plain + "周宁,,13812345678/13912345678", alone + "13912345678"},
		"a name beside it":         {plain + ",,周宁 13812345678（微信同号）", alone},
		"in the name's cell":       {"学校,联系人\n一小,周宁13812345678", alone},
		"in the email's cell":      {plain + "周宁,13812345678,", alone},
		"an address in its cell":   {"学校,联系人,联系方式\n一小,周宁,13812345678@qq.com", "周宁|13812345678@qq.com|"},
		"words for a number":       {plain + "周宁,,待定", "周宁||"},
		"mistyped beside an email": {plain + "周宁,zhou@example.com,138****5678", "周宁|zhou@example.com|"},
		"a column for each kind":   {"学校,负责人,办公电话,负责人手机号码\n一小,周宁,87654321,13812345678", alone + "87654321"},
		"the school's own mobile":  {"学校,联系人,学校电话\n一小,周宁,13812345678", "周宁||13812345678"},
		"the head comes first":     {"学校,校长,联系电话,联系人,联系电话\n一小,吴桐,13912345678,周宁,13812345678", alone},
		"the head comes last":      {"学校,联系人,电话,校长,手机\n一小,周宁,87654321,吴桐,13912345678", "周宁||87654321"},
		"a signature below":        {plain + "周宁,,13812345678\n填表人：吴桐,,,13912345678", alone},
	} {
		f.Case(t, name, func(t *testing.T) {
			if plan := f.plan(0, c.file); !slices.Equal(reached(plan), []string{c.want}) || len(plan.Problems) > 0 {
				t.Errorf("got %q, %v", reached(plan), plan.Problems)
			}
		})
	}
	for rows, key := range map[string]string{
		"周宁,,1381234567":                      "cell_not_mobile",
		"周宁,zhou@example.com,1.38E+10":        "cell_mobile_rounded",
		",,周宁13812345678 吴桐13912345678":       "cell_several_people",
		"周宁、吴桐,,13812345678、13912345678":      "cell_several_people",
		"周宁,,13812345678\n二小,吴桐,,13812345678": "launch_two_schools",
		"周宁,,13812345678\n一小,吴桐,,13812345678": "launch_two_teachers",
	} {
		f.Case(t, rows, func(t *testing.T) { apptest.Refused(t, f.plan(0, plain+rows).Problems.Err(), key) })
	}
}

func TestTeachersByNumber(t *testing.T) {
	t.Parallel()
	f := newFixture(apptest.Open(t, apptest.Stores{}))
	school := f.Enrol(f.campaign, "一小,1班,1,林小满")[0].SchoolID
	plan := f.plan(school, "职务,班级,姓名,手机\n班主任,1班,周宁,13812345678\n班主任,2班,周宁,138 1234 5678\n")
	if want := []string{"一小  周宁 13812345678 1班 2班"}; !slices.Equal(summary(plan), want) || len(plan.Problems) > 0 {
		t.Errorf("got %q, %v", summary(plan), plan.Problems)
	}
	apptest.Refused(t, f.plan(school, "班级,学号,姓名,联系电话\n1班,1,林小满,13812345678\n").Problems.Err(), "list_of_students")
	apptest.Refused(t, f.plan(0, "学校,学号,姓名,联系电话\n一小,1,林小满,13812345678\n").Problems.Err(), "list_of_students")
	apptest.Refused(t, f.plan(school, "班级,班主任\n1班,周宁\n").Problems.Err(), "login_column_missing")
}

func TestACorrectedNumberEndsTheWrongOnesLinkAndNoMailIsQueued(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		app.QueueMail()
		f := newFixture(app)
		f.importSchools("一小,周宁,,13812345670\n")
		wrong := f.tokens()["13812345670"]
		f.importSchools("一小,周宁,,13812345678\n")
		apptest.Refused(t, f.accept(wrong), "link_gone")
		if staff, err := f.DB.StaffByLogin(f.Ctx, "13812345670"); err == nil {
			t.Errorf("the wrong number is still stored: %+v", staff)
		}
		sent, err := f.Onboarding.InviteAgain(f.Ctx, access.Operator(), f.campaign, onboarding.Audience{})
		f.Must(err)
		if mails, err := f.DB.Mails(f.Ctx, f.campaign.ID); err != nil || len(mails)+sent > 0 {
			t.Errorf("%d were sent, and the queue holds %v, %v", sent, mails, err)
		}
		f.Must(f.accept(f.tokens()["13812345678"]))
	})
}

func TestALoginOfTheOtherKindNeitherDoublesNorEndsAnAccount(t *testing.T) {
	t.Parallel()
	const email, number = "zhou@example.com", "13812345678"
	for name, c := range map[string]struct {
		account, row, want string
		withdrawals        int
	}{
		"an address beside the number": {number, "周宁," + email + "," + number, "周宁|" + number + "|", 0},
		"an address alone":             {number, "周宁," + email + ",", "周宁|" + number + "|", 0},
		"a number alone":               {email, "周宁,," + number, "周宁|" + email + "|" + number, 0},
		"a colleague on the same line": {number, "吴桐," + email + "," + number, "吴桐|" + email + "|" + number, 0},
		"a corrected number":           {number, "周宁," + email + ",13912345678", "周宁|" + email + "|13912345678", 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(apptest.Open(t, apptest.Stores{}))
			f.importSchools("一小,周宁," + c.account + ",\n")
			f.Must(f.accept(f.tokens()[c.account]))
			plan := f.importSchools("一小," + c.row + "\n")
			if !slices.Equal(reached(plan), []string{c.want}) || len(plan.Withdrawals) != c.withdrawals {
				t.Errorf("got %q, and withdrew %v", reached(plan), plan.Withdrawals)
			}
			if kept := plan.Lines[0].Login == c.account; kept != (len(f.tokens()) == 0) || kept != (plan.Lines[0].Unused != "") {
				t.Errorf("the line is %+v, and the invitations are %v", plan.Lines[0], f.tokens())
			}
		})
	}
}

func TestANameAloneGivesAnAccountNoClass(t *testing.T) {
	t.Parallel()
	f := newFixture(apptest.Open(t, apptest.Stores{}))
	school := f.Enrol(f.campaign, "一小,1班,1,林小满")[0].SchoolID
	handover, err := f.Accounts.InviteToSchool(f.Ctx, access.Operator(),
		accounts.Invitation{CampaignID: f.campaign.ID, SchoolID: school, Login: "wang@example.com", Name: "王芳", Classes: []string{"1班"}})
	f.Must(err)
	f.Must(f.accept(handover.Token))
	plan := f.plan(school, "班级,姓名,手机\n1班,王芳,13812345678\n2班,王芳,13812345678\n")
	if !slices.Equal(reached(plan), []string{"王芳|13812345678|"}) || len(plan.Withdrawals) > 0 {
		t.Errorf("got %q, and withdrew %v", reached(plan), plan.Withdrawals)
	}
}

func TestKeptNumbersFollowTheSchoolAndGoWithTheAccount(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := newFixture(app)
		f.importSchools("一小,周宁,zhou@example.com,13812345678\n二小,吴桐,,87654321\n三小,郑好,,13912345678 87654320\n")
		f.importSchools("一小,周宁,zhou@example.com,\n")
		f.wantKept(f.campaign, "13812345678", "87654320", "87654321")
		_, err := f.Accounts.Redeem(f.Ctx, f.tokens()["zhou@example.com"], "", "plum 138-1234-5678 kettle")
		apptest.Refused(t, err, "password_own_number")

		next := f.Copy(f.campaign, campaigns.Form{"slug": "next"})
		f.wantKept(next, "13812345678", "87654320", "87654321")
		zhou, err := f.DB.StaffByLogin(f.Ctx, "zhou@example.com")
		f.Must(err)
		f.Must(f.Accounts.Remove(f.Ctx, access.Operator(), zhou.ID))
		f.wantKept(next, "87654320", "87654321")

		listed, err := f.DB.SchoolsByName(f.Ctx, f.campaign.ID)
		f.Must(err)
		merger := schools.MergeRequest{CampaignID: f.campaign.ID, FromID: listed["二小"].ID, IntoID: listed["一小"].ID}
		f.Must(f.Schools.Merge(f.Ctx, access.Operator(), merger, confirm.Anything()))
		f.importSchools("三小,郑好,,13912345678\n")
		f.wantKept(f.campaign)

		for _, campaign := range []*model.Campaign{next, f.campaign} {
			_, err := f.Campaigns.Delete(f.Ctx, access.Operator(), campaign.ID, campaign.Slug)
			f.Must(err)
			if _, err := f.DB.StaffByLogin(f.Ctx, "13912345678"); (err == nil) != (campaign == next) {
				t.Errorf("after %s is deleted, the invitee's number gives %v", campaign.Slug, err)
			}
		}
	})
}
