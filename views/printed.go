package views

import (
	"html"
	"strings"

	"github.com/a-h/templ"

	"daka/views/typeset"
)

// Printed shows a text of a printed page, and keeps together what Chinese typesetting doesn't break but a browser would.
func Printed(text string) templ.Component {
	const narrowestColumn = 8 // in ems; a longer word must be free to break
	var out strings.Builder
	for _, word := range typeset.Words(text) {
		visible := strings.TrimRight(word.Text, " ")
		if !word.Bound || typeset.Ems(visible) > narrowestColumn {
			out.WriteString(html.EscapeString(word.Text))
			continue
		}
		out.WriteString(`<span class="unbroken">` + html.EscapeString(visible) + `</span>` + word.Text[len(visible):])
	}
	return templ.Raw(out.String())
}
