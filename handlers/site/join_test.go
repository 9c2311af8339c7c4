package site_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/testkit/apptest"
)

func TestAFamilyJoinsByLinkAndGetsACode(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, campaigns.Form{"joining": "link"})
		visitor := f.Visitor()
		form := visitor.Get(f.JoinPath(f.Zhang.SchoolID)).Shows("h1", "一小").Hides("张三丰", "蒲公英班")
		page := form.Submit("main form", "name", " 赵 六 ", "class", "向日葵 班").Is(http.StatusOK)
		child, err := f.Students.Identify(f.Ctx, page.Text(".own-code"), "")
		f.Must(err)
		now := f.Now().UnixMilli()
		if child.Name != "赵六" || child.Class != "向日葵班" || child.JoinedAt != now || child.SignedInAt != now || child.Consented() {
			t.Errorf("joined as %+v", child)
		}
		visitor.Get(page.Find("main a.button").AttrOr("href", "")).Says("main", "consent.intro", "Name", "赵六", "School", "一小")
	})
}

func TestJoiningNeverYieldsAnotherChildsCode(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"joining": "link"})
	visitor, path := f.Visitor(), f.JoinPath(f.Zhang.SchoolID)
	visitor.Post(path, "name", "张 三丰", "class", "向日葵班").Is(http.StatusBadRequest).
		Says("#child_name-error", "error.join_name_taken").Hides(f.Code(f.Zhang))
	if errors := visitor.Post(path).Is(http.StatusBadRequest).Texts(".error"); len(errors) != 2 {
		t.Errorf("an empty form has the errors %q", errors)
	}
	visitor.Get(webtest.MePath).IsAt("/signin")
}

func TestOnlyTheCurrentJoinLinkOfARunningCampaignWorks(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"joining": "link"})
	refused := func(path string, status int) {
		t.Helper()
		f.Visitor().Get(path).Is(status).Hides("一小")
		f.Visitor().Post(path, "name", "赵六", "class", "一班").Is(status)
	}
	path := f.JoinPath(f.Zhang.SchoolID)
	elsewhere := f.Enrol(f.App.Campaign(campaigns.Form{"slug": "run", "joining": "link"}), "三小,一班,1,钱七\n")[0]
	refused(path+"0", http.StatusNotFound)
	refused("/c/read/join/999/abc", http.StatusNotFound)
	refused(f.JoinPath(elsewhere.SchoolID), http.StatusNotFound)
	f.Change(f.Campaign, campaigns.Form{"end": "2026-12-09"})
	refused(path, http.StatusForbidden)
	f.Change(f.Campaign, campaigns.Form{"end": "2026-12-31", "joining": "roster"})
	refused(path, http.StatusNotFound)
}

func TestAWholeYearJoinsFromOneAddressButAFloodWaits(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"joining": "link"})
	visitor, path := f.Visitor().Staying(), f.JoinPath(f.Zhang.SchoolID)
	for i := range 400 {
		f.Visitor().Staying().Post(path, "name", fmt.Sprint("学生", i), "class", "一班").Is(http.StatusSeeOther)
	}
	visitor.Post(path, "name", "赵六", "class", "一班").Is(http.StatusTooManyRequests).Says(".alert", "error.join_too_many", "Minutes", 10)
	f.Clock.Advance(11 * time.Minute)
	visitor.Post(path, "name", "赵六", "class", "一班").Is(http.StatusSeeOther)
}

func TestATypedClassNeverOverridesTheChosenOne(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"joining": "link"})
	form := f.Visitor().Get(f.JoinPath(f.Zhang.SchoolID))
	refused := form.Submit("main form", "name", "赵六", "class", "向日葵班", "other_class", "三年级2班").Is(http.StatusBadRequest).
		Says("details[open] .error", "error.join_two_classes")
	refused.Submit("main form", "other_class", "").Shows("main .hint", "向日葵班")

	for name, fields := range map[string][]string{"钱七": {"", "三年级2班", "三年级2班"}, "孙八": {"向日葵班", "向日葵 班", "向日葵班"}} {
		f.Visitor().Post(f.JoinPath(f.Zhang.SchoolID), "name", name, "class", fields[0], "other_class", fields[1]).
			Shows("main .hint", fields[2])
	}
}

func TestATypedClassIsReadAsARosterWouldBe(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, campaigns.Form{"joining": "link"})
		roster := f.Enrol(f.Campaign, "三小,一年级1班,1,甲\n三小,302,2,乙\n三小,五年级,3,丙\n三小,2021级1班,4,丁\n")
		for i, c := range []struct{ chosen, typed, joins, refusal string }{
			{chosen: "一年级1班", typed: "一(1)班", joins: "一年级1班"},
			{chosen: "302", typed: "三（2）班", joins: "302"},
			{typed: "一年级一班", joins: "一年级1班"},
			{typed: "5年级", joins: "五年级"},
			{typed: "六年级", joins: "六年级"},
			{chosen: "一年级1班", typed: "一(2)班", refusal: "error.join_two_classes"},
			{typed: "一年级", refusal: "error.join_only_grade"},
			{typed: "三年级", refusal: "error.join_only_grade"},
			{typed: "2021级", refusal: "error.join_only_grade"},
		} {
			f.Case(c.chosen+"+"+c.typed, func(t *testing.T) {
				reply := f.Visitor().Post(f.JoinPath(roster[len(roster)-1].SchoolID),
					"name", fmt.Sprint("学生", i), "class", c.chosen, "other_class", c.typed)
				if c.refusal != "" {
					reply.Is(http.StatusBadRequest).Says("details[open] .error", c.refusal)
				} else if got := reply.Is(http.StatusOK).Text("main .hint"); got != "三小 "+c.joins {
					t.Errorf("joined %q, want %q", got, c.joins)
				}
			})
		}
	})
}
