package views

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"io"
	"strings"

	"github.com/a-h/templ"
	"github.com/boombuler/barcode/qr"
)

// quietZone is the blank margin, in modules, that scanners need.
const quietZone = 4

// QRCode draws text as an inline SVG, which prints sharply and costs no request with a code in it.
func QRCode(text, label string) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		code, err := qr.Encode(text, qr.M, qr.Auto)
		if err != nil {
			return err
		}
		return qrPicture(code.Bounds().Dx()+2*quietZone, darkRuns(code), label).Render(ctx, w)
	})
}

// darkRuns returns an SVG path with one rectangle for each run of dark modules in a row.
func darkRuns(code image.Image) string {
	var path strings.Builder
	size := code.Bounds().Dx()
	for y := range size {
		for x := 0; x < size; x++ {
			start := x
			for x < size && color.GrayModel.Convert(code.At(x, y)) == (color.Gray{}) {
				x++
			}
			if x > start {
				fmt.Fprintf(&path, "M%d %dh%dv1h-%[3]dz", start+quietZone, y+quietZone, x-start)
			}
		}
	}
	return path.String()
}
