package backup_test

import (
	"testing"

	"daka/services/core/access"
	"daka/services/ops/backup"
	"daka/services/staff/accounts"
	"daka/services/testkit/apptest"
)

func TestARestoreRepeatsTheEndOfStaffLinksToWeChat(t *testing.T) {
	t.Parallel()
	const password = "plum kettle under ninety bridges"
	app := apptest.Open(t, apptest.Stores{})
	app.SetUpWeChat()
	s := newSite(t, app)
	user := func(openID string) accounts.WeChatUser {
		return accounts.WeChatUser{Account: s.WeChat.Account().Partner, OpenID: openID}
	}
	actors := map[string]access.Actor{}
	for _, name := range []string{"kept", "unlinked", "reset", "replaced"} {
		actor, err := s.Accounts.Resume(s.Ctx, s.redeem(s.invite(name+"@example.com", "1班"), password))
		s.Must(err)
		s.Must(s.Accounts.LinkWeChat(s.Ctx, actor, user(name), password, visitor))
		actors[name] = actor
	}
	path := s.backup()
	_, err := s.Accounts.UnlinkWeChat(s.Ctx, actors["unlinked"])
	s.Must(err)
	_, err = s.Accounts.Reset(s.Ctx, access.Operator(), actors["reset"].ID)
	s.Must(err)
	s.Must(s.Accounts.LinkWeChat(s.Ctx, actors["replaced"], user("successor"), password, visitor))

	back, _ := s.restore(path, backup.RestoreOptions{})
	for name, actor := range actors {
		session, _ := back.Accounts.SignInByWeChat(s.Ctx, user(name))
		if signsIn := session.StaffID == actor.ID; signsIn != (name == "kept") {
			t.Errorf("%s signs in: %t", name, signsIn)
		}
	}
}
