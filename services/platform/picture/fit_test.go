package picture_test

import (
	"bytes"
	"errors"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"slices"
	"testing"

	"daka/services/platform/input"
	"daka/services/platform/picture"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv"
)

func fit(file []byte, side int) (picture.Fitted, error) {
	var check input.Checker
	return picture.Change{File: file}.Fit(&check, "cover", side), check.Problems.Err()
}

func TestAPhonesPhotoIsTurnedScaledAndStripped(t *testing.T) {
	t.Parallel()
	var photo bytes.Buffer
	testenv.Must(t, jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 400, 200)), nil))
	const sideways = "Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00at home"
	file := slices.Concat([]byte{0xff, 0xd8, 0xff, 0xe1, 0, byte(len(sideways) + 2)}, []byte(sideways), photo.Bytes()[2:])

	fitted, err := fit(file, 100)
	size, format, _ := image.DecodeConfig(bytes.NewReader(fitted.Content))
	if err != nil || format != "jpeg" || size.Width != 50 || size.Height != 100 || bytes.Contains(fitted.Content, []byte("at home")) {
		t.Errorf("got a %s of %d × %d, %v", format, size.Width, size.Height, err)
	}
}

func TestALogoOrAnotherFile(t *testing.T) {
	t.Parallel()
	var logo, animation bytes.Buffer
	empty := image.NewNRGBA(image.Rect(0, 0, 20, 20))
	testenv.Must(t, errors.Join(png.Encode(&logo, empty), gif.Encode(&animation, empty, nil)))
	t.Run("a logo keeps its transparency", func(t *testing.T) {
		fitted, err := fit(logo.Bytes(), picture.Wide)
		if size, decodeErr := png.DecodeConfig(bytes.NewReader(fitted.Content)); err != nil || decodeErr != nil || size.Width != 20 {
			t.Errorf("got %v, %v, %v", size, err, decodeErr)
		}
	})
	for name, c := range map[string]struct{ file, key string }{
		"an SVG is refused":    {file: "<svg><script/></svg>", key: "not_a_picture"},
		"a GIF is refused":     {file: animation.String(), key: "not_a_picture"},
		"a cut PNG is refused": {file: logo.String()[:logo.Len()-20], key: "damaged_picture"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := fit([]byte(c.file), picture.Wide)
			apptest.Refused(t, err, c.key)
		})
	}
}
