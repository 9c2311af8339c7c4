package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"daka/services/testkit/testenv"
)

// onToday selects the day's actions. A second tap may reach them, since the task and the reading note stay on offer afterwards.
const onToday = ".today *"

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
	hit := evaluate[[]string](b, fmt.Sprintf(`{
		const reach = %s;
		const within = box => box.left < reach.right && box.right > reach.left && box.top < reach.bottom && box.bottom > reach.top;
		[...document.querySelectorAll("main button, main a.button")]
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
func readerLink(t *testing.T, s *server, key string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.url+"/api/v1/campaigns/read/reader-links",
		strings.NewReader(`{"reader": "u-1042"}`))
	testenv.Must(t, err)
	request.Header.Set("Authorization", "Bearer "+key)
	request.Header.Set("Content-Type", "application/json")
	reply, err := http.DefaultClient.Do(request)
	testenv.Must(t, err)
	defer reply.Body.Close()
	var link struct{ URL string }
	testenv.Must(t, json.NewDecoder(reply.Body).Decode(&link))
	return link.URL
}

func TestBrowserLetsNoSecondTapUndoOrSkipAFamilysStep(t *testing.T) {
	t.Parallel()
	for _, language := range []string{"zh-CN", "en"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			s, files := startServer(t, []string{"--data", t.TempDir()}), newInstallation(t)
			s.daka("campaign", "create", "--kind", "quiz", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-06", "--end", "2026-12-20",
				"--make-ups", "2", "--reading-cap", "60", "--joining", "link")
			s.daka("import", "roster", example+"roster.csv")
			s.daka("import", "tasks", files.file("日期,任务说明,题目,选项A,选项B,答案\n2026-12-10,读一首诗,,,,\n"+
				"2026-12-11,,一加一？,一,二,B\n2026-12-11,,二加二？,二,四,B\n2026-12-11,,三加三？,三,六,B\n"))
			s.daka("reward", "add", "--title", "书签", "--cost", "4", "--stock", "9")
			b := newBrowser(t)
			b.setUpAdministrator(s)
			b.open(s.url + "/admin/campaigns/read/keys")
			b.fill("#partner_name", "晚报 App")
			b.follow(`form[action$="/keys"] button`)
			key := regexp.MustCompile(`daka_\w+`).FindString(b.text("#new-key"))
			b.open(s.url + "/admin/campaigns/read/schools/1?lang=" + language)

			b.open(b.text("#join-link"))
			joinAndCheckIn(b)
			useTheOtherPages(b, s)
			b.open(readerLink(t, s, key))
			actAsAGuardian(b, s)
		})
	}
}

func joinAndCheckIn(b *browser) {
	b.fill("#child_name", "林小满", "#child_class", "三年级2班")
	b.followSafely("main button", "")
	b.click("main summary")
	b.inspect("code-kept")
	b.followSafely("main a.button", "")
	b.click("#consent")
	b.followSafely(`form[action$="/consent"] button`, onToday)
	b.followSafely(".stamp-button", "")
	b.click("#task_done")
	b.inspect("task-without-questions")
	b.followSafely("#quiz button", onToday)
	b.fill("#minutes", "20")
	b.followSafely("#reading button", "#task a")
}

func useTheOtherPages(b *browser, s *server) {
	const toRewards = "#rewards a"
	b.follow("#make-up")
	b.agreeSafely("#make-ups", toRewards)
	b.followSafely(toRewards, "")
	b.agreeSafely("#rewards", "")
	b.open(s.url + "/c/read/me/keepsake")
	b.followSafely("#naming button", "")
	b.followSafely("#naming button", "")

	s.clock.Set("2026-12-11T19:30:00+08:00")
	b.open(s.url + "/c/read/me")
	b.followSafely(".stamp-button", "")
	for question := 1; question <= 3; question++ {
		b.click(fmt.Sprintf(`[name="answer_%d"][value="A"]`, question))
	}
	b.followSafely("#quiz button", "#scores a") // Today shows the score too
	s.clock.Set("2026-12-12T19:30:00+08:00")
	b.open(s.url + "/c/read/me/mistakes")
	b.click(`[name="answer_1"]`)
	b.followSafely("#practice button", "")
	b.followSafely(`[rel="next"]`, "")

	b.open(s.url + "/c/read/me")
	b.click("#account summary")
	b.click("#account .ask .ask summary")
	b.inspect("signing-out")
	b.followSafely(`form[action$="/signout-everywhere"] button`, ".lead a") // which leads to the sign-in form
}

func actAsAGuardian(b *browser, s *server) {
	roster := strings.Split(s.daka("export", "roster"), "\n")
	b.fill("#code", strings.Split(roster[1], ",")[4])
	b.followSafely("main button", "")
	b.followSafely("main button", "")
	b.consent()
	for range 2 { // there and back
		b.open(s.url + "/c/read/me/data")
		b.agreeSafely("#public-name", "")
		b.agreeSafely("#links", "")
	}
	b.open(s.url + "/s/" + strings.Split(roster[2], ",")[4])
	b.followSafely("main button", "")

	// A copy's consent takes one tap.
	s.daka(strings.Fields("campaign copy --from read --slug next --title 寒假 --start 2027-01-01 --end 2027-01-20")...)
	s.clock.Set("2027-01-05T19:30:00+08:00")
	s.await("/c/next", "寒假")
	b.open(s.url + "/s/" + strings.Split(roster[1], ",")[4])
	b.followSafely("main button", "")
	b.open(s.url + "/c/read/me")
	b.followSafely("#onward a", "")
	b.followSafely(`form[action$="/consent"] button`, onToday)

	b.open(s.url + "/c/next/me/delete")
	b.click(`[name="campaigns"][value="one"]`)
	b.click("#erase_child")
	b.followSafely("main button", "")
	b.open(s.url + "/c/read/me/delete")
	b.click("#erase_child")
	b.followSafely("main button", "")
}
