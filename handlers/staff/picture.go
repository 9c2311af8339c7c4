package staff

import (
	"errors"
	"fmt"
	"io"
	"net/http"

	"daka/handlers/web"
	"daka/services/platform/picture"
)

// sentPicture reads a form's picture field, and the checkbox that removes the stored picture.
func sentPicture(r Request, field, removeField string) (picture.Change, error) {
	change := picture.Change{Remove: web.Ticked(r, removeField)}
	file, _, err := r.Request().FormFile(field)
	if errors.Is(err, http.ErrMissingFile) || errors.Is(err, http.ErrNotMultipart) {
		return change, nil
	}
	if err != nil {
		return change, fmt.Errorf("opening the picture in %s: %w", field, err)
	}
	defer file.Close()
	change.File, err = io.ReadAll(file)
	return change, err
}
