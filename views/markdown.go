package views

import (
	"bufio"
	"cmp"
	"context"
	stdhtml "html"
	"io"
	"strings"

	"github.com/a-h/templ"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
)

// markdown leaves raw HTML and dangerous addresses out, which is goldmark's default.
var markdown = goldmark.New(goldmark.WithParserOptions(withChineseEmphasis()), goldmark.WithRendererOptions(html.WithHardWraps()))

// Markdown renders what staff wrote below a page's own heading. A picture from elsewhere becomes a link, since no page may load one.
func Markdown(source string) templ.Component {
	return templ.ComponentFunc(func(_ context.Context, out io.Writer) error {
		document := markdown.Parser().Parse(text.NewReader([]byte(source)))
		for _, node := range nodesOf(document) {
			switch node := node.(type) {
			case *ast.Heading:
				node.Level = max(2, node.Level)
			case *ast.Image:
				link := ast.NewLink()
				link.Destination = node.Destination
				label := ast.NewString([]byte(cmp.Or(wordsOf(node, source), string(node.Destination))))
				label.SetRaw(true)
				link.AppendChild(link, label)
				node.Parent().ReplaceChild(node.Parent(), node, link)
			}
		}
		return markdown.Renderer().Render(out, []byte(source), document)
	})
}

func nodesOf(root ast.Node) []ast.Node {
	nodes := []ast.Node{root}
	for child := root.FirstChild(); child != nil; child = child.NextSibling() {
		nodes = append(nodes, nodesOf(child)...)
	}
	return nodes
}

// wordsOf returns a node's text as a reader sees it, with entities and backslash escapes resolved.
func wordsOf(root ast.Node, source string) string {
	var words strings.Builder
	for _, node := range nodesOf(root) {
		switch node := node.(type) {
		case *ast.AutoLink:
			words.Write(node.Label([]byte(source)))
		case *ast.Text:
			words.WriteString(plainText(node, source))
			if node.SoftLineBreak() || node.HardLineBreak() {
				words.WriteByte(' ')
			}
		}
	}
	return words.String()
}

func plainText(run *ast.Text, source string) string {
	written := run.Value([]byte(source))
	if run.IsRaw() { // as in a code span
		return string(written)
	}
	// Only goldmark's HTML writer resolves entities and escapes in one pass.
	var escaped strings.Builder
	out := bufio.NewWriter(&escaped)
	html.DefaultWriter.Write(out, written)
	_ = out.Flush() // a strings.Builder doesn't fail
	return stdhtml.UnescapeString(escaped.String())
}

// summaryOf returns the start of the first paragraph, as plain text.
func summaryOf(source string) string {
	const longest = 120
	for _, node := range nodesOf(markdown.Parser().Parse(text.NewReader([]byte(source)))) {
		if node.Kind() == ast.KindParagraph {
			return Shortened(wordsOf(node, source), longest)
		}
	}
	return ""
}

// Shortened cuts a text to at most limit characters.
func Shortened(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return text
}
