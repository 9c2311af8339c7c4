package handlers_test

import (
	"net/http"
	"strings"
	"testing"

	"daka/services/core/campaigns"
	"daka/services/testkit/apptest"
)

func TestBoardsShareRanksAndRevealNothingPrivate(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := fixtureOn(t, app, campaigns.Form{"missed_day": "keep"})
		f.Consenting(f.zhang)
		f.History(f.campaign, "一小,S7001,2026-12-10 07:41:00,30\n一小,S7002,2026-12-02 07:41:00,10\n二小,S7003,2026-12-10 07:41:00,30\n")
		f.Settle()
		reader := f.Visitor()
		overall := reader.Get(boardPath).Shows("time", "As of 10 Dec, 12:00:00")
		wantRows(t, overall, "1 张*丰 一小 30", "1 A student 二小 30", "3 A student 一小 10")
		wantRows(t, reader.Get("/c/read/boards/schools/month"), "1 一小 40", "2 二小 30")
		earlier := reader.Get("/c/read/boards/students/week").Find(".periods a:not([aria-current])").AttrOr("href", "")
		wantRows(t, reader.Get(earlier), "1 A student 一小 10")
		reader.Get(jsonPath).Shows("body", `"total":3`, `{"rank":1,"name":"张*丰","school":"一小","score":30}`, `"name":"A student"`)

		paths := []string{"/", "/c/read", "/c/read/rules"}
		for _, prefix := range []string{"/c/read/boards/", "/embed/read/", "/api/v1/campaigns/read/boards/"} {
			for _, period := range []string{"overall", "day", "week", "month", "2026-12-02", "2026-W49", "2026-12"} {
				paths = append(paths, prefix+"students/"+period, prefix+"schools/"+period)
			}
		}
		for _, path := range paths {
			for _, language := range []string{"en", "zh-CN"} {
				reader.With("Accept-Language", language).Get(path).Is(http.StatusOK).
					Hides("张三丰", "李", "王", "向日葵", "蒲公英", "S700", "07:41", f.Code(f.zhang))
			}
		}
	})
}

func TestTheOwnRowNeverEntersASharedPage(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	zhang, wang := f.checkedIn(f.zhang), f.checkedIn(f.wang)
	f.Settle()
	own := zhang.Get(boardPath).Shows("#own", "张三丰 Rank 1 · 10 credits")
	wantHeader(t, own, "Cache-Control", "private, no-store")
	wantHeader(t, own, "Etag", "")
	shared := f.Visitor().Get(boardPath).Hides("张三丰", `id="own"`, `aria-current="true"`)
	wantHeader(t, shared, "Cache-Control", "public, max-age=0, s-maxage=2")
	wantHeader(t, shared, "Vary", "Accept-Encoding, Accept-Language, Cookie")
	wang.With("If-None-Match", shared.Header.Get("Etag")).Get(boardPath).Is(http.StatusOK).Shows("#own", "王五").Hides("张三丰")
	wang.Get("/c/read/boards/schools/day").Shows("#own", "二小 Rank 1")
	wantHeader(t, zhang.Get(rankPath).Is(http.StatusOK), "Cache-Control", "private, no-store")
	wantHeader(t, f.Visitor().Get(boardPath+"?lang=zh-CN"), "Cache-Control", "private, no-store")
}

func TestAnETagHoldsUntilTheBoardChanges(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	tags := map[string]string{}
	for _, path := range []string{"/c/read", boardPath, embedPath, jsonPath} {
		tags[path] = f.Visitor().Get(path).Header.Get("Etag")
		f.Visitor().With("If-None-Match", tags[path]).Get(path).Is(http.StatusNotModified)
	}
	f.checkedIn(f.zhang)
	f.Settle()
	for path, tag := range tags {
		f.Visitor().With("If-None-Match", tag).Get(path).Is(http.StatusOK).Shows("body", "张*丰")
	}
}

func TestEmbedsUseNoCookie(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	visitor := f.checkedIn(f.zhang)
	visitor.Get("/signin?lang=zh-CN")
	f.Settle()
	for _, path := range []string{embedPath, embedPath + "?lang=en", jsonPath} {
		reply := visitor.Get(path).Is(http.StatusOK)
		wantHeader(t, reply, "Set-Cookie", "")
		if reply.Body != f.Visitor().Get(path).Body {
			t.Errorf("%s depends on cookies", path)
		}
	}
}

func TestOnlyEmbedsCanBeFramed(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	visitor := f.checkedIn(f.zhang)
	check := func(ancestors, option string, paths ...string) {
		for _, path := range paths {
			reply := visitor.Get(path)
			wantHeader(t, reply, "X-Frame-Options", option)
			policy := reply.Header.Get("Content-Security-Policy")
			if !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") ||
				!strings.HasSuffix(policy, "frame-ancestors "+ancestors) {
				t.Errorf("%s has the policy %q", path, policy)
			}
		}
	}
	// A mistyped embed must be able to say what is wrong inside its frame.
	check("*", "", embedPath, "/embed/read/students/never", "/embed/typo/students/overall")
	check("'none'", "DENY", "/", "/signin", mePath, boardPath, jsonPath, "/c/read/rules", "/admin/signin", "/nowhere")
}

func TestTheRulesPageFollowsTheSettings(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	f.Visitor().Get("/c/read/rules").Shows("main", "open all day", "for 10 credits", "starts again from zero")
	f.Change(f.campaign, campaigns.Form{"opens": "06:30", "closes": "21:00", "missed_day": "keep", "excused": "2026-12-25"})
	f.Visitor().Get("/c/read/rules").Shows("main", "from 06:30 to 21:00", "all credits are kept", "excused: 25 Dec")
}
