package staff_test

import (
	"net/http"
	"path"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/domain/model"
)

// wantTabs fails unless the links that selector matches end in the segments of want.
func wantTabs(t *testing.T, page *webtest.Reply, selector, want string) {
	t.Helper()
	var got []string
	for _, link := range page.Is(http.StatusOK).Find(selector).EachIter() {
		got = append(got, path.Base(link.AttrOr("href", "")))
	}
	if strings.Join(got, " ") != want {
		t.Errorf("%s: %s leads to %q, want %q", page.Address, selector, got, want)
	}
}

func TestEachRoleSeesTheGroupsThatItCanUseAndEveryTabOpens(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.District(f.Campaign, 1, "东区")
	editor := model.RoleAssignment{CampaignID: f.Campaign.ID, Role: model.Editor}
	observer := model.RoleAssignment{CampaignID: f.Campaign.ID, Role: model.Observer, District: "东区"}
	for name, test := range map[string]struct {
		visitor *webtest.Visitor
		groups  string
	}{
		"administrator": {visitor: f.Administrator(), groups: "read launch front statistics settings"},
		"editor":        {visitor: f.WithCampaignRole("editor@example.com", editor), groups: "read front"},
		"observer":      {visitor: f.WithCampaignRole("observer@example.com", observer), groups: "read launch statistics"},
		"coordinator":   {visitor: f.Staff("head@example.com", 1), groups: "read schools notices statistics"},
		"teacher":       {visitor: f.Staff("teacher@example.com", 1, "向日葵班"), groups: "read classes"},
	} {
		f.Case(name, func(t *testing.T) {
			first := test.visitor.Get(webtest.AdminPath)
			wantTabs(t, first, "#groups a", test.groups)
			for _, group := range first.Find("#groups a").EachIter() {
				for _, tab := range test.visitor.Get(group.AttrOr("href", "")).Is(http.StatusOK).Find("#pages a").EachIter() {
					test.visitor.Get(tab.AttrOr("href", "")).Is(http.StatusOK)
				}
			}
		})
	}
}

func TestATeacherGetsClaimsWithTheFirstRewardAndResultsAfterTheEnd(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	teacher := f.Staff("teacher@example.com", 1, "向日葵班")
	wantTabs(t, teacher.Get(webtest.AdminClaimsPath), "#groups [aria-current]", "claims")
	wantTabs(t, teacher.Get(webtest.AdminPath), "#groups a", "read classes")
	webtest.ClaimFreeReward(f.App, f.Campaign, f.Zhang)
	wantTabs(t, teacher.Get(webtest.AdminPath), "#groups a", "read classes claims")
	f.Clock.Set("2027-01-01T00:00:00+08:00")
	wantTabs(t, f.Staff("later@example.com", 1, "向日葵班").Get(webtest.AdminPath), "#groups a", "read classes claims results")
}

func TestAPageMarksItsGroupAndItsTab(t *testing.T) {
	t.Parallel()
	admin := webtest.NewFixture(t, nil).Administrator()
	wantTabs(t, admin.Get(webtest.AdminTasksPath+"/2026-12-11"), "header .sheet [aria-current]", "front tasks")
	wantTabs(t, admin.Get(webtest.AdminPath+"/schools/1/slips"), "header .sheet [aria-current]", "launch classes")
	wantTabs(t, admin.Get(webtest.AdminPath+"/keys"), "#advanced [aria-current]", "keys")
}

func TestSigningInLeadsToOnesOnlyCampaign(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	admin := f.Administrator()
	f.Staff("teacher@example.com", 1, "向日葵班")
	f.Visitor().Post("/admin/signin", "email", "teacher@example.com", "password", webtest.Password).IsAt(webtest.AdminPath)
	admin.Get("/admin/campaigns").IsAt("/admin/campaigns")
	f.Copy(f.Campaign, nil)
	admin.Get("/admin").IsAt("/admin")
}
