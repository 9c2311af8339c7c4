package handlers_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
)

func TestSiblingCardsShowEachChildsDayAcrossCampaigns(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	runner := f.Enrol(f.Campaign(campaigns.Form{"slug": "run", "title": "每日跑步"}), "三小,一班,1,赵六\n")[0]
	f.Settle()
	f.Student(f.Consenting(f.zhang)).Get(mePath).Shows("a[href='/signin']", "Add another child").Hides("siblings")

	visitor := f.Student(f.Consenting(runner), f.wang, f.Consenting(f.li), f.zhang)
	page := visitor.Get(mePath).Submit(checkInForm).Shows(".siblings [aria-current]", "张三丰")
	want := []string{"张三丰 向日葵班 Done today", "李四 向日葵班 Not yet today", "王五 蒲公英班 Needs consent", "赵六 每日跑步 Not yet today"}
	if got := page.Texts(".siblings a"); !slices.Equal(got, want) {
		t.Errorf("the cards are %q", got)
	}
	visitor.Get(page.Find(".siblings a").Last().AttrOr("href", "")).Submit(checkInForm).Shows("h1", "赵六")
	f.wantEntries(runner, 1)

	f.Must(f.Students.SignOutEverywhere(f.Ctx, f.li))
	visitor.Get(mePath).Is(http.StatusOK).Hides("李四")
}

func TestEveryFormOfAStaleTabKeepsToItsOwnChild(t *testing.T) {
	t.Parallel()
	f := newFixture(t, campaigns.Form{"make_ups": "2"})
	visitor := f.Student(f.Consenting(f.zhang))
	me, data, deletion := visitor.Get(mePath), visitor.Get(mePath+"/data"), visitor.Get(mePath+"/delete")
	visitor.Post("/signin", "code", f.Code(f.Consenting(f.li)))
	me.Submit(checkInForm).Shows("h1", "张三丰")
	me.Submit("#make-ups form").Shows("h1", "张三丰")
	data.Submit("#public-name form").Shows("h1", "张三丰")
	f.wantEntries(f.zhang, 2)

	visitor.Get(mePath + "?student=" + fmt.Sprint(f.zhang.ID)).Submit(signOutOneForm)
	wantAddress(t, me.Submit(checkInForm), "/signin")
	wantAddress(t, me.Submit("#make-ups form"), "/signin")
	wantAddress(t, data.Submit("#public-name form"), "/signin")
	wantAddress(t, deletion.Submit("main form", "erase_child", "on"), "/signin")
	visitor.Post(mePath+"/delete", "erase_child", "on").Is(http.StatusBadRequest)
	visitor.Get(mePath+"/data").Shows("#public-name", "李*")
	f.wantEntries(f.li, 0)
}

func link(page *webtest.Reply, selector string) string {
	return page.Find(selector).First().AttrOr("href", "/no-such-link")
}

func TestASharedPhoneStaysWithTheChosenChild(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	phone := f.Student(f.Consenting(f.zhang), f.li)
	chosen := phone.Get(link(phone.Get(mePath).Shows("h1", "guardian"), ".siblings a")).Shows("h1", "张三丰")

	boards := phone.Get(link(chosen, `.sections a[href*="/boards/"]`)).Shows("#own", "张三丰")
	phone.Get(link(boards, `.sections a[href*="/me"]`)).Shows("h1", "张三丰")
	phone.Get(link(phone.Get("/"), ".lead .button")).Shows("h1", "张三丰")
	phone.Get(shelfPath).Shows("h1", "张三丰")
	f.Visitor().Get("/").Hides("student=")

	// Another tab chooses the sibling.
	phone.Get(link(chosen, ".siblings a:last-child")).Shows("main", "李四 of 一小")
	phone.Get(link(phone.Get(link(boards, ".sections a")), ".lead .button")).Shows("h1", "张三丰")
}

func TestANinthChildDisplacesNobodyUnannounced(t *testing.T) {
	t.Parallel()
	f := newFixture(t, campaigns.Form{"joining": "link"})
	var roster string
	for i := range 7 {
		roster += fmt.Sprintf("三小,一班,%d,孩子%[1]d\n", i)
	}
	children := f.Enrol(f.campaign, roster)
	phone := f.Student(children[:7]...)
	early := phone.Get("/signin").Hides(`id="displaced"`)
	phone.Post("/signin", "code", f.Code(children[7]))

	phone.Get(f.familyJoinPath(f.zhang.SchoolID)).Shows("#displaced", "张三丰")
	phone.Get("/s/"+f.Code(children[8])).Shows("#displaced", "张三丰")
	phone.Get("/s/" + f.Code(children[3])).Hides(`id="displaced"`)
	warned := early.Submit("main form", "code", f.Code(children[8])).Is(http.StatusConflict).Shows("#displaced", "张三丰")
	warned.Submit("main form").Shows(".siblings", "李四", children[8].Name).Hides("张三丰")

	f.Must(f.Students.SignOutEverywhere(f.Ctx, children[5]))
	phone.Get("/signin").Hides(`id="displaced"`).Submit("main form", "code", f.Code(children[9])).Shows(".siblings", "李四", children[9].Name)
}
