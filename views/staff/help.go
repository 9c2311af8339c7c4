package staff

import (
	"cmp"
	"path"

	"daka/services/core/access"
)

// topic is where each guide explains a page.
type topic struct{ teacher, coordinator, office string }

// topics are by section, and then by the last part of a path.
var topics = map[string]topic{
	"/roster":     {teacher: "teachers#roster"},
	"/classes":    {teacher: "teachers#daily"},
	"/students":   {teacher: "teachers#mending", coordinator: "coordinators#disputes"},
	"/claims":     {teacher: "teachers#rewards"},
	"/results":    {teacher: "teachers#certificates", office: "office#closing"},
	"/schools":    {coordinator: "coordinators#start", office: "office#launch"},
	"/statistics": {coordinator: "coordinators#figures", office: "office#figures"},
	"/report":     {coordinator: "coordinators#figures", office: "office#figures"},
	"/launch":     {office: "office#launch"},
	"/enrolment":  {office: "office#launch"},
	"/settings":   {office: "office#create"},
	"/front":      {office: "office#create"},
	"/badges":     {office: "office#create"},
	"/team":       {office: "office#team"},
	"/keys":       {office: "office#team"},
	"/webhooks":   {office: "office#team"},
	"/tasks":      {office: "office#tasks"},
	"/rewards":    {office: "office#rewards"},
	"/embed":      {office: "office#publish"},
	"/review":     {office: "office#review"},
	"/copy":       {office: "office#next"},

	"slips":   {teacher: "teachers#slips"},
	"edit":    {teacher: "teachers#mending"},
	"classes": {coordinator: "coordinators#classes"},
}

// help returns the part of a guide that explains the page to the actor.
func (p Page) help() string {
	if p.Campaign == nil {
		if p.Actor.Administrator {
			return "/help/office"
		}
		return "/help/teachers"
	}
	if p.Actor.ObservedDistrict(p.Campaign.ID) != "" {
		return "/help/office#observing"
	}
	t := topics[p.section()]
	if last := path.Base(p.Path()); p.Path() != p.admin("/"+last) {
		t = cmp.Or(topics[last], t)
	}
	switch role, _ := p.Actor.RoleIn(p.Campaign.ID); role {
	case access.Teacher:
		return "/help/" + cmp.Or(t.teacher, "teachers")
	case access.Coordinator:
		return "/help/" + cmp.Or(t.coordinator, t.teacher, "coordinators")
	default:
		return "/help/" + cmp.Or(t.office, t.coordinator, t.teacher, "office")
	}
}
