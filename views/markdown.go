package views

import (
	"cmp"
	"context"
	"io"

	"github.com/a-h/templ"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
)

// markdown leaves raw HTML and dangerous addresses out, which is goldmark's default.
var markdown = goldmark.New(goldmark.WithRendererOptions(html.WithHardWraps()))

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
				link.AppendChild(link, ast.NewString([]byte(cmp.Or(wordsOf(node, source), string(node.Destination)))))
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

func wordsOf(root ast.Node, source string) (words string) {
	for _, node := range nodesOf(root) {
		if run, isText := node.(*ast.Text); isText {
			if words += string(run.Value([]byte(source))); run.SoftLineBreak() {
				words += " "
			}
		}
	}
	return words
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
