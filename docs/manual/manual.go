// Package manual holds the guides that the site shows under /help. Each has a file for each language.
package manual

import "embed"

//go:embed *.md
var files embed.FS

// Guides lists them by whom they are for.
func Guides() []string { return []string{"families", "teachers", "coordinators", "office"} }

// Source returns a guide's Markdown in the language of a tag, or nothing if there is no such guide.
func Source(guide, tag string) string {
	source, _ := files.ReadFile(guide + "." + tag + ".md")
	return string(source)
}
