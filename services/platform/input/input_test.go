package input

import (
	"strings"
	"testing"
)

func TestTidy(t *testing.T) {
	for name, c := range map[string]struct{ typed, want string }{
		"spaces are joined and trimmed": {typed: "  东湖\u3000\t小学\r\n", want: "东湖 小学"},
		"invisible characters go":       {typed: "\ufeff王\u200b小\x00明\u202e", want: "王小明"},
		"an accent is composed":         {typed: "Jose\u0301", want: "José"},
		"wide characters and tags stay": {typed: "三（２）班 <b>", want: "三（２）班 <b>"},
		"a bad byte is replaced":        {typed: "a\xffb", want: "a\ufffdb"},
		"a joiner stays in an emoji":    {typed: "👩\u200d🎨", want: "👩\u200d🎨"},
		"a joiner goes from a name":     {typed: "李\u200d昊", want: "李昊"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := Tidy(c.typed); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestGoodFieldsAreRead(t *testing.T) {
	var c Checker
	name, note := c.Required("name", " 王小明 ", 3), c.Optional("note", " ", 3)
	number, day := c.Number("n", " １０ ", 10, 10), c.Day("day", "２０２８－０２－２９")
	rule := OneOf(&c, "rule", "keep", "reset", "keep")
	if name != "王小明" || note != "" || number != 10 || day.String() != "2028-02-29" || rule != "keep" || len(c.Problems) > 0 {
		t.Errorf("got %q %q %d %s %q, with problems %v", name, note, number, day, rule, c.Problems)
	}
}

func TestBadFieldsNameTheirCause(t *testing.T) {
	for _, bad := range []struct {
		read  func(c *Checker, text string)
		key   string
		texts []string
	}{
		{func(c *Checker, s string) { c.Required("f", s, 3) }, "required", []string{"", " \u200b"}},
		{func(c *Checker, s string) { c.Required("f", s, 3) }, "too_long", []string{"欧阳小明"}},
		{func(c *Checker, s string) { c.Number("f", s, 0, 9) }, "number_range", []string{"", "-1", "10", "1.5", "99999999999999999999"}},
		{func(c *Checker, s string) { c.Day("f", s) }, "bad_date", []string{"", "2026-02-29", "1999-12-31", "2100-01-01"}},
		{func(c *Checker, s string) { OneOf(c, "f", s, "reset", "keep") }, "bad_choice", []string{"", "other"}},
	} {
		t.Run(bad.key, func(t *testing.T) {
			for _, text := range bad.texts {
				var c Checker
				if bad.read(&c, text); len(c.Problems) != 1 || c.Problems[0].Key != bad.key || c.Problems[0].Field != "f" {
					t.Errorf("%q: got %v, want %s beside its field", text, c.Problems, bad.key)
				}
			}
		})
	}
}

func TestExcerptCutsBetweenCharacters(t *testing.T) {
	forty := strings.Repeat("字", 40)
	if whole, cut := Excerpt(forty), Excerpt(forty+"字"); whole != forty || cut != forty+"…" {
		t.Errorf("got %q and %q", whole, cut)
	}
}
