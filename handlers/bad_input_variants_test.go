package handlers_test

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"
)

// draftRequest is a request in parts, any of which can be spoilt.
type draftRequest struct {
	method, route       string
	params, query, form map[string]string
	header              map[string]string
	files               map[string]string // contents, by field
	fileName            string
	body                string     // sent in place of the form
	length              int64      // declared in place of the true one
	server              *echo.Echo // in place of the walk's own
	flaw                string
	mustFail            bool
}

type badValue struct {
	name, text string
	notText    bool // no field may hold it
	notNumber  bool // no number or date may be it
}

var (
	badTexts = []badValue{
		{"NUL", "a\x00b", true, true},
		{"not UTF-8", "a\xff\xc0", true, true},
		{"long", incompressible(), false, true},
	}
	badValues = append(slices.Clone(badTexts), []badValue{
		{"marks", `'"<b>%_\{{.}}$1😀`, false, true},
		{"empty", "", false, false},
		{"negative", "-1", false, false},
		{"past int32", "2147483648", false, false},
		{"the last int64", "9223372036854775807", false, false},
		{"past int64", "9223372036854775808", false, true},
		{"no such day", "2026-02-30", false, true},
		{"the last day", "9999-12-31", false, false},
	}...)
	numberOrDate = regexp.MustCompile(`^\d[\d:T-]*$`)
	jsonMember   = regexp.MustCompile(`"\w+":("[^"]*"|\d+)`)
)

// incompressible is longer than an entry of a PostgreSQL index may be, and than a QR code can hold.
func incompressible() string {
	var text []byte
	for len(text) < 6000 {
		text = fmt.Appendf(text, "%x", sha256.Sum256(text))
	}
	return string(text)
}

func withValue(values map[string]string, text string, names ...string) map[string]string {
	changed := map[string]string{}
	maps.Copy(changed, values)
	for _, name := range names {
		changed[name] = text
	}
	return changed
}

// variants returns the request with one flaw at a time.
func (d draftRequest) variants() []draftRequest {
	var all []draftRequest
	add := func(flaw string, mustFail bool, spoil func(*draftRequest)) {
		variant := d
		variant.flaw, variant.mustFail = flaw, mustFail
		spoil(&variant)
		all = append(all, variant)
	}
	d.spoilValues(add)
	d.spoilHeaders(add)
	if d.method == http.MethodPost {
		d.spoilBody(add)
		d.spoilFiles(add)
		d.spoilJSON(add)
	}
	return all
}

type addVariant func(flaw string, mustFail bool, spoil func(*draftRequest))

func (d draftRequest) spoilValues(add addVariant) {
	for i, bad := range badValues {
		wrongFor := func(valid string) bool { return bad.notText || bad.notNumber && numberOrDate.MatchString(valid) }
		for name := range d.params {
			// Every route finds its campaign in the same way, and a failed scan leaves its address by a redirect.
			if bad.text != "" && (name != ":slug" || i < len(badTexts)) {
				add(name+" "+bad.name, name != ":code", func(v *draftRequest) { v.params = withValue(d.params, bad.text, name) })
			}
		}
		for name, valid := range d.query {
			add("?"+name+" "+bad.name, wrongFor(valid), func(v *draftRequest) { v.query = withValue(d.query, bad.text, name) })
		}
		for name, valid := range d.form {
			add(name+" "+bad.name, wrongFor(valid), func(v *draftRequest) { v.form = withValue(d.form, bad.text, name) })
		}
	}
}

func (d draftRequest) spoilHeaders(add addVariant) {
	for _, bad := range badTexts {
		add("headers "+bad.name, false, func(v *draftRequest) {
			v.header = withValue(d.header, bad.text,
				"Accept-Language", "Accept-Encoding", "X-Forwarded-For", "X-Forwarded-Proto", "If-None-Match")
			v.header["Cookie"] += "; lang=" + bad.text
			v.query = withValue(d.query, bad.text, "lang", "unknown")
			if bad.notText {
				v.query = d.query
			}
		})
		add("credentials "+bad.name, false, func(v *draftRequest) {
			v.header = withValue(d.header, "Bearer "+bad.text, "Authorization")
			v.header["Cookie"] = fmt.Sprintf("daka_staff=%s; daka_student=%[1]s; daka_scan=%[1]s", bad.text)
		})
		add("Host "+bad.name, !strings.HasPrefix(d.route, "/s/"), func(v *draftRequest) { v.header = withValue(d.header, bad.text, "Host") })
		if strings.HasPrefix(d.route, "/api/") {
			for _, name := range []string{"Idempotency-Key", "Student-Code"} {
				mustFail := name == "Idempotency-Key" && strings.HasSuffix(d.route, "/checkins")
				add(name+" "+bad.name, mustFail, func(v *draftRequest) { v.header = withValue(d.header, bad.text, name) })
			}
		}
	}
}

func (d draftRequest) spoilBody(add addVariant) {
	send := func(flaw, contentType, body string, length int64) {
		add(flaw, true, func(v *draftRequest) {
			v.header, v.body, v.length = withValue(d.header, contentType, "Content-Type"), body, length
		})
	}
	const form, part = "application/x-www-form-urlencoded", "--b\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\n"
	send("too large", form, "a=b", 1<<30)
	send("badly escaped", form, "a=%zz", 0)
	send("a name with NUL", form, "a%00=b", 0)
	send("another type", "text/xml", "<a/>", 0)
	send("a cut-off part", "multipart/form-data; boundary=b", part+"a", 0)
	send("a part with NUL", "multipart/form-data; boundary=b", part+"\x00\r\n--b--\r\n", 0)
	if len(d.files) == 0 && d.body == "" {
		send("too large, undeclared", form, tooLongForm, -1)
	}
}

var tooLongForm = "a=" + strings.Repeat("b", 129<<10)

func (d draftRequest) spoilFiles(add addVariant) {
	for name, valid := range d.files {
		send := func(flaw string, mustFail bool, content string) {
			add("file "+flaw, mustFail, func(v *draftRequest) { v.files = withValue(d.files, content, name) })
		}
		send("cut off", false, valid[:len(valid)/2])
		send("of a broken workbook", true, "PK\x03\x04"+valid)
		for _, bad := range badValues {
			send("of "+bad.name, bad.notText, bad.text)
			send("that ends in "+bad.name, false, strings.TrimSpace(valid)+bad.text)
			add("file name "+bad.name, false, func(v *draftRequest) { v.fileName = bad.text })
		}
	}
}

func (d draftRequest) spoilJSON(add addVariant) {
	if d.body == "" {
		return
	}
	send := func(flaw string, mustFail bool, body string) {
		add("JSON "+flaw, mustFail, func(v *draftRequest) { v.body = body })
	}
	for _, body := range []string{
		"null", "[]", "{}", `{"items":{}}`, `{"items":[null]}`, `{"\u0000":1}`, `{"code":"\u0000"}`, `{"code":5}`,
		d.body[1:], d.body + "{", strings.Repeat("[", 20_000), d.body + strings.Repeat(" ", 2<<20),
	} {
		send(fmt.Sprintf("%.20s", body), true, body)
	}
	for _, at := range jsonMember.FindAllStringSubmatchIndex(d.body, -1) {
		replace := func(value string, mustFail bool) {
			send(fmt.Sprintf("%s%.20q", d.body[at[0]:at[2]], value), mustFail, d.body[:at[2]]+value+d.body[at[3]:])
		}
		for _, value := range []string{"-1", "1.5", "1e999", "2147483648", "9223372036854775808", "true", "[]", `"\u0000"`} {
			replace(value, true)
		}
		replace(`"\ud800"`, false)
		for _, bad := range badValues {
			replace(`"`+bad.text+`"`, bad.notText)
		}
	}
}

func encodedValues(values map[string]string) string {
	encoded := url.Values{}
	for name, value := range values {
		encoded.Set(name, value)
	}
	return encoded.Encode()
}

func (d draftRequest) content() (contentType, body string) {
	switch {
	case d.body != "":
		return "application/json", d.body
	case len(d.files) == 0:
		return "application/x-www-form-urlencoded", encodedValues(d.form)
	}
	var text strings.Builder // which takes everything
	parts := multipart.NewWriter(&text)
	for name, value := range d.form {
		_ = parts.WriteField(name, value)
	}
	for name, content := range d.files {
		file, _ := parts.CreateFormFile(name, d.fileName)
		_, _ = file.Write([]byte(content))
	}
	_ = parts.Close()
	return parts.FormDataContentType(), text.String()
}
