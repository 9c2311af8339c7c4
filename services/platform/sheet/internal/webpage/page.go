// Package webpage reads the tables of an HTML page as Excel lays them out: on one sheet, with the text around them in rows of its own.
package webpage

import (
	"bytes"
	"errors"
	"regexp"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"daka/services/platform/problem"
	"daka/services/platform/sheet/internal/grid"
)

// maxToken leaves room for a photo that is written into its tag. The tokenizer holds 32 bytes for each attribute.
const maxToken = 2 << 20

// Excel's own pages name their sheet in a comment.
var sheetName = regexp.MustCompile(`(?i)<x:ExcelWorksheet>\s*<x:Name>([^<]+)<`)

// page is the state of one pass over the tokens. A tree of the page would take twenty times its size.
type page struct {
	book     *grid.Book
	tokens   *html.Tokenizer
	layout   layout
	styles   styles
	cell     cell
	hasTable bool
	unseenIn atom.Atom // the open element whose text isn't shown
}

// Read adds the page as one sheet.
func Read(book *grid.Book, text []byte) {
	const headBytes = 64 << 10
	name := grid.UnnamedSheet
	if match := sheetName.FindSubmatch(text[:min(len(text), headBytes)]); match != nil {
		name = html.UnescapeString(string(match[1]))
	}
	book.StartSheet(name, false)
	p := page{book: book, tokens: html.NewTokenizer(bytes.NewReader(text)), layout: layout{book: book}, styles: newStyles(book)}
	p.tokens.SetMaxBuf(maxToken)
	p.readTokens()
	if errors.Is(p.tokens.Err(), html.ErrBufferExceeded) {
		book.FailLongCell(0)
	} else if !p.hasTable {
		book.Fail(problem.New(problem.Invalid, "page_without_table"))
	}
}

func (p *page) readTokens() {
	for p.book.Err() == nil {
		switch kind := p.tokens.Next(); kind {
		case html.ErrorToken:
			p.putText()
			p.layout.closeAll()
			return
		case html.TextToken:
			p.readText()
		case html.StartTagToken, html.SelfClosingTagToken, html.EndTagToken:
			name, _ := p.tokens.TagName()
			p.readTag(tagNamed(name), kind)
		}
	}
}

func tagNamed(name []byte) atom.Atom {
	if string(name) == "xml" { // Office's settings, which are as unseen as a template
		return atom.Template
	}
	return atom.Lookup(name)
}

func (p *page) readText() {
	switch p.unseenIn {
	case 0:
		if !p.cell.addText(p.tokens.Text()) {
			p.book.FailLongCell(p.layout.row())
		}
	case atom.Style:
		p.styles.readSheet(p.tokens.Text())
	}
}

func (p *page) readTag(tag atom.Atom, kind html.TokenType) {
	opens := kind != html.EndTagToken
	switch tag {
	case atom.Table, atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr, atom.Td, atom.Th, atom.Caption:
		p.unseenIn = 0 // so that an element that is never closed hides no rows
		p.putText()
		p.readTableTag(tag, opens)
	default:
		if p.unseenIn == 0 {
			p.readTextTag(tag, kind)
		} else if !opens && (tag == p.unseenIn || tag == atom.Ruby) {
			p.unseenIn = 0
		}
	}
}

func (p *page) readTextTag(tag atom.Atom, kind html.TokenType) {
	opens := kind != html.EndTagToken
	switch tag {
	case atom.Style, atom.Script, atom.Title, atom.Noscript, atom.Noframes, atom.Iframe, atom.Template, atom.Select, atom.Rt, atom.Rp:
		if kind == html.StartTagToken {
			p.unseenIn = tag
		} else {
			p.tokens.NextIsNotRawText()
		}
	case atom.Br, atom.P, atom.Div, atom.Li, atom.Center, atom.Hr, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		if p.layout.inCell() {
			p.cell.breakLine()
		} else {
			p.putText()
		}
	case atom.Sup:
		p.cell.setScript(grid.Superscript, opens)
	case atom.Sub:
		p.cell.setScript(grid.Subscript, opens)
	}
}

func (p *page) readTableTag(tag atom.Atom, opens bool) {
	isCell := tag == atom.Td || tag == atom.Th
	switch {
	case tag == atom.Table && opens:
		if !p.layout.openTable() {
			p.book.Fail(grid.Damaged(errors.New("tables are nested too deeply")))
		}
	case tag == atom.Table:
		p.layout.closeTable()
	case isCell && opens:
		p.hasTable = true
		p.layout.openCell(p.cell.readAttributes(p.tokens, p.styles))
	case isCell:
		p.layout.closeCell()
	case tag == atom.Tr && opens:
		p.layout.openRow()
	case tag == atom.Tr:
		p.layout.closeRow()
	default:
		p.layout.closeGroup()
	}
}

// putText puts what has gathered in the open cell, or else in a row of its own.
func (p *page) putText() {
	if p.cell.hasContent() {
		p.cell.put(p.book, p.layout.placeText())
	}
	p.cell.reset()
}
