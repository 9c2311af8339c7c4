package numfmt_test

import (
	"fmt"
	"math"
	"strconv"
	"testing"
	"unicode/utf8"

	"daka/services/platform/sheet/internal/numfmt"
)

var shownNumbers = []struct {
	code  string
	value float64
	want  string
}{
	{"General", 57.999999999999993, "58"},
	{"General", -0.30000000000000004, "-0.3"},
	{"General", 123456789012345, "123456789012345"},
	{"0", 110101201501011000, "1.10101201501011E+17"},
	{"@", 3.1, "3.1"},
	{`General"班"`, 2, "2班"},
	{"000", 8, "008"},
	{"0.00", 3.1, "3.10"},
	{"0.00_ ", 2.675, "2.68"},
	{"0.00", 2.996, "3.00"},
	{"0.00", -0.001, "0.00"},
	{"0.0#", 0.05, "0.05"},
	{"#.##", 0.5, ".5"},
	{".00", 12.5, "12.50"},
	{"0", 2.5, "3"},
	{"#,##0.00", -1234567.891, "-1,234,567.89"},
	{"0.0,,", 1234567, "1.2"},
	{"0%", 0.58, "58%"},
	{`0"%"`, 58, "58%"},
	{`"2026;"000`, 7, "2026;007"},
	{`"三("0")班"`, 10, "三(10)班"},
	{`0000\-00\-00`, 20260302, "2026-03-02"},
	{`0" days"`, 3, "3 days"},
	{"[$¥-804]#,##0;[Red](#,##0);-", 1200, "¥1,200"},
	{"[$¥-804]#,##0;[Red](#,##0);-", -1200, "(1,200)"},
	{"[$¥-804]#,##0;[Red](#,##0);-", 0, "-"},
	{`[=1]"男";[=2]"女";General`, 2, "女"},
	{`[=1]"男";[=2]"女";General`, 3, "3"},
	{"0;;", 0, ""},
	{"0.00E+00", 299792458, "3.00E+08"},
	{"0.00E+00", 13812345670, "13812345670"},
	{"0.00E+00", 13812300000, "1.38E+10"},
	{"0.0E+0", 0.000999, "1.0E-3"},
	{"##0.0E+0", 12345, "12.3E+3"},
	{"# ?/?", 0.5, "1/2"},
	{"# ?/?", -1.5, "-1 1/2"},
	{"# ?/?", 1.99, "2"},
	{"# ??/??", 3.14159, "3 1/7"},
	{"?/?", 1.25, "5/4"},
	{"# ?/10", 0.5, "5/10"},
	{"m.d", 46083, "2026-03-02 00:00:00"},
	{"yyyy.m.d", 46083.770833333336, "2026-03-02 18:30:00"},
	{`[$-F800]dddd\,\ mmmm\ dd\,\ yyyy`, 46083, "2026-03-02 00:00:00"},
	{`[DBNum1][$-804]m"月"d"日";@`, 46083, "2026-03-02 00:00:00"},
	{"Long Date", 46083.999999999, "2026-03-03 00:00:00"},
	{"mmm", 3, "1900-01-03 00:00:00"},
	{"yyyy-mm-dd", 20260302, "########"},
	{"h:mm", 0.0625, "1:30"},
	{"mm:ss.00", 0.001, "01:26.40"},
	{"[h]:mm", 1.5, "36:00"},
	{"hh:mm:ss am/pm", 0.5, "12:00:00 PM"},
	{numfmt.BuiltIn(34), 0.75, "下午6时00分"},
	{numfmt.BuiltIn(58), 46083, "2026-03-02 00:00:00"},
}

func TestNumbersAreShownAsTheirCodesSay(t *testing.T) {
	t.Parallel()
	for _, c := range shownNumbers {
		t.Run(fmt.Sprint(c.value, " as ", c.code), func(t *testing.T) {
			if got := numfmt.Parse(c.code).AppendNumber(nil, c.value, false); string(got) != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestTextIsShownAsItsSectionSays(t *testing.T) {
	t.Parallel()
	for code, want := range map[string]string{"@": "2", "0.00": "2", `@"班"`: "2班", `0;0;0;"第"@`: "第2", "0;0;0;_(@_)": "2"} {
		t.Run(code, func(t *testing.T) {
			got := []byte("2")
			if format := numfmt.Parse(code); format.ChangesText() {
				got = format.AppendText(nil, got)
			}
			if string(got) != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func FuzzFormat(f *testing.F) {
	for _, c := range shownNumbers {
		f.Add(c.code, c.value, "2026-03-02T18:30:00.5+08:00")
	}
	f.Fuzz(func(t *testing.T, code string, value float64, text string) {
		format := numfmt.Parse(code)
		shown := format.AppendNumber(nil, value, false)
		shown, _ = format.AppendInstant(shown, []byte(text))
		if utf8.ValidString(code) && !utf8.Valid(shown) || len(shown) > 100+16*len(code) {
			t.Errorf("%v is shown as %q", value, shown)
		}
		if format.ChangesText() && len(format.AppendText(nil, []byte(text))) > len(code)+len(text) {
			t.Error("the text has multiplied")
		}
		fixed := numfmt.Parse("0.000").AppendNumber(nil, value, false)
		if back, err := strconv.ParseFloat(string(fixed), 64); err == nil && math.Abs(back-value) > 0.0005+math.Abs(value)*1e-14 {
			t.Errorf("%v is rounded to %s", value, fixed)
		}
	})
}
