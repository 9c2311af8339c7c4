package handlers_test

import (
	"net/http"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/access"
)

func TestEveryPageLinksToAPartOfTheManualThatExistsInBothLanguages(t *testing.T) {
	t.Parallel()
	room, links := newStaffRoom(t), map[string]bool{}
	note := func(page *webtest.Reply) {
		for _, link := range page.Find(`a[href^="/help"]`).EachIter() {
			links[link.AttrOr("href", "")] = true
		}
	}
	for _, role := range []access.Role{access.Teacher, access.Coordinator, access.Administrator} {
		for _, routes := range leastRoles {
			for _, route := range routesIn(routes) {
				if strings.HasPrefix(route, "GET") && roleMay(role, route) {
					note(room.try(room.visitors[role], route, room.own))
				}
			}
		}
	}
	family := room.Student(room.Consenting(room.Roster(room.Catalog.All()[1])[0]))
	for _, path := range []string{"/signin", webtest.MePath, webtest.MePath + "/days", webtest.MePath + "/data", "/c/read/rewards"} {
		note(family.Get(path))
	}
	for link := range links {
		path, id, _ := strings.Cut(link, "#")
		for _, language := range []string{"en", "zh-CN"} {
			page := room.Visitor().Get(path+"?lang="+language).Is(http.StatusOK).Hides("**", "{#", ".md")
			if id != "" && page.Find("h2#"+id).Length() != 1 {
				t.Errorf("%s leads nowhere in %s", link, language)
			}
		}
	}
	if !links["/help/teachers#slips"] || !links["/help/coordinators#classes"] || !links["/help/office#review"] ||
		!links["/help/families#data"] {
		t.Errorf("the pages link only to %v", links)
	}
}
