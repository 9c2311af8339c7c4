package grid

import "daka/services/platform/sheet/internal/plaintext"

// Decoding says where the encoding of a file's text came from.
type Decoding int

// The sources of an encoding.
const (
	OwnEncoding   Decoding = iota // the format has only one, as xlsx does
	AssumedUTF8                   // nobody named one
	NamedEncoding                 // by the user or by the file
)

// Decode turns bytes in the named encoding into text, and notes the Decoding.
func (b *Book) Decode(data []byte, encoding string) []byte {
	b.Decoding = NamedEncoding
	if encoding == "" {
		b.Decoding = AssumedUTF8
	}
	text, err := plaintext.Decode(data, encoding)
	b.Fail(err)
	return text
}
