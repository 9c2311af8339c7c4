package backup_test

import (
	"testing"

	"daka/services/activity/notices"
	"daka/services/core/access"
	"daka/services/ops/backup"
	"daka/services/outcome/bulletin"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

func TestARestoreWithdrawsNoticesAndBulletinsAgain(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s, operator := newSite(t, app), access.Operator()
		publish := func(s site) {
			s.Settle()
			s.Must(s.Bulletins.PublishDue(s.Ctx))
		}
		for _, wording := range []string{"withdrawn", "kept"} {
			form := notices.Form{"wording": wording, "audience": "families", "from": "2026-12-10", "to": "2026-12-20"}
			s.Must(s.Notices.Add(s.Ctx, operator, s.campaign.ID, form))
		}
		publish(s)
		path := s.backup()
		s.Clock.Set("2026-12-11T09:00:00+08:00")
		publish(s)
		withdrawn := []string{"2026-12-09", "2026-12-10"} // the backup has only the first
		for _, day := range withdrawn {
			s.Must(s.Bulletins.Withdraw(s.Ctx, operator, s.Latest(s.campaign), day))
		}
		s.Must(s.Notices.Withdraw(s.Ctx, operator, s.campaign.ID, 1))

		back, report := s.restore(path, backup.RestoreOptions{})
		publish(back)
		same(t, repeated(report, store.BulletinWithdrawn).Count, 2)
		for _, day := range withdrawn {
			_, err := back.Bulletins.Read(s.Ctx, back.Latest(s.campaign), day, "")
			same(t, bulletin.Absence(err) != nil, true)
		}
		latest, err := back.Bulletins.Read(s.Ctx, back.Latest(s.campaign), "latest", "")
		s.Must(err)
		same(t, latest.Name, "2026-12-08")
		showing, err := back.Notices.ForFamilies(s.Ctx, back.Latest(s.campaign), 0)
		s.Must(err)
		if len(showing) != 1 || showing[0].Wording != "kept" {
			t.Errorf("the restored site shows %+v", showing)
		}
	})
}
