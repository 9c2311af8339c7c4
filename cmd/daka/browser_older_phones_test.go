package main

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"daka/services/testkit/testenv"
)

// asAnOlderPhone makes the open page look as in Chrome 83: without :has() and flex gaps, and with the rules of postcss.config.js.
// It notes each flex container's lost gaps in lostGaps.
const asAnOlderPhone = `{
	const flexes = [...document.querySelectorAll("*")].filter(element => getComputedStyle(element).display.endsWith("flex"));
	const gapsOf = style => ({across: parseFloat(style.columnGap) || 0, down: parseFloat(style.rowGap) || 0});
	window.lostGaps = new Map(flexes.map(flex => [flex, gapsOf(getComputedStyle(flex))]));
	flexes.forEach(flex => flex.style.gap = "0");
	const age = group => [...group.cssRules].forEach(rule => {
		const at = [...group.cssRules].indexOf(rule);
		if (rule.selectorText?.includes(":has(")) group.deleteRule(at);
		else if (/not \(inset: ?0\)/.test(rule.conditionText)) group.insertRule(rule.cssText.replace(/@supports[^{]*/, "@media all"), at);
		else if (rule instanceof CSSMediaRule) age(rule);
	});
	[...document.styleSheets].forEach(age);
	true }`

// crowded lists the flex containers in which two neighbours are closer than half the lost gap.
const crowded = `[...lostGaps].filter(([flex, gap]) => {
	const boxOf = node => {
		if (node instanceof Element) return getComputedStyle(node).position === "absolute" ? new DOMRect() : node.getBoundingClientRect();
		const range = new Range();
		range.selectNode(node);
		return range.getBoundingClientRect();
	};
	const boxes = [...flex.childNodes].map(boxOf).filter(box => box.width && box.height);
	return boxes.slice(1).some((box, i) => {
		const across = Math.max(box.left - boxes[i].right, boxes[i].left - box.right);
		const down = Math.max(box.top - boxes[i].bottom, boxes[i].top - box.bottom);
		return across > down ? across > -1 && across < gap.across / 2 - 1 : down > -1 && down < gap.down / 2 - 1;
	});
}).map(([flex]) => flex.outerHTML.slice(0, 200))`

// linkedPages lists one address for each kind of page that the open page links to under a path.
func linkedPages(under string) string {
	return fmt.Sprintf(`[...new Map([...document.querySelectorAll('a[href^=%q]:not([download])')]
		.filter(link => !/\.\w+$/.test(link.pathname)).map(link => [link.pathname.replace(/\d+/g, ""), link.href])).values()]`, under)
}

func TestBrowserKeepsLayoutsWithoutFlexGaps(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()}, "--demo")
	s.await("/c/demo", "data-medal")
	b := newBrowser(t)
	b.setUpAdministrator(s)
	b.open(s.url + "/admin/campaigns/demo")
	addresses := append(evaluate[[]string](b, linkedPages("/admin")), s.url+"/admin/campaigns/demo", s.url+"/embed/demo/goal")
	b.open(s.url + "/signin")
	b.fill("#code", s.printed(`with the code (\S+)`))
	b.follow("main button")
	addresses = append(addresses, evaluate[[]string](b, linkedPages("/c/demo"))...)
	if len(addresses) < 10 {
		t.Fatalf("found only %q", addresses)
	}
	b.do("resizing", chromedp.EmulateViewport(360, 640))
	for _, address := range addresses {
		b.open(address)
		evaluate[bool](b, asAnOlderPhone)
		if flexes := evaluate[[]string](b, crowded); len(flexes) > 0 {
			t.Errorf("%s is crowded in %q", address, flexes)
		}
		if width := evaluate[int](b, `document.documentElement.scrollWidth`); width > 360 {
			t.Errorf("%s is %d px wide", address, width)
		}
	}
}

func TestBrowserKeepsTheSVGWhenADrawingFails(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()}, "--demo")
	s.await("/c/demo", "data-medal")
	b := newScriptedBrowser(t)
	b.setUpAdministrator(s)
	b.addBackers(s.url+"/admin/campaigns/demo", "江城书店")
	b.open(s.url + "/signin")
	b.fill("#code", s.printed(`with the code (\S+)`))
	b.follow("main button")
	// withoutLogos wipes one logo from so many drawings.
	const withoutLogos = `{
		const draw = CanvasRenderingContext2D.prototype.drawImage;
		let left = %d;
		CanvasRenderingContext2D.prototype.drawImage = function (...values) {
			draw.apply(this, values);
			this.fillStyle = "#fffdf8";
			if (left-- > 0) this.fillRect(540, 1380, 160, 84);
		} }`
	for _, c := range []struct {
		name, fault string
		saved       bool
	}{
		{name: "an empty address", fault: `HTMLCanvasElement.prototype.toDataURL = () => "data:,"`},
		{name: "an exception", fault: `HTMLCanvasElement.prototype.toDataURL = () => { throw new Error("refused") }`},
		{name: "no context", fault: `HTMLCanvasElement.prototype.getContext = () => null`},
		{name: "a blank canvas", fault: `CanvasRenderingContext2D.prototype.drawImage = () => {}`},
		{name: "a logo that never comes", fault: fmt.Sprintf(withoutLogos, 100)},
		{name: "a logo that comes late", fault: fmt.Sprintf(withoutLogos, 2), saved: true},
	} {
		fault, err := chromedp.Call(b.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: c.fault})
		testenv.Must(t, err)
		b.open(s.url + "/c/demo/me/keepsake")
		testenv.Eventually(t, "the drawing ends", func() bool { return b.text("#saving:not([hidden]), #unsaved:not([hidden])") != "" })
		offered := b.text("#saving:not([hidden])") != ""
		isSVG := evaluate[bool](b, `document.querySelector("[data-png]").src.includes(".svg")`)
		if offered != c.saved || isSVG == c.saved {
			t.Errorf("with %s, saving is offered: %t, and the SVG stays: %t", c.name, offered, isSVG)
		}
		_, err = chromedp.Call(b.ctx, page.RemoveScriptToEvaluateOnNewDocument,
			page.RemoveScriptToEvaluateOnNewDocumentParams(fault))
		testenv.Must(t, err)
	}
}
