// Package plaintext turns a file's bytes into UTF-8. What an encoding can't decode becomes U+FFFD.
package plaintext

import (
	"cmp"
	"fmt"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"daka/services/platform/input"
	"daka/services/platform/problem"
)

// Decode reads data in the encoding of its byte-order mark, or else the named one, or else UTF-8.
func Decode(data []byte, name string) ([]byte, error) {
	encoding, err := htmlindex.Get(cmp.Or(name, "utf-8"))
	if err != nil {
		return nil, problem.New(problem.Invalid, "unknown_encoding", "Value", input.Excerpt(name))
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), data)
	if err != nil {
		return nil, fmt.Errorf("decode the file: %w", err)
	}
	return text, nil
}
