package views

import (
	"strings"
	"testing"
)

func TestPrintedKeepsTogetherWhatABrowserWouldBreak(t *testing.T) {
	t.Parallel()
	brackets := strings.NewReplacer(`<span class="unbroken">`, "[", "</span>", "]")
	for text, want := range map[string]string{
		"全校人均 12.5 分，名列前茅。":        "全校[人均] [12.5 分，]名列[前茅。]",
		"低年级 · 优秀奖":                "低年[级 ·] 优[秀奖]",
		"Read <b> 12 books":        "Read &lt;b&gt; 12 books",
		"编号 12345678901234567890号": "编号 12345678901234567890号",
	} {
		t.Run(text, func(t *testing.T) {
			var out strings.Builder
			if err := Printed(text).Render(t.Context(), &out); err != nil {
				t.Fatal(err)
			}
			if got := brackets.Replace(out.String()); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}
