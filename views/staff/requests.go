package staff

import (
	"slices"
	"strings"

	"daka/services/domain/model"
	"daka/services/family/joinrequests"
	"daka/services/platform/paths"
	"daka/views"
)

const (
	// NewChild is the value of ?child that adds a request's child to the class.
	NewChild = "new"
	// ClassLinkReplaced is the flash key after which a class's page shows its link unfolded.
	ClassLinkReplaced = "class_link_replaced"
)

// RequestsOf returns the address that lists where one school's requests wait.
func (p Page) RequestsOf(schoolID int64) string {
	return paths.WithQuery(p.admin().Requests(), "school", views.ID(schoolID))
}

// tickable reports whether a request gets a box to tick.
func (p Page) tickable(c joinrequests.Case) bool { return c.Plain() && (!c.Adds || p.editable()) }

// takesRequests reports whether class links are worth posting: after the end they only say so.
func (p Page) takesRequests() bool {
	return p.Campaign.Draft || p.Today <= p.Campaign.Last && p.editable()
}

// opens says whose record approving a request would open.
func (p Page) opens(c joinrequests.Case) string {
	switch {
	case c.Adds:
		return p.T("requests.adds")
	case c.Decided():
		return p.T("requests.opens", "Name", p.candidateName(c.Child, c.Class))
	default:
		return p.T("requests.undecided")
	}
}

// candidateName tells a student from a namesake, by number, and by class if that isn't the one asked for.
func (p Page) candidateName(student model.Student, class string) string {
	if student.Number != "" {
		student.Number = "· " + p.T("record.number", "Number", student.Number)
	}
	if student.Class == class {
		student.Class = ""
	}
	return strings.Join(strings.Fields(student.Class+" "+student.Name+" "+student.Number), " ")
}

func (p Page) askedAt(c joinrequests.Case) string {
	if c.FromFrontPage {
		return p.T("requests.from_front_page", "Time", p.Minute(c.AskedAt))
	}
	return p.T("requests.from_link", "Time", p.Minute(c.AskedAt))
}

func (p Page) cautionText(c joinrequests.Case, caution joinrequests.Caution) string {
	if caution == joinrequests.Rivalled {
		return p.T("request_caution.rivalled", "Count", len(c.Rivals))
	}
	return p.T("request_caution." + string(caution))
}

// approveAddress names the child whom the page shows, so that the approval can't go to another.
func (p Page) approveAddress(c joinrequests.Case) string {
	if c.Adds {
		return paths.WithQuery(p.admin().Request(c.ID), "child", NewChild)
	}
	return paths.WithQuery(p.admin().Request(c.ID), "child", views.ID(c.Child.ID))
}

func (p Page) queueAddress(school model.School, queue model.RequestQueue) string {
	if school.ID == 0 {
		return p.RequestsOf(queue.SchoolID)
	}
	return p.ClassAddress(school.ID, queue.Name)
}

func redirectChoices(labels []string) []views.Choice {
	choices := make([]views.Choice, len(labels))
	for i, label := range labels {
		choices[i] = views.Choice{Value: label, Label: label}
	}
	return slices.Insert(choices, 0, views.Choice{})
}
