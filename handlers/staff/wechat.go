package staff

import (
	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/partner/wechat"
	"daka/services/platform/editconflict"
	"daka/services/platform/paths"
	"daka/views"
	pages "daka/views/staff"
)

// WeChatForm shows the service account's settings. Inside WeChat it first learns who holds the phone, for a trial reminder.
func (h Handlers) WeChatForm(r Request) error {
	if h.ShouldAskWeChat(r) {
		return h.AskWeChat(r)
	}
	return h.showWeChat(r, wechat.Report{}, nil)
}

func (h Handlers) showWeChat(r Request, report wechat.Report, refusal error) error {
	use, err := h.WeChat.Use(r.ctx, r.actor)
	if err != nil {
		return err
	}
	page := func(form views.Form) templ.Component {
		stored := editconflict.Editing(h.WeChat.FormOf(h.WeChat.Account()))
		return pages.WeChatSettings(r.pageAt(paths.AdminWeChat), form.Over(stored), use, report)
	}
	return web.RenderFormError(r, refusal, page)
}

// SaveWeChat stores the service account's settings.
func (h Handlers) SaveWeChat(r Request) error {
	posted, err := web.BindForm[wechat.Form](r)
	if err != nil {
		return err
	}
	if err := h.WeChat.Save(r.ctx, r.actor, posted); err != nil {
		return h.showWeChat(r, wechat.Report{}, err)
	}
	return r.done(paths.AdminWeChat, "wechat_saved")
}

// CheckWeChat tests the stored set-up, and shows each step's outcome.
func (h Handlers) CheckWeChat(r Request) error {
	report, err := h.WeChat.Check(r.ctx, r.actor)
	return h.showWeChat(r, report, err)
}

// TryReminder sends a reminder to the actor's linked WeChat. A staff link holds only a hash, so it works only from inside that WeChat.
func (h Handlers) TryReminder(r Request) error {
	if err := r.actor.RequireAdministrator(); err != nil {
		return err
	}
	user, _ := h.weChatUser(r)
	_, linkedHere, err := h.Accounts.WeChatLink(r.ctx, r.actor, user)
	if err != nil {
		return err
	}
	if !linkedHere {
		return web.RedirectWithFlash(r, paths.AdminWeChat, web.Flash{Key: "wechat_trial_elsewhere"})
	}
	report, err := h.WeChat.SendTrial(r.ctx, r.actor, user.OpenID)
	if err == nil && report.Steps[0].Problem == nil {
		return r.done(paths.AdminWeChat, "wechat_trial_sent")
	}
	return h.showWeChat(r, report, err)
}

type removeWeChatForm struct {
	Account int64 `form:"account"`
}

// RemoveWeChat removes the service account, and every link to it.
func (h Handlers) RemoveWeChat(r Request) error {
	posted, err := web.BindForm[removeWeChatForm](r)
	if err != nil {
		return err
	}
	if err := h.WeChat.Remove(r.ctx, r.actor, posted.Account); err != nil {
		return h.showWeChat(r, wechat.Report{}, err)
	}
	return r.done(paths.AdminWeChat, "wechat_removed")
}
