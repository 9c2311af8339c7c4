// Package xmlscan walks XML in bounded memory, and allocates nothing for an element.
// encoding/xml is many times slower, and holds a text or a tag of any size.
// Names lose their prefixes, and end tags are counted but not compared.
package xmlscan

import (
	"bytes"
	"errors"
	"io"
	"iter"
)

// MaxText bounds an element's text, and each tag or comment, in bytes.
const MaxText = 4 << 20

// ErrLongText says that an element's text is longer than MaxText.
var ErrLongText = errors.New("an XML text is too long")

var errMalformed = errors.New("malformed XML")

// Scanner stands at one element. After an error it finds nothing more.
type Scanner struct {
	source  io.Reader
	buffer  []byte
	unread  []byte // within buffer
	err     error
	depth   int  // how many elements are open
	isEmpty bool // the latest start tag is also its end
	name    []byte
	attrs   []attribute
	text    []byte
}

// Reset puts the scanner before the root of a UTF-8 document. It reuses the previous document's buffers.
func (s *Scanner) Reset(source io.Reader) {
	if *s = (Scanner{source: source, buffer: s.buffer, attrs: s.attrs[:0]}); s.buffer == nil {
		s.buffer = make([]byte, 16<<10)
	}
}

// Err returns the first error. A document that ends inside an element is one.
func (s *Scanner) Err() error { return s.err }

func (s *Scanner) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// Root moves to the document's root, and reports whether there is one.
func (s *Scanner) Root() bool {
	if !s.nextChild(0) {
		s.fail(errMalformed)
	}
	return s.err == nil
}

// Children moves to each child of the current element, and skips what the loop leaves unread of it.
func (s *Scanner) Children() iter.Seq[*Scanner] {
	return func(yield func(*Scanner) bool) {
		for depth := s.depth; s.nextChild(depth); {
			if !yield(s) {
				return
			}
		}
	}
}

// Is reports whether the current element has a name.
func (s *Scanner) Is(name string) bool { return string(s.name) == name }

// Attr returns an attribute of the current element, or nil. It is valid until the scanner moves.
func (s *Scanner) Attr(name string) []byte {
	for _, attr := range s.attrs {
		if string(attr.name) == name {
			return attr.value
		}
	}
	return nil
}

// AppendText reads to the end of the current element, and appends all the text within it.
func (s *Scanner) AppendText(dst []byte) []byte { return s.AppendMarked(dst, nil) }

// AppendMarked is AppendText, but hands each child to a function that appends it.
func (s *Scanner) AppendMarked(dst []byte, appendChild func([]byte) []byte) []byte {
	for depth := s.depth; s.err == nil && s.depth >= depth; {
		switch s.next(true) {
		case characters:
			dst = append(dst, s.text...)
		case startTag:
			if appendChild != nil {
				dst = appendChild(dst)
			}
		}
		if len(dst) > MaxText {
			s.fail(ErrLongText)
		}
	}
	return dst
}

func (s *Scanner) nextChild(depth int) bool {
	for s.err == nil && s.depth >= depth {
		if s.next(false) == startTag && s.depth == depth+1 {
			return true
		}
	}
	return false
}

// refill reads more after what is unread, which is a token that isn't whole.
func (s *Scanner) refill() {
	if len(s.unread) == len(s.buffer) {
		if len(s.buffer) >= MaxText {
			s.fail(tooLong(s.unread))
			return
		}
		s.buffer = make([]byte, 2*len(s.buffer))
	}
	kept := copy(s.buffer, s.unread)
	count, err := io.ReadFull(s.source, s.buffer[kept:])
	s.unread = s.buffer[:kept+count]
	if errors.Is(err, io.EOF) {
		s.fail(io.ErrUnexpectedEOF)
	} else if count == 0 || !errors.Is(err, io.ErrUnexpectedEOF) {
		s.fail(err)
	}
}

func tooLong(token []byte) error {
	if token[0] != '<' || bytes.HasPrefix(token, []byte(cdataStart)) {
		return ErrLongText
	}
	return errMalformed
}
