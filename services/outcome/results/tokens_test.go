package results_test

import (
	"testing"

	"daka/services/core/campaigns"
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
