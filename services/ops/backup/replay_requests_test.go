package backup_test

import (
	"testing"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/family/joinrequests"
	"daka/services/ops/backup"
	"daka/services/testkit/apptest"
)

func TestARestoreBringsBackNoClassLinkSignUpOrWithdrawnRequest(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s, operator := newSite(t, app), access.Operator()
		s.Change(s.campaign, campaigns.Form{"sign_up": "on"})
		link, err := s.JoinRequests.ClassLink(s.Ctx, operator, s.campaign.ID, s.zhang.SchoolID, s.zhang.Class)
		s.Must(err)
		way := joinrequests.Way{Link: link}
		held, err := s.JoinRequests.Ask(s.Ctx, s.campaign, joinrequests.Asking{Way: way, Name: "赵六", Consented: true}, nil)
		s.Must(err)
		path := s.backup()
		s.Must(s.JoinRequests.Withdraw(s.Ctx, held))
		s.Must(s.JoinRequests.ReplaceClassLink(s.Ctx, operator, s.campaign.ID, s.zhang.SchoolID, s.zhang.Class))
		s.Change(s.campaign, campaigns.Form{"sign_up": "off"})

		back, _ := s.restore(path, backup.RestoreOptions{})
		_, err = back.JoinRequests.Destination(s.Ctx, s.campaign, way)
		apptest.Refused(t, err, "class_link_unknown")
		status, err := back.JoinRequests.StatusOf(s.Ctx, held)
		s.Must(err)
		same(t, status.Request.ID, 0)
		same(t, back.Latest(s.campaign).SignUp, false)
	})
}
