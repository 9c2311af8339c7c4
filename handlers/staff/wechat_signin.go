package staff

import (
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/services/staff/accounts"
	pages "daka/views/staff"
)

func (h Handlers) weChatUser(c echo.Context) (accounts.WeChatUser, bool) {
	reader, known := h.WeChatReader(c)
	return accounts.WeChatUser{Account: h.WeChat.Account().Partner, OpenID: reader.ID}, known
}

// ThroughWeChat wraps the sign-in page. Inside WeChat, it signs in the account that is linked to whoever holds the phone.
func (h Handlers) ThroughWeChat(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		// Whoever is signed in, or half so, and wasn't sent here by another page, wants the form for another account.
		begun := h.Sessions.Staff(c).StaffID != 0 || h.Sessions.PendingStaff(c, h.Now()).Pending
		if c.Request().Method != echo.GET || h.Sessions.WeChatHold(c).Staff || begun && web.FlashOf(c).Key == "" {
			return next(c)
		}
		if h.ShouldAskWeChat(c) {
			return h.AskWeChat(c)
		}
		if user, known := h.weChatUser(c); known {
			session, err := h.Accounts.SignInByWeChat(c.Request().Context(), user)
			if err == nil {
				return h.enter(c, session, web.Flash{})
			}
			if !problem.Is(err, problem.SignedOut) {
				return err
			}
		}
		h.ExplainWeChat(c, "wechat_staff_unlinked")
		return next(c)
	}
}

// SignInByWeChat answers the sign-in page's button, which also ends a sign-out's hold.
func (h Handlers) SignInByWeChat(c echo.Context) error {
	if err := h.Sessions.HoldStaff(c, false); err != nil {
		return err
	}
	return h.RetryWeChat(c, paths.AdminSignIn)
}

func (h Handlers) ownWeChat(r Request) (own pages.OwnWeChat, err error) {
	if !h.WeChat.Account().SetUp() {
		return own, nil
	}
	user, known := h.weChatUser(r)
	own.Known = known
	own.Linked, own.LinkedHere, err = h.Accounts.WeChatLink(r.ctx, r.actor, user)
	return own, err
}

type linkWeChatForm struct {
	Password string `form:"wechat_password"`
}

// LinkOwnWeChat links the actor's account to whoever holds the phone. If WeChat hasn't said who that is, it asks WeChat first.
func (h Handlers) LinkOwnWeChat(r Request) error {
	form, err := web.BindForm[linkWeChatForm](r)
	if err != nil {
		return err
	}
	user, known := h.weChatUser(r)
	if !known {
		return h.RetryWeChat(r, paths.AdminAccount)
	}
	err = h.Accounts.LinkWeChat(r.ctx, r.actor, user, form.Password, r.RealIP())
	if refusals := problem.All(err); len(refusals) == 1 && refusals[0].Field == "password" {
		err = problem.InField("wechat_password", "wechat_password_wrong") // the page has another field for the password
	}
	if err != nil {
		return r.renderFormError(err, h.loadAccount, paths.AdminAccount)
	}
	return r.done(paths.AdminAccount, "wechat_staff_linked")
}

// UnlinkOwnWeChat removes the actor's link.
func (h Handlers) UnlinkOwnWeChat(r Request) error {
	session, err := h.Accounts.UnlinkWeChat(r.ctx, r.actor)
	if err != nil {
		return err
	}
	if session.StaffID != 0 {
		if err := h.Sessions.SetStaff(r, session); err != nil {
			return err
		}
	}
	return r.done(paths.AdminAccount, "wechat_staff_removed")
}
