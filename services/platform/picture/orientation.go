package picture

import (
	"bytes"
	"image"

	"github.com/bep/imagemeta"
	"github.com/disintegration/imaging"
)

// turns holds what makes a picture upright, for each Exif orientation that isn't.
var turns = map[uint16]func(image.Image) *image.NRGBA{
	2: imaging.FlipH, 3: imaging.Rotate180, 4: imaging.FlipV,
	5: imaging.Transpose, 6: imaging.Rotate270, 7: imaging.Transverse, 8: imaging.Rotate90,
}

var metadataFormats = map[string]imagemeta.ImageFormat{"jpeg": imagemeta.JPEG, "png": imagemeta.PNG}

func upright(picture *image.NRGBA, orientation uint16) *image.NRGBA {
	if turn, found := turns[orientation]; found {
		return turn(picture)
	}
	return picture
}

// orientationOf returns a file's Exif orientation, or 0. The imaging package misses one that follows XMP or lies in a PNG.
func orientationOf(file []byte, format string) (orientation uint16) {
	// Damaged metadata is no reason to refuse a picture, so the error is ignored.
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: bytes.NewReader(file), ImageFormat: metadataFormats[format], Sources: imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return tag.Namespace == "IFD0" && tag.Tag == "Orientation" },
		HandleTag: func(tag imagemeta.TagInfo) error {
			orientation, _ = tag.Value.(uint16)
			return imagemeta.ErrStopWalking
		},
	})
	return orientation
}
