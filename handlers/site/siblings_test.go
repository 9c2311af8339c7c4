package site_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/testkit/apptest"
)

func TestSiblingCardsShowEachChildsDayAcrossCampaigns(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	runner := f.Enrol(f.App.Campaign(campaigns.Form{"slug": "run", "title": "每日跑步"}), "三小,一班,1,赵六\n")[0]
	f.Settle()
	f.Student(f.Consenting(f.Zhang)).Get(webtest.MePath).Says("a[href='/signin']", "siblings.add").Hides("siblings")

	visitor := f.Student(f.Consenting(runner), f.Wang, f.Consenting(f.Li), f.Zhang)
	page := visitor.Get(webtest.MePath).Submit(webtest.CheckInForm).Shows(".siblings [aria-current]", "张三丰")
	want := []string{
		"张三丰 向日葵班 " + webtest.Text("siblings.checked"), "李四 向日葵班 " + webtest.Text("siblings.pending"),
		"王五 蒲公英班 " + webtest.Text("siblings.unconsented"), "赵六 每日跑步 " + webtest.Text("siblings.pending"),
	}
	if got := page.Texts(".siblings a"); !slices.Equal(got, want) {
		t.Errorf("the cards are %q", got)
	}
	visitor.Get(page.Find(".siblings a").Last().AttrOr("href", "")).Submit(webtest.CheckInForm).Shows("h1", "赵六")
	f.WantEntries(runner, 1)

	f.Must(f.Students.SignOutEverywhere(f.Ctx, f.Li))
	visitor.Get(webtest.MePath).Is(http.StatusOK).Hides("李四")
}

func TestEveryFormOfAStaleTabKeepsToItsOwnChild(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"make_ups": "2"})
	visitor := f.Student(f.Consenting(f.Zhang))
	me, data, deletion := visitor.Get(webtest.MePath), visitor.Get(webtest.MePath+"/data"), visitor.Get(webtest.MePath+"/delete")
	progress := visitor.Get(webtest.ProgressPath)
	visitor.Post("/signin", "code", f.Code(f.Consenting(f.Li)))
	me.Submit(webtest.CheckInForm).Shows("h1", "张三丰")
	progress.Submit("#make-ups form").Shows("h1", "张三丰")
	data.Submit("#public-name form").Shows("h1", "张三丰")
	f.WantEntries(f.Zhang, 2)

	visitor.Get(webtest.MePath + "?student=" + fmt.Sprint(f.Zhang.ID)).Submit(webtest.SignOutOneForm)
	me.Submit(webtest.CheckInForm).IsAt("/signin")
	progress.Submit("#make-ups form").IsAt("/signin")
	data.Submit("#public-name form").IsAt("/signin")
	deletion.Submit("main form", "erase_child", "on").IsAt("/signin")
	visitor.Post(webtest.MePath+"/delete", "erase_child", "on").Is(http.StatusBadRequest)
	visitor.Get(webtest.MePath+"/data").Shows("#public-name", "李*")
	f.WantEntries(f.Li, 0)
}

func TestASharedPhoneStaysWithTheChosenChild(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	phone := f.Student(f.Consenting(f.Zhang), f.Li)
	chosen := phone.Get(phone.Get(webtest.MePath).Says("h1", "consent.title").Link(".siblings a")).Shows("h1", "张三丰")

	boards := phone.Get(chosen.Link(`.sections a[href*="/boards/"]`)).Shows("#own", "张三丰")
	phone.Get(boards.Link(`.sections a[href*="/me"]`)).Shows("h1", "张三丰")
	phone.Get(phone.Get("/").Link(".lead .button")).Shows("h1", "张三丰")
	phone.Get(webtest.RewardsPath).Shows("h1", "张三丰")
	f.Visitor().Get("/").Hides("student=")

	// Another tab chooses the sibling.
	phone.Get(chosen.Link(".siblings a:last-child")).Says("main", "consent.intro", "Name", "李四", "School", "一小")
	phone.Get(phone.Get(boards.Link(".sections a")).Link(".lead .button")).Shows("h1", "张三丰")
}

func TestANinthChildDisplacesNobodyUnannounced(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"joining": "link"})
	var roster string
	for i := range 7 {
		roster += fmt.Sprintf("三小,一班,%d,孩子%[1]d\n", i)
	}
	children := f.Enrol(f.Campaign, roster)
	phone := f.Student(children[:7]...)
	early := phone.Get("/signin").Hides(`id="displaced"`)
	phone.Post("/signin", "code", f.Code(children[7]))

	phone.Get(f.JoinPath(f.Zhang.SchoolID)).Shows("#displaced", "张三丰")
	phone.Get("/s/"+f.Code(children[8])).Shows("#displaced", "张三丰")
	phone.Get("/s/" + f.Code(children[3])).Hides(`id="displaced"`)
	warned := early.Submit("main form", "code", f.Code(children[8])).Is(http.StatusConflict).Shows("#displaced", "张三丰")
	warned.Submit("main form").Shows(".siblings", "李四", children[8].Name).Hides("张三丰")

	f.Must(f.Students.SignOutEverywhere(f.Ctx, children[5]))
	phone.Get("/signin").Hides(`id="displaced"`).Submit("main form", "code", f.Code(children[9])).Shows(".siblings", "李四", children[9].Name)
}

func TestPublicPagesKeepTheChosenSiblingOutOfTheCache(t *testing.T) {
	t.Parallel()
	city := webtest.NewCity(t, apptest.Open(t, apptest.Stores{}), nil)
	city.Clock.Advance(24 * time.Hour) // which publishes a bulletin
	city.Settle()
	elder, younger := city.Consenting(city.Students[0]), city.Consenting(city.Students[1])
	phone, query := city.Student(elder, younger), fmt.Sprint("student=", elder.ID)
	for _, path := range []string{"/", "/c/read", "/c/read/rules", "/c/read/bulletin", "/c/read/schools/2"} {
		city.Case(path, func(t *testing.T) {
			page := phone.Get(path+"?"+query).Is(http.StatusOK).HasHeader("Cache-Control", "private, no-store")
			for _, link := range page.Find(`a[href^="/c/"], a[href="/"]`).EachIter() {
				if address := link.AttrOr("href", ""); !strings.Contains(address, query) {
					t.Errorf("%s drops the child", address)
				}
			}
			phone.Get(fmt.Sprint(path, "?student=", younger.ID)).Hides(query) // in another tab
			phone.Get(page.Link(`.sections a[href*="/me"]`)).Shows("h1", elder.Name)

			city.Visitor().Get(path).Hides("student=")
			city.Visitor().Get(path + "?" + query).Hides("student=")
		})
	}
}
