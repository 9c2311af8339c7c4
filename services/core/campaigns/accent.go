package campaigns

import (
	"encoding/hex"
	"math"
	"strings"
)

// maxLuminance keeps accent-coloured text at WCAG's contrast of 4.5:1 on the site's darkest background.
const maxLuminance = 0.145

// ParseAccent parses a colour such as #c2301f and returns its hex digits. It reports false if the colour is too light to
// read.
func ParseAccent(text string) (string, bool) {
	channels, err := hex.DecodeString(strings.TrimPrefix(strings.TrimSpace(text), "#"))
	if err != nil || len(channels) != 3 {
		return "", false
	}
	var luminance float64
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		level := float64(channels[i]) / 255
		if level <= 0.04045 {
			luminance += weight * level / 12.92
		} else {
			luminance += weight * math.Pow((level+0.055)/1.055, 2.4)
		}
	}
	return hex.EncodeToString(channels), luminance <= maxLuminance
}
