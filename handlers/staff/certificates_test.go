package staff_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/platform/picture"
	"daka/services/staff/accounts"
	"daka/services/testkit/apptest"
)

const designPath = closingPath + "/design"

// finalCity ends the city's campaign with an award for the first students, and one for the first school.
func finalCity(t *testing.T, app *apptest.App) webtest.City {
	c := webtest.NewCity(t, app, nil)
	c.Clock.Advance(24 * time.Hour)
	c.Settle()
	for _, board := range []string{"students", "schools"} {
		tier := map[string]string{"title": "金奖", "board": board, "measure": "rank", "bound": "1"}
		c.Must(c.Results.AddTier(c.Ctx, access.Operator(), c.Campaign.ID, tier))
	}
	c.Finalise(c.Campaign)
	c.Settle()
	return c
}

func wantTexts(t *testing.T, page *webtest.Reply, selector string, want ...string) {
	t.Helper()
	if got := page.Texts(selector); !slices.Equal(got, want) {
		t.Errorf("%s has %q in %s, want %q", page.Address, got, selector, want)
	}
}

func checkOf(c webtest.City, page *webtest.Reply) *webtest.Reply {
	return c.Visitor().Get(strings.TrimPrefix(page.Find(".certificate-code").AttrOr("href", ""), c.URL))
}

func TestAWordingIsCheckedAndPreviewedBeforeAnyResults(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	admin := f.Administrator()
	for typed, key := range map[string]string{
		"{nmae}": "placeholder_unknown", "第{名次}名": "placeholder_unknown", "{}": "placeholder_unknown", "{name}{姓名}": "placeholder_repeated",
		"{name": "placeholder_unclosed", "a\nb\nc\nd": "too_many_lines", strings.Repeat("字", 201): "too_long",
	} {
		admin.Get(designPath).Submit("#design", "wording_finisher", typed).Is(http.StatusBadRequest).
			Says("#wording_finisher-error", "error."+key)
	}
	old := admin.Get(designPath)
	page := admin.Get(designPath).Submit("#design", "wording_finisher", "<b>｛姓名｝</b>{ Days }", "wording_teacher", "{name}·{人数}",
		"wording_winner", "读了{天数}天")
	if judged := page.Texts(".certificate-wording")[2]; judged != webtest.Text("certificate.judged_record") {
		t.Errorf("the judges' pick, who has no days, is told %q", judged)
	}
	page.Shows("#specimens", "<b>"+webtest.Text("specimen.child")+"</b>31", webtest.Text("specimen.teacher")+"·40")
	old.Submit("#design", "wording_finisher", "别的").Is(http.StatusConflict)
	printed := admin.Get(page.Link("#print"))
	specimens, codes := printed.Find(".certificate-specimen").Length(), printed.Find(".certificate-code").Length()
	if specimens != 7 || codes > 0 {
		t.Errorf("there are %d specimens with %d QR codes", specimens, codes)
	}
}

func TestNoWordingGivesARankWhileItsBoardIsOff(t *testing.T) {
	t.Parallel()
	c := finalCity(t, apptest.Open(t, apptest.Stores{}))
	admin, family, child := c.Administrator(), c.Student(c.Consenting(c.Students[0])), c.Students[0]
	own := func() *webtest.Reply { return family.Get(webtest.MePath + "/certificate") }
	admin.Get(designPath).Submit("#design", "wording_winner", "{学校}{班级}{姓名}位列第{名次}名\n{score}分，{award}", "wording_group", "{单位}第{rank}名")
	wantTexts(t, own(), ".certificate-wording p", "一小"+child.Class+child.Name+"位列第1名", "20分，金奖")
	admin.Get(closingPath+"/certificates?school=1").Shows("main", "一小第1名")
	checkOf(c, own()).Hides(child.Name)
	family.Get(webtest.MePath + "/keepsake.svg?certificate=1").Hides(child.Name)

	c.Change(c.Campaign, campaigns.Form{"student_boards": "off"})
	own().Hides("位列").Says(".certificate-wording", "certificate.winner_record_unranked")
	admin.Get(designPath).Submit("#design", "wording_winner", "{姓名}真棒")
	wantTexts(t, own(), ".certificate-wording p", child.Name+"真棒")
	admin.Get(designPath).Submit("#design", "wording_unranked", "荣获{奖项}")
	wantTexts(t, own(), ".certificate-wording p", "荣获金奖")
}

func TestASealReachesOnlyThoseWhoHoldACertificate(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		c := finalCity(t, app)
		seal := image.NewNRGBA(image.Rect(0, 0, 20, 20))
		seal.Set(10, 10, color.NRGBA{R: 200, A: 255})
		var file bytes.Buffer
		c.Must(png.Encode(&file, seal))
		pictures := map[string]picture.Change{"seal": {File: file.Bytes()}, "signature_picture": {File: []byte(webtest.ValidFile("picture"))}}
		form := map[string]string{"signature": "江城教育局", "wording_finisher": "真棒"}
		c.Must(c.Results.SetDesign(c.Ctx, access.Operator(), c.Campaign.ID, form, pictures))
		admin := c.Administrator()
		admin.Get("/admin/campaigns/read/front").Submit("main form", "introduction", "介绍").Says(".notice", "done.saved")

		own := c.Student(c.Consenting(c.Students[0])).Get(webtest.MePath+"/certificate").Shows(".certificate-signature", "江城教育局")
		encoded := strings.TrimPrefix(own.Find("#mark-seal image").AttrOr("href", ""), "data:image/png;base64,")
		shown, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
		c.Must(err)
		if _, _, _, alpha := shown.At(0, 0).RGBA(); alpha != 0 {
			t.Errorf("the seal's background has the opacity %d", alpha)
		}
		if copies := strings.Count(admin.Get(closingPath+"/certificates?school=1").Body, "data:image/png"); copies != 1 {
			t.Errorf("a school's certificates hold the seal %d times", copies)
		}
		if thumbnail := admin.Get(designPath).Find("#design img").Last().AttrOr("src", ""); !strings.HasSuffix(thumbnail, encoded) {
			t.Errorf("the form shows the seal as %q", thumbnail)
		}
		design := c.Latest(c.Campaign).Branding.Certificates
		for _, tag := range []string{design.Seal, design.SignaturePicture, strings.TrimPrefix(design.Seal, "private-")} {
			c.Visitor().Get("/c/read/pictures/" + tag).Is(http.StatusNotFound)
		}
		checkOf(c, own).Hides("data:image", design.Seal)
		admin.Get(closingPath + "/certificates?school=1&class=nobody").Hides("data:image")

		next := c.Copy(c.Latest(c.Campaign), nil)
		copied := next.Branding.Certificates
		_, err = c.DB.Picture(c.Ctx, next.ID, design.Seal)
		if err == nil || copied.Seal != "" || copied.SignaturePicture != "" ||
			copied.Signature != "江城教育局" || copied.Wordings["finisher"] != "真棒" {
			t.Errorf("the copy has %+v, and its seal gives %v", copied, err)
		}
		admin.Get(designPath).Submit("#design", "remove_seal", "on").Hides("mark-seal")
	})
}

func TestASerialNumberIsTheSameEverywhereAndOpensNothing(t *testing.T) {
	t.Parallel()
	c := finalCity(t, apptest.Open(t, apptest.Stores{}))
	admin, family := c.Administrator(), c.Student(c.Consenting(c.Students[0]))
	serial := checkOf(c, family.Get(webtest.MePath+"/certificate")).Text("#serial")
	c.Visitor().Get("/c/read/certificates/" + serial).Is(http.StatusNotFound)

	c.Must(c.Results.Reopen(c.Ctx, access.Operator(), c.Campaign.ID, "复核"))
	c.Finalise(c.Campaign)
	c.Settle()
	family.Get(webtest.MePath+"/certificate").Says(".certificate-serial", "certificate.serial", "Serial", serial)
	admin.Get(closingPath+"/winners").Hides(serial, "serial")
	asked := admin.Get(closingPath).Find(`#winners [name="all_columns"]`).AttrOr("value", "")
	rows := strings.Split(strings.TrimSpace(admin.Get(closingPath+"/winners?all_columns="+asked).Body), "\n")
	holders := map[string]string{}
	for _, row := range rows {
		cells := strings.Split(strings.TrimSpace(row), ",")
		holders[cells[10]] = cells[3]
	}
	if len(holders) != len(rows) || holders[serial] != c.Students[0].Name {
		t.Errorf("%d rows have %d numbers, and %s is %q's", len(rows), len(holders), serial, holders[serial])
	}
}

func TestEachTeacherAndCoordinatorGetsOneCertificateByName(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		c := finalCity(t, app)
		const organisers, school = closingPath + "/certificates?school=1&for=organisers", "/admin/campaigns/read/schools/1"
		admin := c.Administrator()
		before := admin.Get(organisers)
		unassigned := len(before.Texts(".certificate-blank"))

		head, teacher := c.Staff("head@example.com", 1), c.Staff("wang@example.com", 1, "一年级2班", "一年级1班")
		teacher.Get(organisers).Says("#unnamed", "certificate.unnamed").Says(".certificate-blank", "certificate.organiser_name")
		account, err := c.DB.StaffByLogin(c.Ctx, "wang@example.com")
		c.Must(err)
		person := fmt.Sprint(school, "/staff/", account.ID)
		head.Get(person+"/name").Submit("#name", "staff_name", strings.Repeat("王", 61)).Says("#name", "error.too_long").
			Submit("#name", "staff_name", "王芳").Shows("#staff", "王芳")
		head.Get("/admin/account").Submit("#name", "staff_name", "李明").Says(".notice", "done.saved")
		head.Get(school).Submit("#invite", "email", "zhao@example.com", "staff_name", "赵静", "class", "一年级2班")

		all := head.Get(organisers)
		if names := all.Texts(".certificate-name"); !slices.Equal(names[:3], []string{"李明", "王芳", "赵静"}) || len(names) != unassigned {
			t.Errorf("the certificates are for %q, and were %d", names, unassigned)
		}
		wantTexts(t, head.Get(organisers+"&class=一年级2班"), ".certificate-name", "王芳", "赵静")
		own := teacher.Get(organisers).Shows(".certificate-place", "一年级1班", "一年级2班").Omits("certificate.unnamed")
		wantTexts(t, own, ".certificate-name", "王芳")
		wantTexts(t, own, ".certificate-blank")

		next := c.App.Campaign(campaigns.Form{"slug": "next"})
		_, err = c.Accounts.InviteToSchool(c.Ctx, access.Operator(), accounts.Invitation{
			CampaignID: next.ID, SchoolID: c.Enrol(next, "三小,1班,1,唐一诺\n")[0].SchoolID, Login: "wang@example.com", Coordinator: true,
		})
		c.Must(err)
		head.Post(person + "/remove").Is(http.StatusOK)
		checkOf(c, own).Shows(".facts", "王芳", "一小", own.Text(".certificate-wording"))
		c.Must(c.Accounts.Remove(c.Ctx, access.Operator(), account.ID))
		checkOf(c, own).Says("main", "certificate.genuine").Shows(".facts", "一小").Hides("王芳")
		checkOf(c, before).Says("main", "certificate.genuine").Hides("李明")
	})
}

func TestACoordinatorCannotRenameAnotherSchoolsStaff(t *testing.T) {
	t.Parallel()
	c := finalCity(t, apptest.Open(t, apptest.Stores{}))
	const school = "/admin/campaigns/read/schools/1"
	head := c.Staff("head@example.com", 1)
	next := c.App.Campaign(campaigns.Form{"slug": "next"})
	elsewhere := c.Enrol(next, "三小,1班,1,唐一诺\n")[0].SchoolID
	_, err := c.Accounts.InviteToSchool(c.Ctx, access.Operator(), accounts.Invitation{
		CampaignID: next.ID, SchoolID: elsewhere, Login: "li@example.com", Name: "李明", Coordinator: true,
	})
	c.Must(err)
	head.Get(school).Submit("#invite", "email", "li@example.com", "staff_name", "张三", "class", "一年级2班")
	account, err := c.DB.StaffByLogin(c.Ctx, "li@example.com")
	c.Must(err)
	head.Get(school).Shows("#staff", "li@example.com").Hides("张三")
	address := fmt.Sprint(school, "/staff/", account.ID, "/name")
	head.Get(address).Is(http.StatusForbidden)
	c.Administrator().Get(address).Submit("#name", "staff_name", "李鸣").Shows("#staff", "李鸣")
}

func TestOrganisersAreCreditedInTheOrderOfTheirRoles(t *testing.T) {
	t.Parallel()
	admin := finalCity(t, apptest.Open(t, apptest.Stores{})).Administrator()
	admin.Get("/admin/campaigns/read/front").Submit("main form",
		"backer_name_1", "戊", "backer_role_1", "sponsor", "backer_name_2", "丁", "backer_role_2", "co-organiser",
		"backer_name_3", "丙", "backer_role_3", "host", "backer_name_4", "乙", "backer_name_5", "甲", "backer_role_5", "guide")
	var want []string
	for i, role := range []string{"guide", "organiser", "host", "co-organiser", "sponsor"} {
		want = append(want, webtest.Text("backers."+role)+" "+string([]rune("甲乙丙丁戊")[i]))
	}
	for _, address := range []string{
		"/c/read", "/admin/campaigns/read/schools/1/letter", "/admin/campaigns/read/schools/1/slips", reportPath,
		closingPath + "/certificates?school=1", "/c/read/bulletin",
	} {
		admin.Get(address).Shows(".backers", strings.Join(want, " "))
	}
}
