package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/outcome/results"
	"daka/services/testkit/testenv"
)

// dotsPerInch is the resolution of a poor printer.
const dotsPerInch = 200

// scan returns what the QR codes of a PDF hold, sorted.
func scan(t *testing.T, pdf []byte) []string {
	t.Helper()
	dir := t.TempDir()
	draw := exec.CommandContext(t.Context(), "pdftoppm", "-gray", "-r", strconv.Itoa(dotsPerInch), "-", filepath.Join(dir, "sheet"))
	draw.Stdin = bytes.NewReader(pdf)
	testenv.Must(t, draw.Run())
	sheets, err := filepath.Glob(filepath.Join(dir, "sheet*"))
	testenv.Must(t, err)
	arguments := []string{"--quiet", "--raw", "-Sdisable", "-Sqrcode.enable"}
	for _, sheet := range sheets {
		arguments = append(arguments, cutIntoStrips(t, sheet)...)
	}
	// zbarimg also fails if just one strip has no code.
	found, err := exec.CommandContext(t.Context(), "zbarimg", arguments...).Output()
	if len(found) == 0 {
		t.Fatalf("zbarimg read no code: %v", err)
	}
	return slices.Compact(slices.Sorted(slices.Values(strings.Fields(string(found)))))
}

// cutIntoStrips writes overlapping strips of a PGM file, and returns their names.
// Among the ten codes of a whole sheet, ZBar now and then misses one that it reads alone.
func cutIntoStrips(t *testing.T, sheet string) (files []string) {
	t.Helper()
	const stripHeight, step = dotsPerInch * 5 / 2, dotsPerInch // they overlap by more than a code's height
	picture, err := os.ReadFile(sheet)
	testenv.Must(t, err)
	var width, height int
	_, err = fmt.Fscanf(bytes.NewReader(picture), "P5\n%d %d", &width, &height)
	testenv.Must(t, err)
	pixels := picture[len(picture)-width*height:]
	for top := 0; top < height; top += step {
		rows, file := min(stripHeight, height-top), fmt.Sprintf("%s.%d.pgm", sheet, top)
		strip := append(fmt.Appendf(nil, "P5\n%d %d\n255\n", width, rows), pixels[top*width:(top+rows)*width]...)
		testenv.Must(t, os.WriteFile(file, strip, 0o600))
		files = append(files, file)
	}
	return files
}

// strayText lists the text that touches a QR code, or leaves its slip, letter or certificate.
// A code survives some damage, so decoding alone wouldn't tell.
const strayText = `[...document.querySelectorAll(".slip, .letter, .certificate")].flatMap(paper => {
	const edge = paper.getBoundingClientRect(), code = paper.querySelector("svg").getBoundingClientRect();
	const texts = document.createTreeWalker(paper, NodeFilter.SHOW_TEXT), range = new Range(), stray = [];
	while (texts.nextNode()) {
		range.selectNode(texts.currentNode);
		const crosses = r => r.left < code.right - 1 && r.right > code.left + 1 && r.top < code.bottom - 2 && r.bottom > code.top + 2;
		const leaves = r => r.right > edge.right || r.bottom > edge.bottom;
		if (texts.currentNode.data.trim() && [...range.getClientRects()].some(r => crosses(r) || leaves(r))) stray.push(texts.currentNode.data);
	}
	return stray;
})`

// besideThePaper lists what a page shows besides its slips, letter, report or certificates.
const besideThePaper = `[...document.querySelectorAll("body > header, main > :not(.slip-sheets, .report, .certificate)")]
	.filter(part => part.checkVisibility()).map(part => part.innerText)`

// checkPrint prints a page on paper so many pixels wide: in Chinese as an older phone would, and in English.
// It must fill at most so many sheets, and every QR code must be clear of text and lead where it should.
func (b *browser) checkPrint(name, address string, width int64, mostSheets int, want func() []string) {
	b.t.Helper()
	for _, language := range []string{"zh-CN", "en"} {
		b.do("resizing", chromedp.EmulateViewport(width, 1000))
		b.open(address + "lang=" + language)
		if language == "zh-CN" {
			evaluate[bool](b, asAnOlderPhone)
		}
		if extra := evaluate[[]string](b, besideThePaper); len(extra) > 0 {
			b.t.Errorf("%s (%s) also prints %q", name, language, extra)
		}
		if stray := evaluate[[]string](b, strayText); len(stray) > 0 {
			b.t.Errorf("%s (%s): text is out of place: %q", name, language, stray)
		}
		pdf := b.print(name + "." + language)
		if sheets := sheetsIn(pdf); sheets > mostSheets {
			b.t.Errorf("%s (%s) prints on %d sheets, want at most %d", name, language, sheets, mostSheets)
		}
		if got, want := scan(b.t, pdf), slices.Sorted(slices.Values(want())); !slices.Equal(got, want) {
			b.t.Errorf("%s (%s) holds the codes\n%q, want\n%q", name, language, got, want)
		}
	}
}

// useMedia lays pages out for a CSS medium, or as usual if it is empty.
func (b *browser) useMedia(medium string) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: medium})
	testenv.Must(b.t, err)
}

func (b *browser) addBackers(desk, name string) {
	var logo bytes.Buffer
	testenv.Must(b.t, png.Encode(&logo, image.NewGray(image.Rect(0, 0, 120, 40))))
	file := filepath.Join(b.t.TempDir(), "logo.png")
	testenv.Must(b.t, os.WriteFile(file, logo.Bytes(), 0o600))
	b.open(desk + "/front")
	for i := range campaigns.MaxBackers {
		nameField, roleField, logoField := campaigns.BackerFields(i)
		b.fill("#"+nameField, name, "#"+roleField, string(model.BackerRoles()[min(i, len(model.BackerRoles())-1)]))
		b.do("choosing a logo", chromedp.SetUploadFiles(chromedp.CSS("#"+logoField), []string{file}))
	}
	evaluate[bool](b, `document.querySelectorAll("details").forEach(part => part.open = true), true`)
	b.follow(`form[action$="/front"] button`)
	b.says(".notice", "done.saved")
}

// design gives every kind of certificate a wording of the greatest length, with every placeholder, and adds a signature and a seal.
func (b *browser) design(desk, filler string) {
	const side, ring = 300, 14
	seal := image.NewNRGBA(image.Rect(0, 0, side, side))
	for at := range side * side {
		x, y := at%side-side/2, at/side-side/2
		if distance := x*x + y*y; distance < side*side/4 && distance > (side/2-ring)*(side/2-ring) {
			seal.Set(at%side, at/side, color.NRGBA{R: 220, A: 255})
		}
	}
	var content bytes.Buffer
	testenv.Must(b.t, png.Encode(&content, seal))
	file := filepath.Join(b.t.TempDir(), "seal.png")
	testenv.Must(b.t, os.WriteFile(file, content.Bytes(), 0o600))
	filled := func(start string, limit int) string {
		text, spare := []rune(strings.Repeat(filler, limit)), limit-utf8.RuneCountInString(start)-2
		third := "\n" + string(text[:spare/3])
		return start + string(text[:spare-spare/3*2]) + third + third
	}
	b.open(desk + "/results/design")
	for kind, placeholders := range results.Placeholders {
		var start string
		for _, placeholder := range placeholders {
			start += "{" + placeholder.Chinese + "}"
		}
		b.fill("#"+results.WordingField(kind), filled(start, results.MaxWording))
	}
	b.fill("#signature", filled("", results.MaxSignature))
	for _, field := range []string{results.SignatureField, results.SealField} {
		b.do("choosing a picture", chromedp.SetUploadFiles(chromedp.CSS("#"+field), []string{file}))
	}
	b.follow("#design button")
	b.says(".notice", "done.saved")
}

func TestBrowserPrintsQRCodesThatScanBesideSixSponsors(t *testing.T) {
	t.Parallel()
	const upright, sideways = 718, 1047 // A4 within its margins
	type texts struct {
		slug, title, school, class, number, name, backer, award, site, contact, wording string
		slipSheets, letterSheets                                                        int
	}
	longest := func(letter string) texts {
		n := func(length int) string { return strings.Repeat(letter, length) }
		return texts{
			slug: strings.Repeat("w", 40), title: n(80), school: n(normalize.MaxSchool), class: n(normalize.MaxClass),
			number: strings.Repeat("8", normalize.MaxNumber-1), name: n(normalize.MaxName - 1), backer: n(40), award: n(30),
			site: n(40), contact: n(120), wording: letter, slipSheets: 3, letterSheets: 2,
		}
	}
	for name, c := range map[string]texts{
		"usual": {
			slug: "read", title: "2026 年书香少年每日阅读打卡", school: "东湖区实验小学", class: "三年级2班", number: "2026000", name: "欧阳晓",
			backer: "江城新华书店有限公司", award: "一等奖", site: "江城晚报", contact: "教育部 010-0000 0000",
			wording: "坚持阅读，人均 120 分钟，成绩优异。", slipSheets: 1, letterSheets: 1,
		},
		"longest-chinese": longest("鑫"),
		"longest-latin":   longest("W"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, b, files := startServer(t, []string{"--data", t.TempDir()}), newBrowser(t), newInstallation(t)
			desk := s.url + "/admin/campaigns/" + c.slug
			s.daka("campaign", "create", "--slug", c.slug, "--title", c.title, "--start", "2026-12-08", "--end", "2026-12-09")
			roster := rosterHeader
			for i, last := range []rune("甲乙丙丁戊己庚辛壬癸") {
				roster += fmt.Sprintf("%s,%s,%s%d,%s%c\n", c.school, c.class, c.number, i, c.name, last)
			}
			s.daka("import", "roster", files.file(roster))
			checkins := "school,class,student_no,time,score\n"
			for i := range 2 {
				checkins += fmt.Sprintf("%s,%s,%s%d,2026-12-09 10:00:00,10\n", c.school, c.class, c.number, i)
			}
			s.daka("import", "checkins", files.file(checkins))
			var slips []string
			for _, row := range strings.Split(strings.TrimSpace(s.daka("export", "roster")), "\n")[1:] {
				slips = append(slips, s.url+"/s/"+strings.ReplaceAll(strings.Split(row, ",")[4], "-", ""))
			}
			b.setUpAdministrator(s)
			b.addBackers(desk, c.backer)
			b.open(s.url + "/admin/site")
			b.fill("#site_name", c.site, "#site_contact", c.contact)
			b.follow("main button")
			b.open(desk + "/results")
			b.fill("#appeal_until", "2026-12-11")
			b.follow("#announce button")
			b.fill("#tier_title", c.award, "#bound", "2")
			b.follow("#tier button")
			s.clock.Set("2026-12-12T08:00:00+08:00")
			b.open(desk + "/results")
			b.follow("#confirm button")

			b.useMedia("print")
			b.checkPrint("slips-"+name, desk+"/schools/1/slips?", upright, c.slipSheets, func() []string { return slips })
			b.checkPrint("letter-"+name, desk+"/schools/1/letter?", upright, c.letterSheets, func() []string {
				return []string{s.url + "/c/" + c.slug}
			})
			links := func() []string {
				return evaluate[[]string](b, `[...document.querySelectorAll(".certificate-code")].map(link => link.href)`)
			}
			certificates := desk + "/results/certificates?school=1&"
			b.checkPrint("certificates-"+name, certificates, sideways, 2, links)
			b.useMedia("")
			b.design(desk, c.wording)
			b.useMedia("print")
			b.checkPrint("certificates-sealed-"+name, certificates, sideways, 2, links)
			b.checkPrint("certificates-organisers-"+name, certificates+"for=organisers&", sideways, 2, links)
		})
	}
}
