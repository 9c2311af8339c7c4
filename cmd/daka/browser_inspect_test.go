package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"daka/services/testkit/testenv"
)

// inspect checks the open page with axe-core, by keyboard and for sideways scrolling, on a phone.
// With DAKA_SCREENSHOTS set to a folder, it also saves the page there at both widths.
func (b *browser) inspect(name string) {
	b.t.Helper()
	language := evaluate[string](b, `document.documentElement.lang`)
	if folder := os.Getenv("DAKA_SCREENSHOTS"); folder != "" {
		for _, width := range []int64{1280, 360} {
			b.do("resizing", chromedp.EmulateViewport(width, 700))
			picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			testenv.Must(b.t, err)
			path := filepath.Join(folder, fmt.Sprintf("%s.%s.%d.png", name, language, width))
			testenv.Must(b.t, os.WriteFile(path, picture, 0o600))
		}
	}
	b.do("resizing", chromedp.EmulateViewport(360, 700))
	if width := evaluate[int](b, `document.documentElement.scrollWidth`); width > 360 {
		b.t.Errorf("%s (%s) is %d px wide on a phone", name, language, width)
	}
	const cramped = `[...document.querySelectorAll(".link")].filter(e => e.checkVisibility() && e.offsetHeight < 44)`
	if small := evaluate[[]string](b, cramped+`.map(e => e.innerText)`); len(small) > 0 {
		b.t.Errorf("%s (%s): too small for a thumb: %q", name, language, small)
	}
	if strings.Contains(b.text("body"), "⁇") {
		b.t.Errorf("%s (%s) lacks a message: %s", name, language, b.text("body"))
	}
	axe, err := os.ReadFile("../../node_modules/axe-core/axe.min.js")
	testenv.Must(b.t, err)
	violations := evaluate[[]string](b, string(axe)+`;
		axe.run({iframes: false, preload: false, resultTypes: ["violations"],
			runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]})
		.then(result => result.violations.map(v => v.id + ": " + v.nodes[0].html + " " + v.nodes[0].failureSummary))`)
	for _, violation := range violations {
		b.t.Errorf("%s (%s): %s", name, language, violation)
	}
	if language == "en" {
		b.tabThrough(name)
	}
	b.do("resizing", chromedp.EmulateViewport(1280, 900))
}

// tabThrough checks that the Tab key reaches every control, and that each shows when it has the focus.
func (b *browser) tabThrough(name string) {
	b.t.Helper()
	controls := evaluate[int](b, `{
		const stop = control => control.type === "radio" ? "radio " + control.name : control;
		const shown = [...document.querySelectorAll("a[href], button, input, select, textarea, summary")]
			.filter(control => !control.disabled && control.checkVisibility());
		window.unreached = new Set(shown.map(stop));
		addEventListener("focusin", ({target}) => getComputedStyle(target).outlineStyle !== "none" && unreached.delete(stop(target)));
		unreached.size }`)
	// A date has several stops, and a frame has its own.
	for round := 0; round < 4 && evaluate[int](b, `unreached.size`) > 0; round++ {
		b.do("pressing Tab", chromedp.KeyEvent(strings.Repeat("\t", controls+2)))
	}
	if left := evaluate[[]string](b, `[...unreached].map(control => control.outerHTML || control)`); len(left) > 0 {
		b.t.Errorf("%s: the keyboard doesn't visibly reach %q", name, left)
	}
}

// printedSheets prints the open page, and counts the sheets.
func (b *browser) printedSheets(name string) int {
	b.t.Helper()
	return sheetsIn(b.print(name))
}

func sheetsIn(pdf []byte) int { return bytes.Count(pdf, []byte("/Type /Page\n")) }

// print returns the open page as a PDF, and saves that beside the screenshots.
func (b *browser) print(name string) []byte {
	b.t.Helper()
	pdf, err := chromedp.Call(b.ctx, page.PrintToPDF, page.PrintToPDFParams{PreferCSSPageSize: new(true)})
	testenv.Must(b.t, err)
	if folder := os.Getenv("DAKA_SCREENSHOTS"); folder != "" {
		testenv.Must(b.t, os.WriteFile(filepath.Join(folder, name+".pdf"), pdf.Data, 0o600))
	}
	return pdf.Data
}

// inspectBoth opens a page in Chinese and in English, and inspects each.
func (b *browser) inspectBoth(name, address string) {
	b.t.Helper()
	separator := "?"
	if strings.Contains(address, "?") {
		separator = "&"
	}
	for _, language := range []string{"zh-CN", "en"} {
		b.open(address + separator + "lang=" + language)
		b.inspect(name)
	}
}
