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

// decoding allows one decode at a time, since a photo can take hundreds of megabytes.
var decoding sync.Mutex

// Fitted is a picture as it is stored. The zero value means no picture.
type Fitted struct {
	Tag     string // a hash of the content
	Content []byte
}

// Fit checks the file, turns it upright, scales it down so that its longest side is at most side, and encodes it again, which drops
// its metadata. It accepts only PNG and JPEG: an SVG can hold scripts.
func (c Change) Fit(check *input.Checker, field string, side int) Fitted {
	if len(c.File) == 0 {
		return Fitted{}
	}
	format, ok := checkLimits(check, field, c.File)
	if !ok {
		return Fitted{}
	}
	content, err := reencode(c.File, format, side)
	if err != nil {
		check.Fail(field, "damaged_picture")
		return Fitted{}
	}
	return Fitted{Tag: tagOf(content), Content: content}
}

func reencode(file []byte, format string, side int) ([]byte, error) {
	decoding.Lock()
	defer decoding.Unlock()
	decoded, err := imaging.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	fitted := upright(imaging.Fit(decoded, side, side, imaging.Lanczos), orientationOf(file, format))
	encoding := imaging.PNG
	if fitted.Opaque() && (format == "jpeg" || side > Logo) {
		encoding = imaging.JPEG
	}
	var content bytes.Buffer
	if err := imaging.Encode(&content, fitted, encoding, imaging.JPEGQuality(jpegQuality)); err != nil {
		return nil, err
	}
	return content.Bytes(), nil
}

func tagOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:8])
}

// Over returns the tag to store after the change: the new picture's tag, "" after a removal, or else the stored tag.
func (c Change) Over(stored string, fitted Fitted) string {
	if c.Wanted() {
		return fitted.Tag
	}
	return stored
}
