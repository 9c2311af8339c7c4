package webtest

import (
	"cmp"
	"image"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/labstack/echo/v4"
)

// Reply is what the site answered, after any redirects.
type Reply struct {
	Status  int
	Header  http.Header
	Address string
	Body    string
	*goquery.Document
	visitor *Visitor
}

// Text returns the text of what selector matches, with single spaces.
func (r *Reply) Text(selector string) string {
	return strings.Join(r.Texts(selector), " ")
}

// Texts returns the text of each element that selector matches.
func (r *Reply) Texts(selector string) []string {
	return r.Find(selector).Map(func(_ int, element *goquery.Selection) string {
		markup, _ := goquery.OuterHtml(element)
		spaced, _ := goquery.NewDocumentFromReader(strings.NewReader(strings.ReplaceAll(markup, "<", " <")))
		return strings.Join(strings.Fields(spaced.Text()), " ")
	})
}

// Link returns the address of the first link that selector matches, or an address that isn't found.
func (r *Reply) Link(selector string) string {
	return r.Find(selector).First().AttrOr("href", "/no-such-link")
}

// Is stops the test unless the reply has a status.
func (r *Reply) Is(status int) *Reply {
	t := r.visitor.site.t
	if t.Helper(); r.Status != status {
		t.Fatalf("%s: status %d, want %d: %s", r.Address, r.Status, status, r.Text("body"))
	}
	return r
}

// IsAt fails the test unless the reply is a page at an address.
func (r *Reply) IsAt(address string) *Reply {
	t := r.visitor.site.t
	t.Helper()
	if r.Is(http.StatusOK).Address != address {
		t.Errorf("arrived at %s, want %s", r.Address, address)
	}
	return r
}

// HasHeader fails the test unless a header has a value. A missing header has the value "".
func (r *Reply) HasHeader(name, want string) *Reply {
	t := r.visitor.site.t
	t.Helper()
	if got := r.Header.Get(name); got != want {
		t.Errorf("%s: %s is %q, want %q", r.Address, name, got, want)
	}
	return r
}

// HasRows fails the test unless the page's board has exactly these rows. Rows of one rank may stand in any order.
func (r *Reply) HasRows(want ...string) *Reply {
	t := r.visitor.site.t
	t.Helper()
	got := r.Is(http.StatusOK).Texts("table.board tbody tr")
	rank := func(row string) string { return strings.Fields(row)[0] }
	sameRank := func(a, b string) bool { return rank(a) == rank(b) }
	if !slices.EqualFunc(got, want, sameRank) || !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("%s: rows are %q, want %q", r.Address, got, want)
	}
	return r
}

// IsPicture fails the test unless the reply is a picture of that size, with the right content type.
func (r *Reply) IsPicture(width, height int) *Reply {
	t := r.visitor.site.t
	t.Helper()
	size, format, err := image.DecodeConfig(strings.NewReader(r.Body))
	if err != nil || size.Width != width || size.Height != height || r.Header.Get("Content-Type") != "image/"+format {
		t.Errorf("the picture came as %d, %s, %d × %d: %v", r.Status, r.Header.Get("Content-Type"), size.Width, size.Height, err)
	}
	return r
}

// Shows fails the test unless what selector matches holds every text.
func (r *Reply) Shows(selector string, texts ...string) *Reply {
	t := r.visitor.site.t
	t.Helper()
	for _, text := range texts {
		if got := r.Text(selector); !strings.Contains(got, text) {
			t.Errorf("%s: %s doesn't show %q: %q", r.Address, selector, text, got)
		}
	}
	return r
}

// Hides fails the test if the reply holds any of the texts, even in its markup.
func (r *Reply) Hides(texts ...string) *Reply {
	t := r.visitor.site.t
	t.Helper()
	for _, text := range texts {
		if strings.Contains(r.Body, text) {
			t.Errorf("%s reveals %q", r.Address, text)
		}
	}
	return r
}

// Submit posts the first form that selector matches, with its own values and with changes,
// given as name, value, name, value.
func (r *Reply) Submit(selector string, changes ...string) *Reply {
	t := r.visitor.site.t
	t.Helper()
	form := r.Find(selector).First()
	if form.Length() == 0 {
		t.Fatalf("%s has no form %s: %s", r.Address, selector, r.Text("body"))
	}
	values := url.Values{}
	for _, field := range form.Find("input[name], textarea[name], select[name]").EachIter() {
		name := field.AttrOr("name", "")
		switch {
		case field.Is("[type=checkbox]:not([checked]), [type=radio]:not([checked]), [type=file]"):
		case field.Is("textarea"):
			values.Add(name, field.Text())
		case field.Is("select"):
			first := field.Find("option").AttrOr("value", "")
			values.Add(name, field.Find("option[selected]").AttrOr("value", first))
		default:
			values.Add(name, field.AttrOr("value", ""))
		}
	}
	for i := 0; i+1 < len(changes); i += 2 {
		values.Set(changes[i], changes[i+1])
	}
	action := cmp.Or(form.AttrOr("action", ""), r.Address)
	return r.visitor.Send(http.MethodPost, action, echo.MIMEApplicationForm, []byte(values.Encode()))
}
