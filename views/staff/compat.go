package staff

import (
	"github.com/a-h/templ"

	"daka/views"
)

// SignIn is SignInOrReset for a site that sends no mail.
//
// Deprecated: use [SignInOrReset].
func SignIn(p Page, form views.Form) templ.Component { return SignInOrReset(p, false, form) }
