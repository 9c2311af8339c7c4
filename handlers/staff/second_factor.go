package staff

import (
	"cmp"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/services/staff/accounts"
	"daka/views"
	pages "daka/views/staff"
)

type codeForm struct {
	Code string `form:"code"`
}

type addSecondFactorForm struct {
	Secret   string `form:"secret"`
	Code     string `form:"code"`
	Password string `form:"password"`
}

type changeSecondFactorForm struct {
	Code   string       `form:"code"`
	Remove web.Checkbox `form:"remove"`
}

type requireSecondFactorForm struct {
	Required web.Checkbox `form:"second_factor_required"`
}

// CodeForm asks for the second factor of a sign-in whose password was right.
func (h Handlers) CodeForm(c echo.Context) error {
	if !h.Sessions.PendingStaff(c, h.Now()).Pending {
		return web.RedirectWithFlash(c, paths.AdminSignIn, web.Flash{Key: "sign_in_first"})
	}
	return web.Render(c, pages.AskCode(anonymous(c), views.Form{}))
}

// ConfirmCode checks the second factor, and completes the sign-in.
func (h Handlers) ConfirmCode(c echo.Context) error {
	form, err := web.BindForm[codeForm](c)
	if err != nil {
		return err
	}
	session, err := h.Accounts.Confirm(c.Request().Context(), h.Sessions.PendingStaff(c, h.Now()), form.Code)
	if problem.Is(err, problem.SignedOut) {
		return web.RedirectWithFlash(c, paths.AdminSignIn, web.Flash{Key: "sign_in_first"})
	}
	if err != nil {
		return web.RenderFormError(c, err, func(form views.Form) templ.Component { return pages.AskCode(anonymous(c), form) })
	}
	return h.enter(c, session, web.Flash{})
}

func (h Handlers) loadAccount(r Request, page pages.Page) (formPage, error) {
	posted, err := web.BindForm[addSecondFactorForm](r) // a refused form keeps the secret that the app has scanned
	if err != nil {
		return nil, err
	}
	var account pages.Account
	if account.WeChat, err = h.ownWeChat(r); err != nil {
		return nil, err
	}
	if r.actor.SecondFactor {
		account.RecoveryCodesLeft, err = h.Accounts.RecoveryCodesLeft(r.ctx, r.actor)
	} else {
		account.Authenticator, err = accounts.NewAuthenticator(cmp.Or(page.Site.Name, "Daka"), r.actor.Login, posted.Secret)
	}
	if err != nil {
		return nil, err
	}
	return func(form views.Form) templ.Component { return pages.AccountPage(page, account, form) }, nil
}

// Account shows the actor's second factor, or offers one, and their link to WeChat.
func (h Handlers) Account(r Request) error {
	if h.ShouldAskWeChat(r) {
		return h.AskWeChat(r)
	}
	h.ExplainWeChat(r, "")
	return r.showBlank(h.loadAccount)
}

// AddSecondFactor turns the actor's second factor on.
func (h Handlers) AddSecondFactor(r Request) error {
	form, err := web.BindForm[addSecondFactorForm](r)
	if err != nil {
		return err
	}
	codes, err := h.Accounts.AddSecondFactor(r.ctx, r.actor, form.Secret, form.Code, form.Password, r.RealIP())
	return h.showRecoveryCodes(r, codes, err)
}

// ChangeSecondFactor gives new recovery codes or, with "remove", turns the second factor off.
func (h Handlers) ChangeSecondFactor(r Request) error {
	form, err := web.BindForm[changeSecondFactorForm](r)
	if err != nil {
		return err
	}
	if !form.Remove {
		codes, err := h.Accounts.RenewRecoveryCodes(r.ctx, r.actor, form.Code)
		return h.showRecoveryCodes(r, codes, err)
	}
	session, err := h.Accounts.RemoveOwnSecondFactor(r.ctx, r.actor, form.Code)
	if err != nil {
		return r.renderFormError(err, h.loadAccount, paths.AdminAccount)
	}
	if err := h.Sessions.SetStaff(r, session); err != nil {
		return err
	}
	return r.done(paths.AdminAccount, "second_factor_removed")
}

// showRecoveryCodes shows new recovery codes in the response to the POST, since they are shown only once.
func (h Handlers) showRecoveryCodes(r Request, codes []string, refusal error) error {
	if refusal != nil {
		return r.renderFormError(refusal, h.loadAccount, paths.AdminAccount)
	}
	return web.Render(r, pages.RecoveryCodes(r.pageAt(paths.AdminAccount), codes))
}

// RemoveSecondFactor turns another person's second factor off.
func (h Handlers) RemoveSecondFactor(r Request) error {
	return r.dismiss(h.Accounts.RemoveSecondFactor, "second_factor_removed")
}

// RequireSecondFactor sets whether administrators must have a second factor.
func (h Handlers) RequireSecondFactor(r Request) error {
	form, err := web.BindForm[requireSecondFactorForm](r)
	if err != nil {
		return err
	}
	return h.siteChanged(r, h.SiteSettings.RequireSecondFactor(r.ctx, r.actor, bool(form.Required)))
}
