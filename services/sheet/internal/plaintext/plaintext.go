// Package plaintext turns a file's bytes into UTF-8.
package plaintext

import (
	"bytes"
	"cmp"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"daka/services/input"
	"daka/services/problem"
)

// UndecodableKey is the key of the problem that a file isn't in the encoding it was read in.
const UndecodableKey = "bad_encoding"

// Encoding is an encoding, with the name by which it was asked for.
type Encoding struct {
	name    string
	decoder *encoding.Decoder
}

// Named returns an encoding, which is UTF-8 if the name is empty.
func Named(name string) (Encoding, error) {
	name = cmp.Or(name, "utf-8")
	found, err := htmlindex.Get(name)
	if err != nil {
		return Encoding{}, problem.New(problem.Invalid, "unknown_encoding", "Value", input.Excerpt(name))
	}
	return Encoding{name, found.NewDecoder()}, nil
}

// DecodeFile decodes a whole file, unless its byte-order mark names another encoding.
func (e Encoding) DecodeFile(data []byte) ([]byte, error) {
	// Measuring first spares the copies of a growing text, which would take several times its size.
	size, _ := io.Copy(io.Discard, transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(e.decoder)))
	text, _, err := transform.Append(unicode.BOMOverride(e.decoder), make([]byte, 0, size+utf8.UTFMax), data)
	lineOf := func(at int) int { return 1 + bytes.Count(text[:max(at, 0)], []byte("\n")) }
	if at := bytes.IndexByte(text, 0); at >= 0 {
		return nil, problem.New(problem.Invalid, "file_has_nul").At("", lineOf(at))
	}
	if at := bytes.Index(text, replacement); err != nil || at >= 0 {
		return nil, e.undecodable().At("", lineOf(at))
	}
	return text, nil
}

// Append decodes one text from within a binary file.
func (e Encoding) Append(dst, data []byte) ([]byte, error) {
	text, _, err := transform.Append(e.decoder, dst, data)
	if err != nil || bytes.Contains(text[len(dst):], replacement) {
		return dst, e.undecodable()
	}
	return text, nil
}

var replacement = []byte("\uFFFD")

func (e Encoding) undecodable() *problem.Problem {
	return problem.New(problem.Invalid, UndecodableKey, "Value", strings.ToUpper(e.name))
}
