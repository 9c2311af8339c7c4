package results_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"daka/services/core/campaigns"
	"daka/services/platform/confirm"
	"daka/services/school/onboarding"
	"daka/services/school/schools"
	"daka/services/staff/accounts"
	"daka/services/testkit/apptest"
)

func TestADivisionsCertificateOutlastsTheAdditionOfAnother(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(campaigns.Form{"start": "2026-12-01", "end": "2026-12-01", "divisions": "低年级=1-3,高年级=4-6"})
	student := app.Enrol(campaign, "一小,六年级1班,1,唐一诺\n")[0]
	app.History(campaign, "一小,1,2026-12-01 08:00,10\n")
	tier := map[string]string{"title": "金奖", "board": "students", "within": "division", "measure": "rank", "bound": "1"}
	app.Must(app.Results.AddTier(app.Ctx, operator, campaign.ID, tier))
	app.Finalise(campaign)
	printed, err := app.Results.OwnCertificates(app.Ctx, app.Latest(campaign), student)
	app.Must(err)

	app.Must(app.Results.Reopen(app.Ctx, operator, campaign.ID, "增设组别"))
	app.Finalise(app.Change(campaign, campaigns.Form{"divisions": "低年级=1-2,中年级=3-4,高年级=5-6"}))
	honour, err := app.Results.Verify(app.Ctx, app.Latest(campaign), printed[0].Token)
	if err != nil || honour.Award != "金奖" || honour.Board != "students/division/3" || honour.Serial != printed[0].Serial {
		t.Errorf("got %+v, %v", honour, err)
	}
}

func TestASchoolsCertificatesKeepTheirDivisions(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(campaigns.Form{"start": "2026-12-01", "end": "2026-12-01", "divisions": "低年级=1-3,高年级=4-6"})
	school := app.Enrol(campaign, "一小,一年级1班,1,唐一诺\n一小,三年级1班,2,李想\n一小,六年级1班,3,王可\n")[0].SchoolID
	app.History(campaign, "一小,1,2026-12-01 08:00,10\n一小,2,2026-12-01 08:00,10\n一小,3,2026-12-01 08:00,10\n")
	tier := map[string]string{"title": "金奖", "board": "schools", "within": "division", "measure": "rank", "bound": "1"}
	app.Must(app.Results.AddTier(app.Ctx, operator, campaign.ID, tier))
	app.Finalise(campaign)
	serials := map[string]bool{}
	for _, step := range []struct{ divisions, want string }{
		{"低年级=1-2,中年级=3-4,高年级=5-6", "[低年级 高年级]"},
		{"低年级=1-2,中年级=3-4,高段=5-6", "[低年级 中年级 高段]"},
	} {
		printed, err := app.Results.Certificates(app.Ctx, operator, app.Latest(campaign), school, "")
		app.Must(err)
		app.Must(app.Results.Reopen(app.Ctx, operator, campaign.ID, "调整组别"))
		app.Finalise(app.Change(app.Latest(campaign), campaigns.Form{"divisions": step.divisions}))
		var within []string
		for _, certificate := range printed {
			if certificate.Award == "" {
				continue
			}
			verified, err := app.Results.Verify(app.Ctx, app.Latest(campaign), certificate.Token)
			app.Must(err)
			equal(t, verified.Serial, certificate.Serial)
			within, serials[verified.Serial] = append(within, verified.Within(app.Latest(campaign))), true
		}
		equal(t, fmt.Sprint(within), step.want)
	}
	equal(t, len(serials), 3)
}

func TestStaffsCertificatesOutlastAMerger(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		e := newEnded(app)
		from, into := e.students[1].SchoolID, e.students[0].SchoolID
		next := app.Campaign(campaigns.Form{"slug": "next"})
		for _, invitation := range []accounts.Invitation{
			{CampaignID: next.ID, SchoolID: app.Enrol(next, "三小,1班,1,唐一诺\n")[0].SchoolID, Login: "li@example.com", Coordinator: true},
			{CampaignID: e.id, SchoolID: from, Login: "li@example.com", Name: "李明", Coordinator: true},
			{CampaignID: e.id, SchoolID: from, Login: "wang@example.com", Name: "王芳", Classes: []string{"1班", "2班"}},
		} {
			_, err := e.Accounts.InviteToSchool(e.Ctx, operator, invitation)
			e.Must(err)
		}
		e.Finalise(e.campaign())
		printed, err := e.Results.OrganiserCertificates(e.Ctx, operator, e.campaign(), from, "")
		e.Must(err)
		equal(t, len(printed), 2)

		e.Must(e.Results.Reopen(e.Ctx, operator, e.id, "并校"))
		e.Must(e.Schools.Merge(e.Ctx, operator, schools.MergeRequest{CampaignID: e.id, FromID: from, IntoID: into}, confirm.Anything()))
		e.Finalise(e.campaign())
		for _, certificate := range printed {
			verified, err := e.Results.Verify(e.Ctx, e.campaign(), certificate.Token)
			e.Must(err)
			// The merger took 王芳's only role, and her name went with her account.
			equal(t, fmt.Sprint(verified.Recipient, verified.School, verified.Days), strings.TrimPrefix(certificate.Recipient, "王芳")+"一小7")
			equal(t, verified.Serial, certificate.Serial)
		}
	})
}

func TestADistrictsSerialNumberStaysWhenItsFirstSchoolLeaves(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign := app.Campaign(campaigns.Form{"start": "2026-12-01", "end": "2026-12-01"})
		students := app.Enrol(campaign, "一小,1班,1,唐一诺\n二小,1班,2,李想\n三小,1班,3,王可\n")
		app.History(campaign, "一小,1,2026-12-01 08:00,10\n二小,2,2026-12-01 08:00,20\n三小,3,2026-12-01 08:00,30\n")
		for i, district := range []string{"东区", "东区", "西区"} {
			app.District(campaign, students[i].SchoolID, district)
		}
		tier := map[string]string{"title": "金奖", "board": "districts", "measure": "rank", "bound": "3"}
		app.Must(app.Results.AddTier(app.Ctx, operator, campaign.ID, tier))
		serials := map[string]string{} // by district
		confirmAgain := func() {
			app.Finalise(app.Latest(campaign))
			printed, err := app.Results.Certificates(app.Ctx, operator, app.Latest(campaign), 0, "")
			app.Must(err)
			for _, certificate := range printed {
				if certificate.Board != "districts" {
					continue
				}
				verified, err := app.Results.Verify(app.Ctx, app.Latest(campaign), certificate.Token)
				app.Must(err)
				equal(t, verified.District, certificate.District)
				equal(t, certificate.Serial, cmp.Or(serials[certificate.District], certificate.Serial))
				serials[certificate.District] = certificate.Serial
			}
			app.Must(app.Results.Reopen(app.Ctx, operator, campaign.ID, "区划调整"))
		}
		confirmAgain()
		for _, district := range []string{"西区", "北区", "东区"} {
			app.District(campaign, students[0].SchoolID, district)
			confirmAgain()
		}
		equal(t, len(slices.Compact(slices.Sorted(maps.Values(serials)))), 3)
		app.Must(app.Schools.RenameDistrict(app.Ctx, operator, campaign.ID, "东区", "东湖区"))
		serials["东湖区"] = serials["东区"]
		confirmAgain()
		app.Must(app.Schools.Update(app.Ctx, operator, campaign.ID, students[2].SchoolID, "三小", "西湖区"))
		serials["西湖区"] = serials["西区"]
		confirmAgain()
		file := onboarding.Source{File: []byte("学校,区县\n一小,东城区\n二小,东城区\n")}
		app.Must(app.Onboarding.Import(app.Ctx, operator, campaign.ID, file, confirm.Anything()))
		serials["东城区"] = serials["东区"]
		confirmAgain()
	})
}
