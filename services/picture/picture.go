// Package picture checks the pictures that staff upload.
package picture

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"image"
	_ "image/jpeg" // a format of pictures
	_ "image/png"  // a format of pictures

	"daka/services/input"
)

const maxSide = 4000

// Change is what to do with a stored picture. The zero value leaves it as it is.
type Change struct {
	File   []byte
	Remove bool
}

// Wanted reports whether there is anything to store or remove.
func (c Change) Wanted() bool { return len(c.File) > 0 || c.Remove }

// Tag checks the file, and returns a name for its content, or "" without one.
// It takes PNG and JPEG only: an SVG can hold scripts.
func (c Change) Tag(check *input.Checker, field string, maxBytes int) string {
	if len(c.File) == 0 {
		return ""
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(c.File))
	if err != nil || len(c.File) > maxBytes || max(size.Width, size.Height) > maxSide {
		check.Fail(field, "bad_picture", "Max", maxBytes>>10, "Side", maxSide)
	} else if _, _, err := image.Decode(bytes.NewReader(c.File)); err != nil {
		check.Fail(field, "damaged_picture")
	}
	sum := sha256.Sum256(c.File)
	return hex.EncodeToString(sum[:6])
}
