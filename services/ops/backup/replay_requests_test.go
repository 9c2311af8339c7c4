package backup_test

import (
	"testing"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/family/joinrequests"
	"daka/services/ops/backup"
	"daka/services/staff/accounts"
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

func TestARestoreBringsBackNoTeachersLinkOrRemovedNumber(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		const number, password = "13912345678", "plum kettle under ninety bridges"
		s, operator := newSite(t, app), access.Operator()
		campaignID, schoolID := s.campaign.ID, s.zhang.SchoolID
		old, err := s.Accounts.TeacherLinkOf(s.Ctx, operator, campaignID, schoolID)
		s.Must(err)
		request, err := s.Accounts.AskToTeach(s.Ctx, old, access.Actor{},
			accounts.Asking{Name: "周文", Login: "13812345678", Password: password, Classes: []string{"1班"}})
		s.Must(err)
		removed := s.redeem(s.invite(number, "1班"), password)
		path := s.backup()
		for range 2 {
			s.Must(s.Accounts.ReplaceTeacherLink(s.Ctx, operator, campaignID, schoolID))
		}
		posted, err := s.Accounts.TeacherLinkOf(s.Ctx, operator, campaignID, schoolID)
		s.Must(err)
		s.Must(s.Accounts.Remove(s.Ctx, operator, removed.StaffID))

		back, _ := s.restore(path, backup.RestoreOptions{})
		_, err = back.Accounts.OpenTeacherLink(s.Ctx, old)
		apptest.Refused(t, err, "teacher_link_unknown")
		_, err = back.Accounts.OpenTeacherLink(s.Ctx, posted)
		s.Must(err)
		_, err = back.Accounts.ApproveTeacher(s.Ctx, operator, campaignID, schoolID, request.ID)
		apptest.Refused(t, err, "teacher_request_gone")
		person, err := accounts.PersonByLogin(s.Ctx, back.DB.Queries, number)
		s.Must(err)
		same(t, person.ID, 0)
	})
}
