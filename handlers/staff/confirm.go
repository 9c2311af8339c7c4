package staff

import (
	"errors"

	"daka/handlers/web"
	"daka/services/platform/confirm"
)

// confirmation returns what the posted form agrees to.
func (r Request) confirmation() confirm.Answer {
	return confirm.To(confirm.Digest(r.Request().PostFormValue(confirm.Field)))
}

// returnsToForm reports whether a preview was left by its button that goes back to editing.
func (r Request) returnsToForm() bool { return r.Request().PostFormValue("step") == "edit" }

// showPreview answers a form that confirm.Needed refused. Only a preview that replaces an earlier one is shown as a refusal.
func (r Request) showPreview(refusal error, preview formPage) error {
	if errors.Is(refusal, confirm.ErrUnseen) {
		return web.Render(r, preview(filled(web.Posted(r))))
	}
	return web.RenderFormError(r, refusal, preview)
}
