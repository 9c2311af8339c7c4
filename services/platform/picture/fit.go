package picture

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"sync"

	"github.com/disintegration/imaging"

	"daka/services/platform/input"
)

// The longest sides of stored pictures, which are twice what a phone shows.
const (
	Wide  = 1200
	Small = 640
	Logo  = 320
)

const jpegQuality = 80

// decoding lets one photo at a time take its hundreds of megabytes.
var decoding sync.Mutex

// Fitted is a picture as it is stored. Its zero value is none.
type Fitted struct {
	Tag     string // names the content
	Content []byte
}

// Fit checks the file, turns it upright, scales it down to a side, and encodes it anew, which leaves its metadata behind.
// It takes PNG and JPEG only: an SVG can hold scripts.
func (c Change) Fit(check *input.Checker, field string, side int) Fitted {
	if len(c.File) == 0 {
		return Fitted{}
	}
	format, ok := checkLimits(check, field, c.File)
	if !ok {
		return Fitted{}
	}
	decoding.Lock()
	defer decoding.Unlock()
	decoded, err := imaging.Decode(bytes.NewReader(c.File), imaging.AutoOrientation(true))
	var content bytes.Buffer
	if err == nil {
		fitted, encoding := imaging.Fit(decoded, side, side, imaging.Lanczos), imaging.PNG
		if fitted.Opaque() && (format == "jpeg" || side > Logo) {
			encoding = imaging.JPEG
		}
		err = imaging.Encode(&content, fitted, encoding, imaging.JPEGQuality(jpegQuality))
	}
	if err != nil {
		check.Fail(field, "damaged_picture")
		return Fitted{}
	}
	return Fitted{Tag: tagOf(content.Bytes()), Content: content.Bytes()}
}

func tagOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:8])
}

// Over returns the tag that a change leaves in place of a stored one.
func (c Change) Over(stored string, fitted Fitted) string {
	if c.Wanted() {
		return fitted.Tag
	}
	return stored
}
