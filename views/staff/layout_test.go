package staff

import (
	"testing"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/paths"
	"daka/views"
)

func TestAPageKnowsItsTabAndItsHelp(t *testing.T) {
	// A slug may be the name of a tab.
	campaign, admin := &model.Campaign{Slug: "classes"}, paths.Staff("classes")
	for _, test := range []struct{ name, address, tab, help string }{
		{name: "today", address: admin.Overview(), tab: "", help: "/help/office#today"},
		{name: "a task", address: admin.Task("2026-12-11"), tab: "tasks", help: "/help/office#tasks"},
		{name: "a school", address: admin.School(1), tab: "schools", help: "/help/office#launch"},
		{name: "the class list", address: admin.Classes(), tab: "classes", help: "/help/teachers#daily"},
		{name: "a school's classes", address: admin.ManageClasses(1), tab: "classes", help: "/help/coordinators#classes"},
		{name: "a class's merge", address: admin.MergeClass(1, 2), tab: "classes", help: "/help/teachers#daily"},
		{name: "slips", address: paths.WithQuery(admin.Slips(1), "class", "1"), tab: "classes", help: "/help/teachers#slips"},
		{name: "joined by link", address: admin.Joined(), tab: "classes", help: "/help/teachers#daily"},
	} {
		t.Run(test.name, func(t *testing.T) {
			page := Page{Page: views.Page{Address: test.address, Campaign: campaign}, Actor: access.Operator()}
			if tab, help := page.section(), page.help(); tab != test.tab || help != test.help {
				t.Errorf("tab %q and help %q, want %q and %q", tab, help, test.tab, test.help)
			}
		})
	}
}
