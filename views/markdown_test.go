package views

import (
	"strings"
	"testing"
)

func TestMarkdownIsRenderedAsItsWriterMeantIt(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ source, want string }{
		"punctuation before the closing mark": {source: "**注意：**请家长", want: "<strong>注意：</strong>请家长"},
		"punctuation after the opening mark":  {source: "请读**《西游记》**第一回", want: "请读<strong>《西游记》</strong>第一回"},
		"one asterisk":                        {source: "*“好书”*推荐", want: "<em>“好书”</em>推荐"},
		"two in a line":                       {source: "**一、**读书，**二、**打卡", want: "<strong>一、</strong>读书，<strong>二、</strong>打卡"},
		"before a number":                     {source: "**时间：**12月", want: "<strong>时间：</strong>12月"},
		"nested":                              {source: "**先*（读）*书：**好", want: "<strong>先<em>（读）</em>书：</strong>好"},
		"a product":                           {source: "3 * 4 * 5", want: "3 * 4 * 5"},
		"a picture's label":                   {source: "![A &amp; <B](/a.png)", want: `<a href="/a.png">A &amp; &lt;B</a>`},
	} {
		t.Run(name, func(t *testing.T) {
			var page strings.Builder
			if err := Markdown(c.source).Render(t.Context(), &page); err != nil {
				t.Fatal(err)
			}
			if want := "<p>" + c.want + "</p>\n"; page.String() != want {
				t.Errorf("got %q, want %q", page.String(), want)
			}
		})
	}
}

func TestALinkPreviewHasPlainText(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ source, want string }{
		"entities":     {source: "Q&amp;A &#35;1 &ldquo;读&rdquo; R&D", want: "Q&A #1 “读” R&D"},
		"escapes":      {source: `1\. 5\*3 \&amp;`, want: "1. 5*3 &amp;"},
		"code":         {source: "`&amp;`", want: "&amp;"},
		"emphasis":     {source: "**注意：**请家长", want: "注意：请家长"},
		"an address":   {source: "See <https://example.com/?a&b>", want: "See https://example.com/?a&b"},
		"a hard break": {source: "One  \ntwo", want: "One two"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := summaryOf(c.source); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
