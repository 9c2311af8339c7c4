package staff

import (
	"path"
	"slices"
	"strings"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
)

// navGroup is a tab in the first row of a campaign's navigation. Its pages form the second row.
type navGroup struct {
	title string // a message key
	pages []navPage
}

// navPage is a page in the navigation.
type navPage struct {
	title    string // a message key
	address  string
	usable   bool // by this actor, at this stage of the campaign
	advanced bool
}

// navigation lists a campaign's staff pages. A group opens at its first usable page.
func (p Page) navigation() []navGroup {
	var (
		to          = p.admin()
		teacher     = p.Is(access.Teacher)
		coordinator = p.Is(access.Coordinator)
		admin       = p.Is(access.Administrator)
		editor      = p.holds(model.Editor)
		observer    = p.holds(model.Observer)
		begun       = p.Today >= p.Campaign.First && !p.Campaign.Draft
		over        = p.Today > p.Campaign.Last && begun || p.Campaign.Final()
		unpurged    = !p.Campaign.Purged()
	)
	schools := "group.schools"
	if teacher && !coordinator {
		schools = "group.own_classes"
	}
	return []navGroup{
		{title: "today.title", pages: []navPage{
			{title: "today.title", address: to.Overview(), usable: true},
		}},
		{title: schools, pages: []navPage{
			{title: "launch.title", address: to.Launch(), usable: observer && unpurged},
			{title: "section.schools", address: to.Schools(), usable: coordinator},
			{title: "section.classes", address: to.Classes(), usable: teacher && unpurged},
			{title: "section.students", address: to.Students(), usable: teacher && unpurged},
			{title: "section.roster", address: to.Roster(), usable: teacher && unpurged},
			{title: "day_grants.title", address: to.DayGrants(), usable: admin && begun && unpurged},
			{title: "enrolment.title", address: to.Enrolments(), usable: admin && unpurged},
			{title: "team.title", address: to.Team(), usable: admin},
		}},
		{title: "group.content", pages: []navPage{
			{title: "front_settings.title", address: to.Front(), usable: editor},
			{title: "section.tasks", address: to.Tasks(), usable: editor},
			{title: "bank.title", address: to.Questions(), usable: editor},
			{title: "badge_settings.title", address: to.Badges(), usable: editor},
			{title: "section.rewards", address: to.Rewards(), usable: admin},
			{title: "section.claims", address: to.Claims(), usable: teacher && p.HasRewards && unpurged},
			{title: "notices.title", address: to.Notices(), usable: editor || coordinator},
			{title: "section.bulletins", address: to.Bulletins(), usable: editor && begun},
			{title: "section.embed", address: to.Embed(), usable: editor},
		}},
		{title: "group.results", pages: []navPage{
			{title: "section.statistics", address: to.Statistics(), usable: (coordinator || observer) && begun},
			{title: "report.title", address: to.Report(), usable: (coordinator || observer) && begun},
			{title: "review.title", address: to.Review(), usable: admin && begun && unpurged},
			{title: "closing.title", address: to.Results(), usable: admin || teacher && over},
		}},
		{title: "group.settings", pages: slices.Concat(p.settingsPages(), []navPage{
			{title: "lifecycle.tab", address: to.Publish(), usable: admin},
			{title: "copy.short", address: to.Copy(), usable: admin},
			{title: "section.keys", address: to.Keys(), usable: admin, advanced: true},
			{title: "section.webhooks", address: to.Webhooks(), usable: admin, advanced: true},
		})},
	}
}

func (p Page) settingsPages() (tabs []navPage) {
	for _, page := range campaigns.Pages() {
		tabs = append(tabs, navPage{
			title: "settings_page." + page.Name, address: p.admin().SettingsPage(page.Name),
			usable: p.Is(access.Administrator), advanced: page.Name == "zone",
		})
	}
	return tabs
}

// menu is the navigation as one page shows it.
type menu struct {
	groups  []navGroup
	current string // the address of the tab that the page belongs under
}

// menu leaves out what the actor can't use now, except the page that they are on.
func (p Page) menu() menu {
	groups := p.navigation()
	m := menu{current: p.currentTab(groups)}
	for _, group := range groups {
		group.pages = slices.DeleteFunc(group.pages, func(page navPage) bool { return !page.usable && page.address != m.current })
		if len(group.pages) == 1 {
			group.title = group.pages[0].title
		}
		if len(group.pages) > 0 {
			m.groups = append(m.groups, group)
		}
	}
	return m
}

// currentTab returns the longest address in groups that the page lies under.
func (p Page) currentTab(groups []navGroup) (current string) {
	if p.section() == "classes" {
		return p.admin().Classes()
	}
	for _, group := range groups {
		for _, page := range group.pages {
			if p.Under(page.address) && len(page.address) > len(current) {
				current = page.address
			}
		}
	}
	return current
}

func (g navGroup) holds(address string) bool {
	return slices.ContainsFunc(g.pages, func(page navPage) bool { return page.address == address })
}

// section names the tab that the page belongs under. Class pages have addresses below their school, but a tab of their own.
func (p Page) section() string {
	section := p.admin().Section(p.Path())
	classPages := []string{"class", "class-days", "class-board", "slips", "letter", "new-student"}
	if section == "joined" || section == "requests" ||
		section == "schools" && (slices.Contains(classPages, path.Base(p.Path())) || p.managesClasses()) {
		return "classes"
	}
	return section
}

func (p Page) managesClasses() bool {
	return strings.Contains(strings.TrimPrefix(p.Path(), p.admin().Schools()), "/classes")
}
