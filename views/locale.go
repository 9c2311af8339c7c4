// Package views holds what all pages share: languages, layouts and form components. It does no I/O.
package views

import (
	"embed"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/language"

	"daka/services/platform/problem"
)

// missingMark surrounds the key of a message that no catalogue has. Tests fail on it.
const missingMark = "⁇"

//go:embed messages/*.toml
var catalogues embed.FS

// Locale writes messages, numbers and dates in one language.
type Locale struct {
	Tag      string
	messages map[string]*i18n.Message
}

// The languages of the site.
var (
	Chinese = loadLocale("zh-CN")
	English = loadLocale("en")
)

func loadLocale(tag string) *Locale {
	locale := &Locale{Tag: tag, messages: map[string]*i18n.Message{}}
	paths, _ := fs.Glob(catalogues, "messages/*."+tag+".toml")
	for _, path := range paths {
		content, _ := catalogues.ReadFile(path)
		file, err := i18n.ParseMessageFileBytes(content, path, map[string]i18n.UnmarshalFunc{"toml": toml.Unmarshal})
		if err != nil {
			panic(err) // the files are part of the program
		}
		for _, message := range file.Messages {
			locale.messages[message.ID] = message
		}
	}
	return locale
}

// Traditional Chinese is listed too, or the matcher would give its readers English.
var (
	matchedTags = []language.Tag{language.SimplifiedChinese, language.TraditionalChinese, language.English}
	matcher     = language.NewMatcher(matchedTags)
)

// Choose returns the site's language that best matches an Accept-Language list or a single tag, and whether any does.
func Choose(preferences string) (*Locale, bool) {
	if preferences == "" {
		return Chinese, false
	}
	// Parsing would cost a cached page a tenth of its time, and nearly every list begins like this.
	switch first, _, _ := strings.Cut(preferences, ","); first {
	case "zh-CN", "zh":
		return Chinese, true
	case "en-US", "en-GB", "en":
		return English, true
	}
	const longestSensible = 200
	tags, _, _ := language.ParseAcceptLanguage(preferences[:min(len(preferences), longestSensible)])
	_, index, confidence := matcher.Match(tags...)
	if confidence < language.High {
		return Chinese, false
	}
	if matchedTags[index] == language.English {
		return English, true
	}
	return Chinese, true
}

// other returns the language that the site can be switched to.
func (l *Locale) other() *Locale {
	if l == Chinese {
		return English
	}
	return Chinese
}

// T returns a message. Args alternate names and values; Count also chooses the plural form.
// The result is plain text, which templates escape.
func (l *Locale) T(key string, args ...any) string {
	if text := l.Optional(key, args...); text != "" {
		return text
	}
	return missingMark + key + missingMark
}

// Optional is T for a message that may not exist.
//
// It picks the plural and fills in {{.Name}} itself. go-i18n's Localizer matches the language and runs text/template
// on each call, which makes BenchmarkMePage take half as much CPU again.
func (l *Locale) Optional(key string, args ...any) string {
	message := l.messages[key]
	if message == nil {
		return ""
	}
	text := message.Other
	if len(args) == 0 {
		return text
	}
	if count := valueOf("Count", args); message.One != "" && (count == 1 || count == int64(1)) { // neither language has more forms
		text = message.One
	}
	var filled strings.Builder
	filled.Grow(len(text))
	for {
		before, rest, found := strings.Cut(text, "{{.")
		if filled.WriteString(before); !found {
			return filled.String()
		}
		var name string
		name, text, _ = strings.Cut(rest, "}}")
		filled.WriteString(l.show(name, valueOf(name, args)))
	}
}

func valueOf(name string, args []any) any {
	for i := 0; i+1 < len(args); i += 2 {
		if args[i] == name {
			return args[i+1]
		}
	}
	return nil
}

func (l *Locale) show(name string, value any) string {
	switch typed := value.(type) {
	case nil:
		return missingMark + name + missingMark
	case int:
		return Number(typed)
	case int64:
		return Number(typed)
	case string:
		if name == "Column" {
			return l.T("column." + typed)
		}
		return typed
	default:
		return fmt.Sprint(value)
	}
}

// Problem says what is wrong, and where in a file if it is in one.
func (l *Locale) Problem(p *problem.Problem) string {
	return l.InFile(p.Sheet, p.Row, l.T("error."+p.Key, p.Args...))
}

// InFile puts a place in a file before a text.
func (l *Locale) InFile(sheet string, row int, text string) string {
	switch number := strconv.Itoa(row); {
	case sheet != "" && row > 0:
		return l.T("place.sheet_row", "Sheet", sheet, "Row", number, "Text", text)
	case sheet != "":
		return l.T("place.sheet", "Sheet", sheet, "Text", text)
	case row > 0:
		return l.T("place.line", "Row", number, "Text", text)
	default:
		return text
	}
}
