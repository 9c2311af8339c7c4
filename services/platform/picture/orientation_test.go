package picture_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"slices"
	"testing"

	"daka/services/testkit/testenv"
)

func exifWith(orientation byte) string {
	return "MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string(orientation) + "\x00\x00\x00\x00\x00\x00"
}

// marked returns a black picture, 80 wide and 40 high, whose top left corner is white.
func marked() image.Image {
	picture := image.NewGray(image.Rect(0, 0, 80, 40))
	draw.Draw(picture, image.Rect(0, 0, 16, 16), image.White, image.Point{}, draw.Src)
	return picture
}

func jpegWith(t *testing.T, segments ...string) []byte {
	var photo bytes.Buffer
	testenv.Must(t, jpeg.Encode(&photo, marked(), nil))
	file := []byte{0xff, 0xd8}
	for _, segment := range segments {
		file = slices.Concat(file, []byte{0xff, 0xe1, 0, byte(len(segment) + 2)}, []byte(segment))
	}
	return append(file, photo.Bytes()[2:]...)
}

func pngWith(t *testing.T, exif string) []byte {
	const afterHeader = 33
	var file bytes.Buffer
	testenv.Must(t, png.Encode(&file, marked()))
	content := []byte("eXIf" + exif)
	chunk := binary.BigEndian.AppendUint32(append([]byte{0, 0, 0, byte(len(exif))}, content...), crc32.ChecksumIEEE(content))
	return slices.Insert(file.Bytes(), afterHeader, chunk...)
}

func TestAPictureIsTurnedUprightWhereverItsOrientationIsStored(t *testing.T) {
	t.Parallel()
	const exif, xmp = "Exif\x00\x00", "http://ns.adobe.com/xap/1.0/\x00<x:xmpmeta xmlns:x='adobe:ns:meta/'/>"
	for name, c := range map[string]struct {
		file         []byte
		width        int
		markX, markY int
	}{
		"after XMP":          {file: jpegWith(t, xmp, exif+exifWith(6)), width: 40, markX: 36, markY: 4},
		"before XMP":         {file: jpegWith(t, exif+exifWith(6), xmp), width: 40, markX: 36, markY: 4},
		"in a PNG":           {file: pngWith(t, exifWith(6)), width: 40, markX: 36, markY: 4},
		"upright":            {file: pngWith(t, exifWith(1)), width: 80, markX: 4, markY: 4},
		"mirrored":           {file: pngWith(t, exifWith(2)), width: 80, markX: 76, markY: 4},
		"upside down":        {file: pngWith(t, exifWith(3)), width: 80, markX: 76, markY: 36},
		"flipped":            {file: pngWith(t, exifWith(4)), width: 80, markX: 4, markY: 36},
		"transposed":         {file: pngWith(t, exifWith(5)), width: 40, markX: 4, markY: 4},
		"transversed":        {file: pngWith(t, exifWith(7)), width: 40, markX: 36, markY: 76},
		"turned to the left": {file: pngWith(t, exifWith(8)), width: 40, markX: 4, markY: 76},
		"damaged":            {file: jpegWith(t, exif+exifWith(6)[:12]), width: 80, markX: 4, markY: 4},
	} {
		t.Run(name, func(t *testing.T) {
			fitted, err := fit(c.file, 100)
			testenv.Must(t, err)
			shown, _, err := image.Decode(bytes.NewReader(fitted.Content))
			testenv.Must(t, err)
			mark, _ := color.GrayModel.Convert(shown.At(c.markX, c.markY)).(color.Gray)
			if shown.Bounds().Dx() != c.width || mark.Y < 200 {
				t.Errorf("it is %d wide, with a brightness of %d where the mark belongs", shown.Bounds().Dx(), mark.Y)
			}
		})
	}
}
