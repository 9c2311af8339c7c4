package staff

import (
	"cmp"
	"path"
	"strings"

	"daka/services/core/access"
	"daka/services/platform/paths"
)

// topic is where each guide explains a page.
type topic struct{ teacher, coordinator, office string }

// sectionTopics holds the topic of each tab.
var sectionTopics = map[string]topic{
	"roster":     {teacher: "teachers#roster"},
	"classes":    {teacher: "teachers#daily"},
	"students":   {teacher: "teachers#mending", coordinator: "coordinators#disputes"},
	"claims":     {teacher: "teachers#rewards"},
	"results":    {teacher: "teachers#certificates", office: "office#closing"},
	"schools":    {coordinator: "coordinators#start", office: "office#launch"},
	"statistics": {coordinator: "coordinators#figures", office: "office#figures"},
	"report":     {coordinator: "coordinators#figures", office: "office#figures"},
	"launch":     {office: "office#launch"},
	"enrolment":  {office: "office#launch"},
	"settings":   {office: "office#create"},
	"front":      {office: "office#create"},
	"badges":     {office: "office#create"},
	"team":       {office: "office#team"},
	"keys":       {office: "office#team"},
	"webhooks":   {office: "office#team"},
	"tasks":      {office: "office#tasks"},
	"rewards":    {office: "office#rewards"},
	"embed":      {office: "office#publish"},
	"review":     {office: "office#review"},
	"copy":       {office: "office#next"},
}

// pageTopics overrides sectionTopics for pages deeper in a tab, by the last segment of their path.
var pageTopics = map[string]topic{
	"slips":   {teacher: "teachers#slips"},
	"edit":    {teacher: "teachers#mending"},
	"classes": {coordinator: "coordinators#classes"},
}

// help returns the part of a guide that explains the page to the actor.
func (p Page) help() string {
	if p.Campaign == nil {
		if p.Actor.Administrator {
			return guideAddress("office")
		}
		return guideAddress("teachers")
	}
	if p.Actor.ObservedDistrict(p.Campaign.ID) != "" {
		return guideAddress("office#observing")
	}
	t := sectionTopics[p.section()]
	if last := path.Base(p.Path()); path.Dir(p.Path()) != p.admin().Overview() {
		t = cmp.Or(pageTopics[last], t)
	}
	switch role, _ := p.Actor.RoleIn(p.Campaign.ID); role {
	case access.Teacher:
		return guideAddress(cmp.Or(t.teacher, "teachers"))
	case access.Coordinator:
		return guideAddress(cmp.Or(t.coordinator, t.teacher, "coordinators"))
	default:
		return guideAddress(cmp.Or(t.office, t.coordinator, t.teacher, "office"))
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
