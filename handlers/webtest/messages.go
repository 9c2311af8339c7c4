package webtest

import (
	"fmt"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"daka/views"
)

// Unnamed stands on a board in place of a name that isn't public.
var Unnamed = Text("board.anonymous")

var (
	// leftOut finds the mark that a Locale writes for a value that it wasn't given.
	leftOut     = regexp.MustCompile(`⁇\w+⁇|{{\.\w+}}`)
	tagBrackets = strings.NewReplacer("<", "\n", ">", "\n")
)

// Says fails the test unless what selector matches holds a message of views/messages, in the page's language.
// Values are given as name, value, name, value. One that is left out may be anything.
func (r *Reply) Says(selector, key string, values ...any) *Reply {
	t := r.visitor.site.t
	t.Helper()
	want, err := Pattern(r.language(), key, values...)
	if err != nil {
		t.Fatal(err)
	}
	if got := r.Text(selector); !want.MatchString(got) {
		t.Errorf("%s: %s doesn't say %s (%s): %q", r.Address, selector, key, want, got)
	}
	return r
}

// Omits fails the test if the reply holds a message, even in an attribute. Values are as for Says.
func (r *Reply) Omits(key string, values ...any) *Reply {
	t := r.visitor.site.t
	t.Helper()
	unwanted, err := Pattern(r.language(), key, values...)
	if err != nil {
		t.Fatal(err)
	}
	// A value that is left out matches within one line, so it can't reach across elements.
	text := html.UnescapeString(tagBrackets.Replace(r.Body))
	if strings.HasPrefix(r.Header.Get("Content-Type"), "image/svg") {
		text += "\n" + r.Text("svg") // a picture breaks a sentence into an element for each line
	}
	if found := unwanted.FindString(text); found != "" {
		t.Errorf("%s says %s: %q", r.Address, key, found)
	}
	return r
}

// language is the page's own or, for JSON, files and pictures, the one that was asked for.
func (r *Reply) language() string {
	if address, err := url.Parse(r.Address); err == nil && address.Query().Has("lang") {
		return address.Query().Get("lang")
	}
	return r.Find("html").AttrOr("lang", r.visitor.Header.Get("Accept-Language"))
}

// Text returns an English message, for a test that expects it among data. It panics on an unknown key or a missing value.
func Text(key string, values ...any) string {
	text := views.English.T(key, values...)
	if strings.Contains(text, "⁇") || leftOut.MatchString(text) {
		panic(fmt.Sprintf("the message %s is unknown, or lacks a value: %s", key, text))
	}
	return text
}

// Pattern matches a message in a language. A value that is left out matches anything.
func Pattern(language, key string, values ...any) (*regexp.Regexp, error) {
	locale, _ := views.Choose(language)
	template := locale.Optional(key)
	if template == "" {
		return nil, fmt.Errorf("there is no message %s", key)
	}
	for pair := range slices.Chunk(values, 2) {
		if len(pair) < 2 || !strings.Contains(template, fmt.Sprint("{{.", pair[0], "}}")) {
			return nil, fmt.Errorf("the message %s doesn't take %v", key, pair)
		}
	}
	// Without a Count, either plural form will do. A Count among the values comes first, and so wins.
	singular := append(slices.Clone(values), "Count", 1)
	forms := []string{withWildcards(locale.T(key, values...)), withWildcards(locale.T(key, singular...))}
	return regexp.Compile(strings.Join(slices.Compact(forms), "|"))
}

func withWildcards(text string) string {
	parts := leftOut.Split(strings.Join(strings.Fields(text), " "), -1)
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(part)
	}
	return strings.Join(parts, ".*?")
}
