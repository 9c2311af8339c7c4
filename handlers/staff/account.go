package staff

import (
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/platform/paths"
	"daka/services/staff/accounts"
	"daka/views"
	pages "daka/views/staff"
)

func anonymous(c echo.Context) pages.Page { return pages.Page{Page: web.Page(c)} }

type credentialsForm struct {
	Login    string `form:"email"`
	Password string `form:"password"`
}

type loginForm struct {
	Login     string `form:"email"`
	HolderKey string `form:"same_person"`
}

// SignInForm asks for an email address and a password.
func (h Handlers) SignInForm(c echo.Context) error {
	return web.Render(c, pages.SignInOrReset(anonymous(c), h.Accounts.SendsMail, views.Form{}))
}

// SignIn signs a member of staff in.
func (h Handlers) SignIn(c echo.Context) error {
	form, err := web.BindForm[credentialsForm](c)
	if err != nil {
		return err
	}
	session, err := h.Accounts.SignIn(c.Request().Context(), form.Login, form.Password, c.RealIP())
	if err != nil {
		return web.RenderFormError(c, err, func(form views.Form) templ.Component {
			return pages.SignInOrReset(anonymous(c), h.Accounts.SendsMail, form)
		})
	}
	return h.enter(c, session, web.Flash{})
}

// enter signs a member of staff in, or asks for their second factor, and then redirects to the page that they had asked for.
func (h Handlers) enter(c echo.Context, session accounts.Session, flash web.Flash) error {
	if session.Pending {
		if err := h.Sessions.SetPendingStaff(c, session, h.Now()); err != nil {
			return err
		}
		return web.RedirectWithFlash(c, paths.AdminSignInCode, flash)
	}
	if err := h.Sessions.SetStaff(c, session); err != nil {
		return err
	}
	address, _ := h.Return(c)
	if !strings.HasPrefix(address, paths.Admin+"/") {
		address = paths.Admin
	}
	return web.RedirectWithFlash(c, address, flash)
}

// SignOut signs a member of staff out.
func (h Handlers) SignOut(r Request) error {
	if err := h.Accounts.SignOut(r.ctx, r.actor); err != nil {
		return err
	}
	h.Sessions.RemoveStaff(r)
	if err := h.Sessions.HoldStaff(r, true); err != nil {
		return err
	}
	return web.RedirectWithFlash(r, paths.AdminSignIn, web.Flash{Key: "signed_out"})
}

// LinkForm shows the password form that an invitation or a reset link opens.
func (h Handlers) LinkForm(c echo.Context) error {
	link, err := h.Accounts.Link(c.Request().Context(), c.Param("token"))
	if err != nil {
		return err
	}
	return web.Render(c, pages.SetPassword(anonymous(c), link.Login, views.Form{}))
}

// RedeemLink sets a password with a one-time link.
func (h Handlers) RedeemLink(c echo.Context) error {
	form, err := web.BindForm[credentialsForm](c)
	if err != nil {
		return err
	}
	ctx, token := c.Request().Context(), c.Param("token")
	link, err := h.Accounts.Link(ctx, token)
	if err != nil {
		return err
	}
	session, err := h.Accounts.Redeem(ctx, token, form.Login, form.Password)
	if err != nil {
		return web.RenderFormError(c, err, func(form views.Form) templ.Component {
			return pages.SetPassword(anonymous(c), link.Login, form)
		})
	}
	return h.enter(c, session, web.Flash{Key: "password_saved"})
}

// ForgotForm asks for the email address of a forgotten password.
func (h Handlers) ForgotForm(c echo.Context) error {
	return web.Render(c, pages.Forgot(anonymous(c), h.Accounts.SendsMail, views.Form{}))
}

// Forgot mails a link that sets a new password.
func (h Handlers) Forgot(c echo.Context) error {
	form, err := web.BindForm[loginForm](c)
	if err != nil {
		return err
	}
	if err := h.Accounts.MailReset(c.Request().Context(), form.Login, c.RealIP()); err != nil {
		return web.RenderFormError(c, err, func(form views.Form) templ.Component {
			return pages.Forgot(anonymous(c), h.Accounts.SendsMail, form)
		})
	}
	return web.RedirectWithFlash(c, paths.AdminSignIn, web.Flash{Key: "reset_mailed", Count: int(accounts.OwnResetLifetime.Hours())})
}
