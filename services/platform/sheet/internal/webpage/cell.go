package webpage

import (
	"bytes"
	"strconv"

	"golang.org/x/net/html"

	"daka/services/platform/sheet/internal/grid"
	"daka/services/platform/sheet/internal/numfmt"
)

// cell gathers the content of a cell, or of a line outside the tables.
type cell struct {
	text        []byte
	gap         byte // the space or line break that comes before any more text
	script      grid.Script
	scriptStart int

	format numfmt.Format
	value  []byte // the number behind the text, which Excel saves in x:num
}

func (c *cell) reset() { *c = cell{text: c.text[:0], value: c.value[:0]} }

func (c *cell) hasContent() bool { return len(c.text) > 0 }

// readAttributes returns how many columns and rows the cell spans.
func (c *cell) readAttributes(tag *html.Tokenizer, styles styles) (columns, rows int) {
	const mostColumns, mostRows = 1000, 65534 // as in a browser
	columns, rows = 1, 1
	ownFormat := false
	for more := true; more; {
		var name, value []byte
		switch name, value, more = tag.TagAttr(); string(name) {
		case "colspan":
			columns = spanIn(value, mostColumns)
		case "rowspan":
			rows = spanIn(value, mostRows)
		case "class":
			if !ownFormat {
				c.format = styles.ofClasses(value)
			}
		case "style":
			if format, ok := styles.declaredIn(value); ok {
				c.format, ownFormat = format, true
			}
		case "x:num":
			c.value = append(c.value[:0], value...)
		}
	}
	return columns, rows
}

func spanIn(text []byte, most int) int {
	span, _ := strconv.Atoi(string(bytes.TrimSpace(text)))
	return min(max(span, 1), most)
}

// addText folds white space as a browser does. It reports false if the cell has grown too long.
func (c *cell) addText(text []byte) bool {
	for _, b := range text {
		if b <= ' ' {
			if c.gap == 0 {
				c.gap = ' '
			}
			continue
		}
		if c.gap != 0 && len(c.text) > 0 {
			c.text = append(c.text, c.gap)
		}
		c.text, c.gap = append(c.text, b), 0
	}
	return len(c.text) <= maxToken
}

func (c *cell) breakLine() { c.gap = '\n' }

func (c *cell) setScript(script grid.Script, opens bool) {
	c.text = c.script.Shift(c.text, c.scriptStart)
	if c.script, c.scriptStart = script, len(c.text); !opens {
		c.script = grid.Baseline
	}
}

// put leaves text as it stands, unless the page says how to show it. Excel would take 008 for 8, but the page shows 008.
func (c *cell) put(book *grid.Book, at grid.Cell) {
	const keptDigits = 15
	c.setScript(grid.Baseline, false)
	at.Format = c.format
	abridged := bytes.Contains(c.text, []byte("E+")) || bytes.HasPrefix(c.text, []byte("##"))
	if value, ok := book.ParseNumber(c.value); ok && (!c.format.IsGeneral() || abridged) {
		book.PutNumber(at, value)
	} else if !c.format.IsGeneral() && !c.format.IsDate() && len(c.text) <= keptDigits {
		book.PutNumeral(at, c.text) // but 3.2 under a date's format is a date already
	} else {
		book.PutText(at, c.text)
	}
}
