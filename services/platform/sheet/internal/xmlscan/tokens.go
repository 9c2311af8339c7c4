package xmlscan

import (
	"bytes"
	"unicode/utf8"
)

type token int

const (
	incomplete token = iota
	startTag
	endTag
	characters
	aside // a comment, a declaration, or text that nobody asked for
)

const (
	cdataStart    = "<![CDATA["
	maxAttributes = 256
)

type attribute struct{ name, value []byte }

// next reads one token, or else more of the source.
func (s *Scanner) next(wantText bool) token {
	if s.isEmpty {
		s.isEmpty = false
		s.depth--
		return endTag
	}
	found := incomplete
	switch rest := s.unread; {
	case len(rest) > 0 && rest[0] != '<':
		found = s.scanText(wantText)
	case len(rest) < 2:
	case rest[1] == '/':
		if found = s.scanTo("</", ">", endTag); found == endTag {
			s.depth--
		}
	case rest[1] == '?':
		found = s.scanTo("<?", "?>", aside)
	case rest[1] != '!':
		found = s.scanStartTag()
	case bytes.HasPrefix(rest, []byte("<!--")):
		found = s.scanTo("<!--", "-->", aside)
	case bytes.HasPrefix(rest, []byte(cdataStart)):
		found = s.scanTo(cdataStart, "]]>", characters)
	default:
		found = s.scanTo("<!", ">", aside)
	}
	if found == incomplete {
		s.refill()
	}
	return found
}

func (s *Scanner) scanText(wanted bool) token {
	end := bytes.IndexByte(s.unread, '<')
	switch {
	case end < 0 && wanted:
		return incomplete
	case end < 0:
		s.unread = nil
		return aside
	}
	if s.text, s.unread = s.unread[:end], s.unread[end:]; !wanted {
		return aside
	}
	s.text = unescape(s.text)
	return characters
}

// scanTo reads a token that lies between two marks.
func (s *Scanner) scanTo(opening, closing string, found token) token {
	inside, rest, whole := bytes.Cut(s.unread[len(opening):], []byte(closing))
	if !whole {
		return incomplete
	}
	s.text, s.unread = inside, rest
	return found
}

func (s *Scanner) scanStartTag() token {
	name, rest := cutName(s.unread[1:])
	nameless := len(rest) == len(s.unread)-1
	s.attrs = s.attrs[:0]
	for rest = skipSpace(rest); len(rest) > 0 && rest[0] != '>' && rest[0] != '/'; rest = skipSpace(rest) {
		rest = s.scanAttribute(rest)
	}
	isEmpty := len(rest) > 0 && rest[0] == '/'
	if isEmpty {
		rest = rest[1:]
	}
	if len(rest) == 0 {
		return incomplete
	}
	if nameless || rest[0] != '>' {
		s.fail(errMalformed)
		return aside
	}
	for i := range s.attrs {
		s.attrs[i].value = unescape(s.attrs[i].value)
	}
	s.name, s.isEmpty, s.unread = name, isEmpty, rest[1:]
	s.depth++
	return startTag
}

// scanAttribute returns what follows the attribute, or nothing if it isn't whole.
func (s *Scanner) scanAttribute(rest []byte) []byte {
	name, rest := cutName(rest)
	if rest = skipSpace(rest); len(rest) == 0 {
		return nil
	}
	equals := rest[0]
	if rest = skipSpace(rest[1:]); len(rest) == 0 {
		return nil
	}
	if equals != '=' || rest[0] != '"' && rest[0] != '\'' || len(s.attrs) == maxAttributes {
		s.fail(errMalformed)
		return nil
	}
	size := bytes.IndexByte(rest[1:], rest[0])
	if size < 0 {
		return nil
	}
	s.attrs = append(s.attrs, attribute{name: name, value: rest[1 : 1+size]})
	return rest[size+2:]
}

// cutName returns a name without its prefix.
func cutName(text []byte) (name, rest []byte) {
	start := 0
	for i, c := range text {
		switch {
		case c > '>':
		case c == ':':
			start = i + 1
		case c <= ' ' || c == '=' || c == '>' || c == '/':
			return text[start:i], text[i:]
		}
	}
	return nil, nil
}

func skipSpace(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}

// unescape replaces entities in place. An ampersand that begins none stays, as home-made exports leave them so.
func unescape(text []byte) []byte {
	at := bytes.IndexByte(text, '&')
	if at < 0 {
		return text
	}
	plain := text[:at]
	for rest := text[at:]; len(rest) > 0; {
		if r, size := entityAt(rest); size > 0 {
			plain, rest = utf8.AppendRune(plain, r), rest[size:]
		} else {
			plain, rest = append(plain, rest[0]), rest[1:]
		}
	}
	return plain
}

func entityAt(text []byte) (r rune, size int) {
	const longest = len("&#x00000010FFFF;")
	if text[0] != '&' {
		return 0, 0
	}
	end := bytes.IndexByte(text[:min(len(text), longest)], ';')
	if end < len("&lt") {
		return 0, 0
	}
	name := text[1:end]
	if name[0] != '#' {
		if r, ok := namedEntities[string(name)]; ok {
			return r, end + 1
		}
		return 0, 0
	}
	code := Count(name[1:])
	if name[1] == 'x' {
		code = countInBase(name[2:], 16)
	}
	if code <= 0 {
		return 0, 0
	}
	return rune(code), end + 1
}

var namedEntities = map[string]rune{"lt": '<', "gt": '>', "amp": '&', "quot": '"', "apos": '\'', "nbsp": '\u00a0'}
