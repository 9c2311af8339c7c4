package picture_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/jpeg"
	"image/png"
	"slices"
	"testing"

	"daka/services/platform/picture"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv"
)

// pngHeader returns the start of a PNG of RGBA pixels. It has no pixels, so a decoder calls it damaged.
func pngHeader(width, height uint32, depth byte) []byte {
	chunk := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32([]byte("IHDR"), width), height)
	chunk = append(chunk, depth, 6, 0, 0, 0)
	return binary.BigEndian.AppendUint32(slices.Concat([]byte("\x89PNG\r\n\x1a\n\x00\x00\x00\x0d"), chunk), crc32.ChecksumIEEE(chunk))
}

const baseline, progressive = 0xc0, 0xc2

func segment(marker byte, content ...byte) []byte {
	return append(binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(len(content)+2)), content...)
}

// jpegHeader returns the start of a grey JPEG, with scans that lack their tables, so a decoder calls it damaged.
func jpegHeader(frame byte, width, height uint16, scans int) []byte {
	size := binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint16([]byte{8}, height), width)
	scan := append(segment(0xda, 1, 1, 0, 0, 0, 0), 0xff, 0, 0xff, 0xd0, 0xff)
	return slices.Concat([]byte{0xff, 0xd8}, segment(frame, append(size, 1, 1, 0x11, 0)...), bytes.Repeat(scan, scans))
}

func TestAPictureBeyondALimitIsRefusedBeforeItIsDecoded(t *testing.T) {
	t.Parallel()
	const decoded = "damaged_picture"
	for _, c := range []struct {
		name, want string
		file       []byte
	}{
		{name: "one long row", file: pngHeader(52_000_000, 1, 8), want: "picture_dimensions"},
		{name: "one long column", file: pngHeader(1, 52_000_000, 8), want: "picture_dimensions"},
		{name: "a long JPEG", file: jpegHeader(baseline, 30_001, 8, 1), want: "picture_dimensions"},
		{name: "too many pixels", file: pngHeader(8000, 6501, 8), want: "picture_dimensions"},
		{name: "the most pixels", file: pngHeader(8000, 6500, 8), want: decoded},
		{name: "the most pixels of a JPEG", file: jpegHeader(baseline, 8000, 6500, 1), want: decoded},
		{name: "too many 16-bit pixels", file: pngHeader(5000, 5001, 16), want: "picture_too_heavy"},
		{name: "the most 16-bit pixels", file: pngHeader(5000, 5000, 16), want: decoded},
		{name: "too many progressive pixels", file: jpegHeader(progressive, 5000, 5001, 1), want: "picture_too_heavy"},
		{name: "too many scans", file: jpegHeader(progressive, 8, 8, 65), want: "picture_scans"},
		{name: "the most scans", file: jpegHeader(progressive, 8, 8, 64), want: decoded},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := fit(c.file, picture.Wide)
			apptest.Refused(t, err, c.want)
		})
	}
}

func TestTheLongestSideIsScaledDown(t *testing.T) {
	t.Parallel()
	for sent, want := range map[image.Point]image.Point{image.Pt(30_000, 1): image.Pt(1200, 1), image.Pt(1, 30_000): image.Pt(1, 1200)} {
		t.Run(sent.String(), func(t *testing.T) {
			var file bytes.Buffer
			testenv.Must(t, png.Encode(&file, image.NewGray(image.Rectangle{Max: sent})))
			fitted, err := fit(file.Bytes(), picture.Wide)
			testenv.Must(t, err)
			if size, _, err := image.DecodeConfig(bytes.NewReader(fitted.Content)); err != nil || image.Pt(size.Width, size.Height) != want {
				t.Errorf("%v became %d × %d, %v", sent, size.Width, size.Height, err)
			}
		})
	}
}

func TestAThumbnailOrAnAppendedVideoAddsNoScans(t *testing.T) {
	t.Parallel()
	var photo bytes.Buffer
	testenv.Must(t, jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 40, 20)), nil))
	other := jpegHeader(progressive, 8, 8, 100)
	_, err := fit(slices.Concat([]byte{0xff, 0xd8}, segment(0xe2, other...), photo.Bytes()[2:], other), picture.Wide)
	testenv.Must(t, err)
}
