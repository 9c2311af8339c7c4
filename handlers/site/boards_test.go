package site_test

import (
	"net/http"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/testkit/apptest"
)

func TestBoardsShareRanksAndRevealNothingPrivate(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, campaigns.Form{"missed_day": "keep"})
		f.Consenting(f.Zhang)
		f.History(f.Campaign, "一小,S7001,2026-12-10 07:41:00,30\n一小,S7002,2026-12-02 07:41:00,10\n二小,S7003,2026-12-10 07:41:00,30\n")
		f.Settle()
		reader := f.Visitor()
		overall := reader.Get(webtest.BoardPath).Says("time", "board.as_of", "Time", "10 Dec, 12:00:00")
		overall.HasRows("1 张*丰 一小 30", "1 "+webtest.Unnamed+" 二小 30", "3 "+webtest.Unnamed+" 一小 10")
		reader.Get("/c/read/boards/schools/month").HasRows("1 一小 40", "2 二小 30")
		earlier := reader.Get("/c/read/boards/students/week").Find(".periods a:not([aria-current])").AttrOr("href", "")
		reader.Get(earlier).HasRows("1 " + webtest.Unnamed + " 一小 10")
		reader.Get(webtest.BoardJSONPath).
			Shows("body", `"total":3`, `{"rank":1,"name":"张*丰","school":"一小","score":30}`, `"name":"`+webtest.Unnamed+`"`)

		paths := []string{"/", "/c/read", "/c/read/rules"}
		for _, prefix := range []string{"/c/read/boards/", "/embed/read/", "/api/v1/campaigns/read/boards/"} {
			for _, period := range []string{"overall", "day", "week", "month", "2026-12-02", "2026-W49", "2026-12"} {
				paths = append(paths, prefix+"students/"+period, prefix+"schools/"+period)
			}
		}
		for _, path := range paths {
			for _, language := range []string{"en", "zh-CN"} {
				reader.With("Accept-Language", language).Get(path).Is(http.StatusOK).
					Hides("张三丰", "李", "王", "向日葵", "蒲公英", "S700", "07:41", f.Code(f.Zhang))
			}
		}
	})
}

func TestTheOwnRowNeverEntersASharedPage(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	zhang, wang := f.CheckedIn(f.Zhang), f.CheckedIn(f.Wang)
	f.Settle()
	own := zhang.Get(webtest.BoardPath).
		Shows("#own", "张三丰 "+webtest.Text("board.own", "Rank", 1, "Score", webtest.Text("me.credits", "Count", 10)))
	own.HasHeader("Cache-Control", "private, no-store")
	own.HasHeader("Etag", "")
	shared := f.Visitor().Get(webtest.BoardPath).Hides("张三丰", `id="own"`, `aria-current="true"`)
	shared.HasHeader("Cache-Control", "public, max-age=0, s-maxage=2")
	shared.HasHeader("Vary", "Accept-Encoding, Accept-Language, Cookie")
	wang.With("If-None-Match", shared.Header.Get("Etag")).Get(webtest.BoardPath).Is(http.StatusOK).Shows("#own", "王五").Hides("张三丰")
	wang.Get("/c/read/boards/schools/day").
		Shows("#own", "二小 "+webtest.Text("board.own", "Rank", 1, "Score", webtest.Text("me.credits", "Count", 10)))
	zhang.Get(webtest.RankPath).Is(http.StatusOK).HasHeader("Cache-Control", "private, no-store")
	f.Visitor().Get(webtest.BoardPath+"?lang=zh-CN").HasHeader("Cache-Control", "private, no-store")
}

func TestAnETagHoldsUntilTheBoardChanges(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	tags := map[string]string{}
	for _, path := range []string{"/c/read", webtest.BoardPath, webtest.EmbedPath, webtest.BoardJSONPath} {
		tags[path] = f.Visitor().Get(path).Header.Get("Etag")
		f.Visitor().With("If-None-Match", tags[path]).Get(path).Is(http.StatusNotModified)
	}
	f.CheckedIn(f.Zhang)
	f.Settle()
	for path, tag := range tags {
		f.Visitor().With("If-None-Match", tag).Get(path).Is(http.StatusOK).Shows("body", "张*丰")
	}
}

func TestEmbedsUseNoCookie(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	visitor := f.CheckedIn(f.Zhang)
	visitor.Get("/signin?lang=zh-CN")
	f.Settle()
	for _, path := range []string{webtest.EmbedPath, webtest.EmbedPath + "?lang=en", webtest.BoardJSONPath} {
		reply := visitor.Get(path).Is(http.StatusOK)
		reply.HasHeader("Set-Cookie", "")
		if reply.Body != f.Visitor().Get(path).Body {
			t.Errorf("%s depends on cookies", path)
		}
	}
}

func TestOnlyEmbedsCanBeFramed(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	visitor := f.CheckedIn(f.Zhang)
	check := func(ancestors, option string, paths ...string) {
		for _, path := range paths {
			reply := visitor.Get(path)
			reply.HasHeader("X-Frame-Options", option)
			policy := reply.Header.Get("Content-Security-Policy")
			if !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") ||
				!strings.HasSuffix(policy, "frame-ancestors "+ancestors) {
				t.Errorf("%s has the policy %q", path, policy)
			}
		}
	}
	// A mistyped embed must be able to say what is wrong inside its frame.
	check("*", "", webtest.EmbedPath, "/embed/read/students/never", "/embed/typo/students/overall")
	check("'none'", "DENY", "/", "/signin", webtest.MePath, webtest.BoardPath, webtest.BoardJSONPath, "/c/read/rules", "/admin/signin",
		"/nowhere")
}

func TestTheRulesPageFollowsTheSettings(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.Visitor().Get("/c/read/rules").Says("main", "rules.all_day").Says("main", "rules.base", "Count", 10).
		Says("main", "missed_day.reset_detail")
	f.Change(f.Campaign, campaigns.Form{"opens": "06:30", "closes": "21:00", "missed_day": "keep", "excused": "2026-12-25"})
	f.Visitor().Get("/c/read/rules").Says("main", "rules.hours", "Opens", "06:30", "Closes", "21:00").Says("main", "missed_day.keep_detail").
		Says("main", "rules.excused", "Dates", "25 Dec")
}
