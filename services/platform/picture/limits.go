package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"

	"daka/services/platform/input"
)

// A small file can describe a picture that takes gigabytes or hours to decode, so these limits are checked before decoding.
const (
	maxMegapixels = 52
	// maxHeavyMegapixels is for progressive JPEGs and 16-bit PNGs, whose decoders need at least twice the memory for a pixel.
	maxHeavyMegapixels = 25
	// maxSide bounds scaling, which allocates about 100 bytes for each pixel of a side, whatever the area.
	maxSide = 30_000
	// maxScans bounds a JPEG's passes over its pixels, each of which may take only a few bytes. Encoders write about ten.
	maxScans = 64
)

// checkLimits returns a file's format, and reports whether it may be decoded.
func checkLimits(check *input.Checker, field string, file []byte) (format string, ok bool) {
	size, format, err := image.DecodeConfig(bytes.NewReader(file))
	if err != nil || format != "png" && format != "jpeg" {
		check.Fail(field, "not_a_picture")
		return format, false
	}
	heavy := size.ColorModel == color.Gray16Model || size.ColorModel == color.RGBA64Model || size.ColorModel == color.NRGBA64Model
	scans := 0
	if format == "jpeg" {
		heavy, scans = readJPEGMarkers(file)
	}
	pixels := int64(size.Width) * int64(size.Height)
	switch {
	case max(size.Width, size.Height) > maxSide || pixels > maxMegapixels*1e6:
		check.Fail(field, "picture_dimensions", "Width", size.Width, "Height", size.Height, "Max", maxMegapixels, "Side", maxSide)
	case heavy && pixels > maxHeavyMegapixels*1e6:
		check.Fail(field, "picture_too_heavy", "Width", size.Width, "Height", size.Height, "Max", maxHeavyMegapixels)
	case scans > maxScans:
		check.Fail(field, "picture_scans", "Max", maxScans)
	default:
		return format, true
	}
	return format, false
}

// readJPEGMarkers reports whether a JPEG is progressive, and counts its scans; image/jpeg tells neither.
// Like that decoder, it skips the content of segments, such as a thumbnail, and stops before a video that a phone has appended.
func readJPEGMarkers(file []byte) (progressive bool, scans int) {
	const fill, progressiveFrame, firstRestart, startOfImage, endOfImage, startOfScan = 0xff, 0xc2, 0xd0, 0xd8, 0xd9, 0xda
	for at := 0; at+4 <= len(file); at++ {
		marker := file[at+1]
		if file[at] != fill || marker == 0 || marker == fill || firstRestart <= marker && marker <= startOfImage {
			continue // pixel data, or a marker without a segment
		}
		switch marker {
		case endOfImage:
			return progressive, scans
		case progressiveFrame:
			progressive = true
		case startOfScan:
			scans++
		}
		at += 1 + int(binary.BigEndian.Uint16(file[at+2:]))
	}
	return progressive, scans
}
