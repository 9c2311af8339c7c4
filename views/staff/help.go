package staff

import (
	"cmp"
	"path"
	"strings"

	"daka/services/core/access"
	"daka/services/platform/paths"
)

// topic holds, for each role's guide, the section that explains a page.
type topic struct{ teacher, coordinator, administrator string }

// sectionTopics holds the topic of each tab.
var sectionTopics = map[string]topic{
	"":           {teacher: "teachers#daily", coordinator: "coordinators#figures", administrator: "office#today"},
	"roster":     {teacher: "teachers#roster"},
	"classes":    {teacher: "teachers#daily"},
	"requests":   {teacher: "teachers#requests", coordinator: "coordinators#requests"},
	"students":   {teacher: "teachers#mending", coordinator: "coordinators#disputes"},
	"claims":     {teacher: "teachers#rewards"},
	"results":    {teacher: "teachers#certificates", administrator: "office#closing"},
	"schools":    {coordinator: "coordinators#start", administrator: "office#launch"},
	"statistics": {coordinator: "coordinators#figures", administrator: "office#figures"},
	"report":     {coordinator: "coordinators#figures", administrator: "office#figures"},
	"launch":     {administrator: "office#launch"},
	"enrolment":  {administrator: "office#launch"},
	"settings":   {administrator: "office#create"},
	"front":      {administrator: "office#create"},
	"badges":     {administrator: "office#create"},
	"team":       {administrator: "office#team"},
	"keys":       {administrator: "office#team"},
	"webhooks":   {administrator: "office#team"},
	"tasks":      {administrator: "office#tasks"},
	"questions":  {administrator: "office#deal"},
	"rewards":    {administrator: "office#rewards"},
	"notices":    {coordinator: "coordinators#notices", administrator: "office#notices"},
	"bulletins":  {administrator: "office#publish"},
	"embed":      {administrator: "office#publish"},
	"review":     {administrator: "office#review"},
	"publish":    {administrator: "office#draft"},
	"copy":       {administrator: "office#next"},

	"granted-days": {administrator: "office#bad-day"},
}

// pageTopics overrides sectionTopics for pages deeper in a tab, by the last segment of their path.
var pageTopics = map[string]topic{
	"slips":      {teacher: "teachers#slips"},
	"letter":     {teacher: "teachers#slips"},
	"class-days": {teacher: "teachers#days"},
	"edit":       {teacher: "teachers#mending"},
	"classes":    {coordinator: "coordinators#classes"},
}

// help returns the address of the guide section that explains the page to the actor.
func (p Page) help() string {
	if p.Campaign == nil {
		if p.Under(paths.AdminWeChat) {
			return guideAddress("office#wechat")
		}
		if p.Actor.Administrator {
			return guideAddress("office")
		}
		return guideAddress("teachers")
	}
	if p.Actor.ObservedDistrict(p.Campaign.ID) != "" {
		return guideAddress("office#observing")
	}
	t := sectionTopics[p.section()]
	if p.Under(p.admin().Requests()) { // which is under the tab of classes
		t = sectionTopics["requests"]
	}
	if last := path.Base(p.Path()); p.section() != "" && path.Dir(p.Path()) != p.admin().Overview() {
		t = cmp.Or(pageTopics[last], t)
	}
	switch role, _ := p.Actor.RoleIn(p.Campaign.ID); role {
	case access.Teacher:
		return guideAddress(cmp.Or(t.teacher, "teachers"))
	case access.Coordinator:
		return guideAddress(cmp.Or(t.coordinator, t.teacher, "coordinators"))
	default:
		return guideAddress(cmp.Or(t.administrator, t.coordinator, t.teacher, "office"))
	}
}

// guideAddress returns the address of a guide's name, which may end in a #fragment.
func guideAddress(reference string) string {
	guide, fragment, found := strings.Cut(reference, "#")
	if !found {
		return paths.Guide(guide)
	}
	return paths.Guide(guide) + "#" + fragment
}
