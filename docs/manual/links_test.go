package manual_test

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

var (
	markdown    = goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithParserOptions(parser.WithAttribute()))
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// page holds the links and the heading anchors of one Markdown file.
type page struct{ links, anchors []string }

func readPage(t *testing.T, files fs.FS, name string) page {
	t.Helper()
	source, err := fs.ReadFile(files, name)
	if err != nil {
		t.Fatal(err)
	}
	var p page
	err = ast.Walk(markdown.Parser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			p.anchors = append(p.anchors, anchorOf(node, source))
		}
		return ast.WalkContinue, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// anchorOf returns a heading's {#id}, or else the anchor that GitHub derives from its text.
func anchorOf(heading *ast.Heading, source []byte) string {
	id, _ := heading.AttributeString("id")
	if id, ok := id.([]byte); ok {
		return string(id)
	}
	words := notInAnchor.ReplaceAllString(string(heading.Lines().Value(source)), "")
	return strings.ReplaceAll(strings.ToLower(words), " ", "-")
}

// brokenLinks returns the relative links of a page whose file or anchor doesn't exist.
func brokenLinks(t *testing.T, files fs.FS, name string) []string {
	t.Helper()
	var broken []string
	for _, link := range readPage(t, files, name).links {
		address, err := url.Parse(link)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if address.IsAbs() {
			continue
		}
		target := name
		if address.Path != "" {
			target = path.Join(path.Dir(name), address.Path)
		}
		if _, err := fs.Stat(files, target); err != nil {
			broken = append(broken, link)
		} else if address.Fragment != "" && !slices.Contains(readPage(t, files, target).anchors, address.Fragment) {
			broken = append(broken, link)
		}
	}
	return broken
}

// pages lists the Markdown files in the repository's root and under docs.
func pages(t *testing.T, repository fs.FS) []string {
	t.Helper()
	names, err := fs.Glob(repository, "*.md")
	if err != nil {
		t.Fatal(err)
	}
	err = fs.WalkDir(repository, "docs", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".md" {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func TestRelativeLinksAndAnchorsResolve(t *testing.T) {
	t.Parallel()
	repository := os.DirFS("../..")
	for _, name := range pages(t, repository) {
		for _, link := range brokenLinks(t, repository, name) {
			t.Errorf("%s: broken link %s", name, link)
		}
	}
}

func TestTheIndexLinksToEveryPage(t *testing.T) {
	t.Parallel()
	repository := os.DirFS("../..")
	links := readPage(t, repository, "docs/README.md").links
	for _, name := range pages(t, repository) {
		link, inDocs := strings.CutPrefix(name, "docs/")
		if inDocs && link != "README.md" && !slices.Contains(links, link) {
			t.Errorf("docs/README.md doesn't link to %s", link)
		}
	}
}

func TestBrokenLinksAreFound(t *testing.T) {
	t.Parallel()
	files := fstest.MapFS{
		"a.md": {Data: []byte("# The city's goal\n[1](#the-citys-goal) [2](sub/b.md#id) [3](https://example.com/c.md) `[4](code.md)`\n" +
			"[5](#missing) [6](sub/b.md#title) ![7](missing.png)")},
		"sub/b.md": {Data: []byte("## Title {#id}")},
	}
	want := []string{"#missing", "sub/b.md#title", "missing.png"}
	if got := brokenLinks(t, files, "a.md"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
