package staff

import (
	"errors"

	"daka/handlers/web"
	"daka/services/platform/confirm"
)

// confirmation returns the digest of the preview that the posted form confirms.
func (r Request) confirmation() confirm.Answer {
	return confirm.To(confirm.Digest(r.Request().PostFormValue(confirm.Field)))
}

// returnsToForm reports whether the user left a preview by its "edit" button.
func (r Request) returnsToForm() bool { return r.Request().PostFormValue("step") == "edit" }

// showPreview shows the preview for an error that confirm.Needed reports. A first preview is a plain page; one that replaces an
// outdated preview also shows the error.
func (r Request) showPreview(refusal error, preview formPage) error {
	if errors.Is(refusal, confirm.ErrUnseen) {
		return web.Render(r, preview(web.PostedForm(r)))
	}
	return web.RenderFormError(r, refusal, preview)
}
