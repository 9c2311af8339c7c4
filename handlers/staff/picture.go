package staff

import (
	"io"

	"daka/handlers/web"
	"daka/services/platform/picture"
)

// sentPicture reads a form's file field, and its box that removes the stored picture.
func sentPicture(r Request, field, removeField string) (change picture.Change, err error) {
	change.Remove = web.Ticked(r, removeField)
	if file, _, missing := r.Request().FormFile(field); missing == nil {
		defer file.Close()
		change.File, err = io.ReadAll(file)
	}
	return change, err
}
