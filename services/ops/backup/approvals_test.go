package backup_test

import (
	"testing"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/family/joinrequests"
	"daka/services/ops/backup"
	"daka/services/platform/confirm"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

func TestARestoreUndoesAnApprovalAgain(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s, operator, now := newSite(t, app), access.Operator(), app.Now()
		campaign := s.Campaign(map[string]string{"slug": "asked"})
		child := s.Enrol(campaign, "一小,1班,1,张三")[0]
		s.write(func(tx *store.Tx) error {
			id, err := tx.AddJoinRequest(s.Ctx, model.JoinRequest{
				CampaignID: campaign.ID, SchoolID: child.SchoolID, Class: child.Class, Name: child.Name, AskedAt: now.UnixMilli(), ConsentedAt: 1,
			})
			s.Must(err)
			_, err = tx.AddWaitingTap(s.Ctx, model.WaitingTap{RequestID: id, Day: campaign.Today(now), MadeAt: now.UnixMilli()})
			return err
		})
		s.Must(s.JoinRequests.Approve(s.Ctx, operator, campaign.ID, 1, joinrequests.Choice{}, confirm.Anything()))
		path := s.backup()
		s.Must(s.JoinRequests.Undo(s.Ctx, operator, campaign.ID, child.ID, 1, false, confirm.Anything()))

		back, report := s.restore(path, backup.RestoreOptions{})
		same(t, repeated(report, store.AdmissionUndone).Count, 1)
		_, err := back.Students.Phone(s.Ctx, 1)
		apptest.Refused(t, err, "signed_out")
		record, err := back.Records.Record(s.Ctx, operator, back.Latest(campaign), child.ID)
		s.Must(err)
		same(t, record.Student.Consented(), false)
		same(t, [2]int{record.Entries, record.History.CheckedDays}, [2]int{2, 0})
	})
}
