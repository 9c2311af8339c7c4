package views

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/nicksnyder/go-i18n/v2/i18n"

	"daka/docs/manual"
)

// readCatalogue returns a language's messages by key, and fails the test on a key that two files define.
func readCatalogue(t *testing.T, locale *Locale) map[string]*i18n.Message {
	t.Helper()
	messages := map[string]*i18n.Message{}
	paths, _ := fs.Glob(catalogues, "messages/*."+locale.Tag+".toml")
	for _, name := range paths {
		content, _ := catalogues.ReadFile(name)
		file, err := i18n.ParseMessageFileBytes(content, name, map[string]i18n.UnmarshalFunc{"toml": toml.Unmarshal})
		if err != nil {
			t.Fatal(err)
		}
		for _, message := range file.Messages {
			if messages[message.ID] != nil {
				t.Errorf("%s defines %s again", name, message.ID)
			}
			messages[message.ID] = message
		}
	}
	return messages
}

var (
	placeholder = regexp.MustCompile(`{{.*?}}`)
	plainValue  = regexp.MustCompile(`^{{\.\w+}}$`)
)

func valuesOf(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(placeholder.FindAllString(text, -1))))
}

func TestCataloguesHaveTheSameKeysAndValues(t *testing.T) {
	t.Parallel()
	chinese, english := readCatalogue(t, Chinese), readCatalogue(t, English)
	all := maps.Clone(chinese)
	maps.Copy(all, english)
	for key := range all {
		if chinese[key] == nil || english[key] == nil {
			t.Errorf("%s is in only one language", key)
			continue
		}
		want := valuesOf(chinese[key].Other)
		if index := slices.IndexFunc(want, func(value string) bool { return !plainValue.MatchString(value) }); index >= 0 {
			t.Errorf("%s has %s, but only {{.Name}} is filled in", key, want[index])
		}
		for _, form := range []string{english[key].One, english[key].Other} {
			if got := valuesOf(form); form != "" && !slices.Equal(got, want) {
				t.Errorf("%s has %v in English, but %v in Chinese", key, got, want)
			}
		}
	}
}

// keyUses finds whole literal keys. Each pattern comes with the prefix that its function adds.
var keyUses = map[*regexp.Regexp]string{
	regexp.MustCompile(`\bT\(\s*"([\w.]+)"\s*[,)]`):                            "",
	regexp.MustCompile(`\bproblem\.New\(\s*[\w.]+,\s*"(\w+)"\s*[,)]`):          "error.",
	regexp.MustCompile(`\b(?:InField|Fail)\(\s*[^,()]+,\s*"([a-z_]+)"\s*[,)]`): "error.",
	regexp.MustCompile(`\bFault\(\s*"(\w+)"\s*,`):                              "error.",
}

func TestEveryKeyInTheSourceExists(t *testing.T) {
	t.Parallel()
	messages, source := readCatalogue(t, English), os.DirFS("..")
	found := map[*regexp.Regexp]bool{}
	check := func(name string, _ fs.DirEntry, err error) error {
		written := path.Ext(name) == ".templ" || path.Ext(name) == ".go" && !strings.HasSuffix(name, "_templ.go")
		if err != nil || !written || strings.HasSuffix(name, "_test.go") {
			return err
		}
		content, err := fs.ReadFile(source, name)
		for use, prefix := range keyUses {
			for _, match := range use.FindAllSubmatch(content, -1) {
				found[use] = true
				if key := prefix + string(match[1]); messages[key] == nil {
					t.Errorf("%s uses %s, which no catalogue has", name, key)
				}
			}
		}
		return err
	}
	for _, root := range []string{"cmd", "handlers", "jobs", "services", "views"} {
		if err := fs.WalkDir(source, root, check); err != nil {
			t.Fatal(err)
		}
	}
	if len(found) != len(keyUses) {
		t.Errorf("only %d of %d patterns match any source", len(found), len(keyUses))
	}
}

func TestValuesAreFilledInOnceAndChooseThePlural(t *testing.T) {
	t.Parallel()
	fill := func(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
	credits, sheet := English.messages["me.credits"], English.messages["place.sheet"]
	for name, c := range map[string]struct{ got, want string }{
		"one":       {got: English.T("me.credits", "Count", 1), want: fill(credits.One, "{{.Count}}", "1")},
		"thousands": {got: English.T("me.credits", "Count", int64(1200)), want: fill(credits.Other, "{{.Count}}", "1,200")},
		"thousands in Chinese": {
			got: Chinese.T("me.credits", "Count", int64(1500)), want: fill(Chinese.messages["me.credits"].Other, "{{.Count}}", "1,500"),
		},
		"a value like a placeholder": {
			got:  English.T("place.sheet", "Sheet", "{{.Text}}", "Text", "is empty"),
			want: fill(sheet.Other, "{{.Sheet}}", "{{.Text}}", "{{.Text}}", "is empty"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			if c.got != c.want {
				t.Errorf("got %q, want %q", c.got, c.want)
			}
		})
	}
}

var boldWords = regexp.MustCompile(`\*\*(.+?)\*\*`)

func TestTheManualNamesOnlyLabelsThatThePagesHave(t *testing.T) {
	t.Parallel()
	for _, locale := range []*Locale{Chinese, English} {
		t.Run(locale.Tag, func(t *testing.T) {
			labels := map[string]bool{}
			for _, message := range locale.messages {
				labels[message.Other] = true
			}
			for _, guide := range manual.Guides() {
				named := boldWords.FindAllStringSubmatch(manual.Source(guide, locale.Tag), -1)
				if len(named) == 0 {
					t.Errorf("there is no guide for %s in %s", guide, locale.Tag)
				}
				for _, match := range named {
					if !labels[match[1]] {
						t.Errorf("the guide for %s speaks of %q, which no page says", guide, match[1])
					}
				}
			}
		})
	}
}
