package views

import (
	"bytes"
	"encoding/base64"
)

// InlinePicture returns an uploaded picture, which is a PNG or a JPEG, as a data URL.
func InlinePicture(file []byte) string {
	format := "jpeg"
	if bytes.HasPrefix(file, []byte("\x89PNG")) {
		format = "png"
	}
	return "data:image/" + format + ";base64," + base64.StdEncoding.EncodeToString(file)
}
