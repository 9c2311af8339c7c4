package views

import (
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/text/width"
)

// withChineseEmphasis makes **注意：**请家长 bold. CommonMark wants a space outside asterisks that have punctuation inside, and Chinese
// has no spaces. Goldmark's own CJK extension helps only if the writer adds escaped spaces.
func withChineseEmphasis() parser.Option {
	const beforeStandardEmphasis = 499
	return parser.WithInlineParsers(util.Prioritized(chineseEmphasis{standard: parser.NewEmphasisParser()}, beforeStandardEmphasis))
}

type chineseEmphasis struct{ standard parser.InlineParser }

// Trigger leaves underscores to the standard parser, since they never emphasise within a word.
func (chineseEmphasis) Trigger() []byte { return []byte{'*'} }

// Parse reads a run of asterisks. Next to a wide character, punctuation counts as a letter.
func (e chineseEmphasis) Parse(parent ast.Node, block text.Reader, state parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	line, _ := block.PeekLine()
	run, found := e.standard.Parse(parent, block, state).(*parser.Delimiter)
	if !found {
		return nil
	}
	after, size := utf8.DecodeRune(line[run.OriginalLength:])
	if isWide(before) || isWide(after) {
		run.CanOpen = size > 0 && !unicode.IsSpace(after)
		run.CanClose = !unicode.IsSpace(before)
	}
	return run
}

func isWide(r rune) bool {
	kind := width.LookupRune(r).Kind()
	return kind == width.EastAsianWide || kind == width.EastAsianFullwidth
}
