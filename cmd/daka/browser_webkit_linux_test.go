package main

import (
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"

	"daka/services/testkit/testenv"
)

// checkPage opens a page, which must fit a phone and show all its pictures.
func (w *webKit) checkPage(address string) {
	w.t.Helper()
	w.open(address)
	valueOf[string](w, `document.documentElement.style.width = "360px"`) // the toolbar keeps the window wider
	const faults = `[
		document.body.scrollWidth > 360 && "scrolls sideways",
		!document.querySelector("main")?.innerText.trim() && "is empty",
		...[...document.images].filter(image => image.complete && !image.naturalWidth).map(image => "lacks " + image.src),
	].filter(Boolean)`
	if found := valueOf[[]string](w, faults); len(found) > 0 {
		w.t.Errorf("%s %q", address, found)
	}
}

// savedPicture returns the PNG that a page offers.
func (w *webKit) savedPicture(address string) image.Image {
	w.t.Helper()
	w.open(address)
	w.await("#saving:not([hidden])")
	encoded := strings.TrimPrefix(valueOf[string](w, `document.querySelector("[data-png]").src`), "data:image/png;base64,")
	picture, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	testenv.Must(w.t, err)
	return picture
}

func TestWebKitChecksInAndSavesPictures(t *testing.T) {
	t.Parallel()
	s, files := startServer(t, []string{"--data", t.TempDir()}), newInstallation(t)
	s.daka("campaign", "create", "--kind", "daily", "--slug", "read", "--title", "冬日打卡", "--start", "2026-12-08", "--end", "2026-12-20")
	roster, history := rosterHeader, checkinsHeader
	for number := 1; number <= 100; number++ {
		roster += fmt.Sprintf("东湖小学,三年级1班,%d,学生%[1]d\n", number)
		history += fmt.Sprintf("东湖小学,%d,2026-12-09,%[1]d\n", number)
	}
	s.daka("import", "roster", files.file(roster))
	s.daka("import", "checkins", files.file(history))
	staff := newBrowser(t)
	staff.setUpAdministrator(s)
	staff.addBackers(s.url+"/admin/campaigns/read", "江城书店")
	s.await("/c/read/boards/students/overall", "data-medal")

	w, site := newWebKit(t), s.url+"/c/read"
	command[any](w, "/window/rect", object{"width": 360, "height": 740})
	firstChild := strings.Split(s.daka("export", "roster"), "\n")[1]
	w.open(s.url + "/s/" + strings.Split(firstChild, ",")[4])
	w.click("main button")
	w.click("#consent")
	w.click(`form[action$="/consent"] button`)
	w.click(".stamp-button")
	w.await(".seal")
	addresses := valueOf[[]string](w, linkedPages("/c/read"))
	if len(addresses) < 4 {
		t.Errorf("the child's page links only to %q", addresses)
	}
	for _, address := range append(addresses, site+"/me/badges", site+"/me/days") {
		w.checkPage(address)
	}

	accent, black := color.NRGBA{R: 0xc2, G: 0x30, B: 0x1f, A: 0xff}, color.NRGBA{A: 0xff}
	is := func(got color.Color, want color.NRGBA) bool { return color.NRGBAModel.Convert(got) == want }
	card := w.savedPicture(site + "/me/keepsake")
	if card.Bounds().Size() != image.Pt(1080, 1980) || !is(card.At(5, 5), accent) || !is(card.At(618, 1425), black) {
		t.Errorf("the keepsake of %v has the frame %v and the logo %v", card.Bounds(), card.At(5, 5), card.At(618, 1425))
	}
	for _, path := range []string{"/bulletin/latest", "/boards/students/overall"} {
		picture := w.savedPicture(site + path + "/picture")
		if size := picture.Bounds().Size(); size.X < 540 || size.Y < size.X || size.Y > 8192 || !is(picture.At(5, 5), accent) {
			t.Errorf("the picture of %s is %v, and begins with %v", path, size, picture.At(5, 5))
		}
	}
}
