package views

import (
	"strings"
	"testing"
)

func TestChoose(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		preferences string
		want        *Locale
		known       bool
	}{
		"nothing":                  {preferences: "", want: Chinese},
		"a usual list":             {preferences: "en-US,en;q=0.9", want: English, known: true},
		"another region":           {preferences: "en-AU", want: English, known: true},
		"traditional Chinese":      {preferences: "zh-TW,en;q=0.8", want: Chinese, known: true},
		"Hong Kong":                {preferences: "zh-HK", want: Chinese, known: true},
		"a script and a region":    {preferences: "zh-Hans-CN,en;q=0.9", want: Chinese, known: true},
		"a second choice":          {preferences: "fr-FR,fr;q=0.9,en;q=0.8", want: English, known: true},
		"weights out of order":     {preferences: "zh;q=0.5,en;q=0.9", want: English, known: true},
		"a region before an exact": {preferences: "en-AU,zh-CN;q=0.9", want: English, known: true},
		"only other languages":     {preferences: "fr,de;q=0.5", want: Chinese},
		"Welsh falls to English":   {preferences: "cy", want: English, known: true},
		"anything":                 {preferences: "*", want: Chinese},
		"no tag":                   {preferences: "<b>", want: Chinese},
	} {
		t.Run(name, func(t *testing.T) {
			if got, known := Choose(c.preferences); got != c.want || known != c.known {
				t.Errorf("got %s, %t, want %s, %t", got.Tag, known, c.want.Tag, c.known)
			}
		})
	}
}

func BenchmarkLocale(b *testing.B) {
	for name, use := range map[string]func(){
		"a plain text":       func() { English.T("nav.me") },
		"a text with values": func() { English.T("me.credits", "Count", 1200) },
		"a usual language":   func() { Choose("zh-CN,zh;q=0.9,en;q=0.8") },
		"another language":   func() { Choose("zh-Hans-CN,zh;q=0.9,en;q=0.8") },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				use()
			}
		})
	}
}

func TestARankStaysOnTheLineOfItsWords(t *testing.T) {
	t.Parallel()
	for _, key := range []string{"school_page.in_city", "school_page.in_district", "me.gap", "me.school"} {
		if text := Chinese.T(key, "Rank", 15); !strings.Contains(text, "第\u00a015") {
			t.Errorf("%s can break before its rank: %q", key, text)
		}
	}
}
