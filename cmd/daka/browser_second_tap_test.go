package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/activity/tasks"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/platform/confirm"
)

// holdFirstMoment starts the page's animations again and pauses them, so that it is as a second tap would find it.
func (b *browser) holdFirstMoment() {
	b.t.Helper()
	evaluate[bool](b, `{
		const main = document.querySelector("main");
		main.style.display = "none";
		document.getAnimations();
		main.style.display = "";
		document.getAnimations().forEach(animation => animation.pause());
		true }`)
}

// followSafely is follow on a phone. It fails if a second tap could set off a button of the next page, other than those that harmless
// selects. The first tap may have been anywhere that scrolling can bring its button.
func (b *browser) followSafely(selector, harmless string) {
	b.t.Helper()
	b.usePhone()
	from := evaluate[string](b, "location.pathname")
	reach := evaluate[string](b, fmt.Sprintf(`{
		scrollTo(0, 0);
		const {left, right, top, bottom} = document.querySelector(%q).getBoundingClientRect();
		const scrollable = document.documentElement.scrollHeight - innerHeight;
		JSON.stringify({left, right, top: top - scrollable, bottom: Math.min(bottom, innerHeight)}) }`, selector))
	b.follow(selector)
	b.holdFirstMoment()
	hit := evaluate[[]string](b, fmt.Sprintf(`{
		const reach = %s;
		const within = box => box.left < reach.right && box.right > reach.left && box.top < reach.bottom && box.bottom > reach.top;
		const guarded = document.elementFromPoint(0, 0).matches(".tap-guard");
		[...document.querySelectorAll("main button, main a.button, a.stamp-button, #campaigns a")].filter(() => !guarded)
			.filter(button => button.checkVisibility() && !button.form?.matches(":invalid") && !button.matches(%q))
			.filter(button => within(button.getBoundingClientRect())).map(button => button.innerText) }`, reach, cmp.Or(harmless, "html")))
	if len(hit) > 0 {
		b.t.Errorf("a second tap on %s at %s can land on %q", selector, from, hit)
	}
}

// agreeSafely is followSafely for an action that asks first.
func (b *browser) agreeSafely(within, harmless string) {
	b.t.Helper()
	b.click(within + " .ask summary")
	b.followSafely(within+" .ask[open] .button:not(summary)", harmless)
}

// readerLink returns the address by which a partner's app lets its reader in.
func readerLink(f webtest.Fixture) string {
	key, err := f.Partners.CreateKey(f.Ctx, access.Operator(), f.Campaign.ID, "晚报 App")
	f.Must(err)
	reply := f.Visitor().With("Authorization", "Bearer "+key).
		Send(http.MethodPost, "/api/v1/campaigns/read/reader-links", "application/json", []byte(`{"reader": "u-1042"}`))
	var link struct{ URL string }
	f.Must(json.Unmarshal([]byte(reply.Body), &link))
	return link.URL
}

func TestBrowserLetsNoSecondTapUndoOrSkipAFamilysStep(t *testing.T) {
	t.Parallel()
	for _, language := range []string{"zh-CN", "en"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			f := webtest.NewFixture(t, campaigns.Form{"checking_in": "task", "make_ups": "2", "reading_cap": "60", "joining": "link"})
			poem := tasks.Edit{Form: tasks.Form{"task_text": "读一首诗", "task_credits": "2", "task_attempts": "1"}, Answer: confirm.Anything()}
			f.Must(f.Tasks.Set(f.Ctx, access.Operator(), f.Campaign, tasks.Slot{Date: "2026-12-10"}, poem))
			f.SetTask("2026-12-11", "What pulls?")
			f.SetTask("2026-12-12", "What lifts the sea?")
			webtest.OfferReward(f.App, f.Campaign, nil)
			b := newBrowser(t)

			b.open(f.URL + f.JoinPath(f.Zhang.SchoolID) + "?lang=" + language)
			joinAndCheckIn(b)
			useTheOtherPages(b, f)
			b.open(readerLink(f))
			actAsAGuardian(b, f)
		})
	}
}

// ignoresASecondTap taps right on an element in the page's first moment, and fails if the tap reaches it.
func (b *browser) ignoresASecondTap(selector string) {
	b.t.Helper()
	b.holdFirstMoment()
	evaluate[bool](b, fmt.Sprintf(`
		addEventListener("click", event => { event.preventDefault(); window.reached = !!event.target.closest(%q) }, {once: true});
		true`, selector))
	b.tap(b.centre(selector))
	if evaluate[bool](b, "reached") {
		b.t.Errorf("a second tap reaches %s", selector)
	}
}

func TestBrowserIgnoresASecondTapWhereverTheFirstWas(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"reading_cap": "60"})
	f.Copy(f.Campaign, campaigns.Form{"start": "2026-12-10"})
	b := newBrowser(t)
	b.usePhone()
	b.open(f.URL + "/signin")
	b.fill("#code", f.Code(f.Zhang))
	b.follow("main button")
	b.ignoresASecondTap("#campaigns a")
	b.follow(`#campaigns a[href^="/c/next/"]`)
	b.ignoresASecondTap(`form[action$="/consent"] button`)
	b.follow(`form[action$="/consent"] button`)
	b.ignoresASecondTap(".stamp-button")
	b.follow(".stamp-button")
	b.says(".seal", "me.stamp")
}

func joinAndCheckIn(b *browser) {
	b.fill("#child_name", "林小满", "#child_class", "向日葵班")
	b.followSafely("main button", "")
	b.click("main summary")
	b.inspect("code-kept")
	b.followSafely("main a.button", "")
	b.click("#consent")
	b.followSafely(`form[action$="/consent"] button`, "")
	b.followSafely(".stamp-button", "")
	b.click("#task_done")
	b.inspect("task-without-questions")
	b.followSafely("#quiz button", "")
	b.fill("#minutes", "20")
	b.followSafely("#reading button", "")
}

func useTheOtherPages(b *browser, f webtest.Fixture) {
	const toRewards = "#rewards a"
	b.follow("#make-up")
	b.agreeSafely("#make-ups", toRewards)
	b.followSafely(toRewards, "")
	b.agreeSafely("#rewards", "")
	b.open(f.URL + "/c/read/me/keepsake")
	b.followSafely("#naming button", "")
	b.followSafely("#naming button", "")

	f.Clock.Advance(24 * time.Hour)
	for range 2 {
		b.open(f.URL + webtest.MePath)
		b.followSafely(".stamp-button", "")
		b.click(`[name="answer_1"][value="A"]`)
		b.followSafely("#quiz button", "#scores a") // Today shows the score too
		f.Clock.Advance(24 * time.Hour)
	}
	b.open(f.URL + "/c/read/me/mistakes")
	b.click(`[name="answer_1"]`)
	b.followSafely("#practice button", "")
	b.followSafely(`[rel="next"]`, "")

	b.open(f.URL + "/c/read/me")
	b.click("#account summary")
	b.click("#account .ask .ask summary")
	b.inspect("signing-out")
	b.followSafely(`form[action$="/signout-everywhere"] button`, ".lead a") // which leads to the sign-in form
}

func actAsAGuardian(b *browser, f webtest.Fixture) {
	b.fill("#code", f.Code(f.Zhang))
	b.followSafely("main button", "")
	b.followSafely("main button", "")
	b.consent()
	for range 2 { // there and back
		b.open(f.URL + "/c/read/me/data")
		b.agreeSafely("#public-name", "")
		b.agreeSafely("#links", "")
	}
	b.open(f.URL + "/s/" + f.Code(f.Li))
	b.followSafely("main button", "")

	// A copy's consent takes one tap.
	f.Copy(f.Campaign, nil)
	f.Clock.Set(webtest.January)
	b.open(f.URL + "/s/" + f.Code(f.Zhang))
	b.followSafely("main button", "")
	b.open(f.URL + "/c/read/me")
	b.followSafely("#onward a", "")
	b.followSafely(`form[action$="/consent"] button`, "")

	b.open(f.URL + "/c/next/me/delete")
	b.click(`[name="campaigns"][value="one"]`)
	b.click("#erase_child")
	b.followSafely("main button", "")
	b.open(f.URL + "/c/read/me/delete")
	b.click("#erase_child")
	b.followSafely("main button", "")
}
