package webtest

import (
	"testing"

	"daka/views"
)

func TestAPatternPinsOnlyTheValuesThatAreGiven(t *testing.T) {
	t.Parallel()
	scored := func(locale *views.Locale, credits int) string {
		return locale.T("task.scored", "Number", 2, "Count", credits)
	}
	for name, c := range map[string]struct {
		language, text string
		values         []any
		want           bool
	}{
		"no value":         {"en", scored(views.English, 13), nil, true},
		"the singular":     {"en", scored(views.English, 1), nil, true},
		"the right value":  {"en", scored(views.English, 13), []any{"Count", 13}, true},
		"a wrong value":    {"en", scored(views.English, 13), []any{"Number", 1}, false},
		"a wrong count":    {"en", scored(views.English, 1), []any{"Count", 13}, false},
		"Chinese":          {"zh-CN", scored(views.Chinese, 13), []any{"Number", 2}, true},
		"another language": {"en", scored(views.Chinese, 13), nil, false},
	} {
		t.Run(name, func(t *testing.T) {
			pattern, err := Pattern(c.language, "task.scored", c.values...)
			if err != nil || pattern.MatchString(c.text) != c.want {
				t.Errorf("%v matching %q isn't %v: %v", pattern, c.text, c.want, err)
			}
		})
	}
}

func TestAPatternRefusesWhatNoMessageHas(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		key    string
		values []any
	}{
		"an unknown key":         {"task.invented", nil},
		"an unknown name":        {"task.scored", []any{"Invented", 1}},
		"a name without a value": {"task.scored", []any{"Count"}},
	} {
		t.Run(name, func(t *testing.T) {
			if pattern, err := Pattern("en", c.key, c.values...); err == nil {
				t.Errorf("got the pattern %v", pattern)
			}
		})
	}
}
