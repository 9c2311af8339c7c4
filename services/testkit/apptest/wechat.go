package apptest

import (
	"daka/services"
	"daka/services/core/access"
	"daka/services/partner/wechat"
	"daka/services/testkit/testenv/fakewechat"
)

// SetUpWeChat reopens the installation with a stand-in for WeChat on loopback, and stores the stand-in's account and template.
func (a *App) SetUpWeChat() *fakewechat.Server {
	a.test.Helper()
	server := fakewechat.Start(a.test, a.Clock.Now)
	a.Reopen(func(c *services.Config) {
		c.WeChat = wechat.Config{StandIn: server.URL, Origin: "https://daka.example.com"}
	})
	form := wechat.Form{AppID: fakewechat.AppID, Secret: fakewechat.Secret, TemplateID: fakewechat.TemplateID}
	a.Must(a.WeChat.Save(a.Ctx, access.Operator(), form))
	return server
}
