package xmlscan_test

import (
	"encoding/xml"
	"strings"
	"testing"

	"daka/services/platform/sheet/internal/xmlscan"
)

func scannerOf(document string) *xmlscan.Scanner {
	var s xmlscan.Scanner
	s.Reset(strings.NewReader(document))
	return &s
}

// outline writes each element as its attribute v and its content, in brackets.
func outline(dst []byte, s *xmlscan.Scanner) []byte {
	dst = append(append(append(dst, '['), s.Attr("v")...), ':')
	return append(s.AppendMarked(dst, func(dst []byte) []byte { return outline(dst, s) }), ']')
}

// standardOutline is outline by encoding/xml. It reports false if that refuses the document.
func standardOutline(document string) (string, bool) {
	decoder, text := xml.NewDecoder(strings.NewReader(document)), ""
	for depth := 0; ; {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			value := ""
			for i := len(token.Attr) - 1; i >= 0; i-- {
				// encoding/xml leaves a name whole if its prefix is empty.
				if name := token.Attr[i].Name.Local; name == "v" || name == ":v" {
					value = token.Attr[i].Value
				}
			}
			text, depth = text+"["+value+":", depth+1
		case xml.CharData:
			if depth > 0 {
				text += string(token)
			}
		case xml.EndElement:
			if text, depth = text+"]", depth-1; depth == 0 {
				return text, true
			}
		case xml.Directive: // which no spreadsheet has
			return "", false
		}
		if err != nil {
			return "", false
		}
	}
}

// FuzzScanner pads the document, so that the end of the scanner's first buffer falls anywhere in it.
func FuzzScanner(f *testing.F) {
	const seed = `<?xml version="1.0"?><x:a w="1" x:v = '>&#x4e00;'>1 &lt; 2<!-- <c> --><b v="&quot;"/><![CDATA[<&amp;]]><b>&#50;</b ></x:a>`
	for cut := range len(seed) {
		f.Add(seed, uint8(cut))
	}
	f.Add("<:/>", uint8(0))
	f.Fuzz(func(t *testing.T, document string, cut uint8) {
		s := scannerOf(strings.Repeat(" ", 16<<10-int(cut)) + document)
		var got []byte
		if s.Root() {
			got = outline(nil, s)
		}
		want, wellFormed := standardOutline(document)
		// Only encoding/xml turns carriage returns into line feeds.
		if wellFormed && !strings.Contains(document, "\r") && (s.Err() != nil || string(got) != want) {
			t.Errorf("got %q and %v, want %q", got, s.Err(), want)
		}
	})
}

func TestChildrenPassesOverWhatIsLeftUnread(t *testing.T) {
	t.Parallel()
	s, got := scannerOf(`<a><b v="1"><b v="2"/></b>text<c v="3"/><b v="4">5</b></a>`), ""
	s.Root()
	for child := range s.Children() {
		if child.Is("b") {
			got += string(child.Attr("v"))
		}
	}
	if got != "14" || s.Err() != nil {
		t.Errorf("got %q and %v", got, s.Err())
	}
}

func TestBrokenDocumentsFail(t *testing.T) {
	t.Parallel()
	for name, document := range map[string]string{
		"empty": "", "only an end tag": "</a>", "unclosed": "<a><b>", "an unquoted value": "<a v=1/>",
		"a bare less-than sign": "<a>1 < 2</a>", "an open comment": "<a><!-- </a>",
	} {
		t.Run(name, func(t *testing.T) {
			s := scannerOf(document)
			if s.Root() {
				s.AppendText(nil)
			}
			if s.Err() == nil {
				t.Errorf("%q passed", document)
			}
		})
	}
}
