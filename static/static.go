// Package static holds the stylesheet, scripts and icon. site.css is built from src/.
package static

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"fmt"
	"io/fs"

	"daka/services/platform/paths"
)

//go:embed site.css icon.svg *.js
var files embed.FS

var urls = versionedURLs()

// versionedURLs names each file by its content, so that browsers can keep it for good.
func versionedURLs() map[string]string {
	urls := map[string]string{}
	for name, content := range Files() {
		sum := sha256.Sum256(content)
		urls[name] = paths.WithQuery(paths.Static(name), "v", hex.EncodeToString(sum[:5]))
	}
	return urls
}

// Files returns every file's content by name.
func Files() map[string][]byte {
	contents := map[string][]byte{}
	names, _ := fs.Glob(files, "*")
	for _, name := range names {
		contents[name], _ = files.ReadFile(name) // embedded files can't fail to be read
	}
	return contents
}

// URL returns the address of a file.
func URL(name string) string { return urls[name] }

// AccentURL returns the address of the stylesheet that sets an accent colour.
// It is a file of its own because the content security policy allows no inline style.
func AccentURL(hexDigits string) string { return paths.AccentStylesheet(hexDigits) }

// AccentCSS returns that stylesheet.
func AccentCSS(hexDigits string) []byte {
	rgb, _ := hex.DecodeString(hexDigits + "000000")
	return fmt.Appendf(nil, ":root{--accent:%d,%d,%d}:root.dark{--accent:%d,%d,%d}",
		rgb[0], rgb[1], rgb[2], lighten(rgb[0]), lighten(rgb[1]), lighten(rgb[2]))
}

// lighten mixes in so much white that even black reaches WCAG's 4.5 : 1 on a dark embed.
func lighten(channel byte) int { return int(channel) + (255-int(channel))*55/100 }
