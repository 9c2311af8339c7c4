package site

import (
	"strings"

	"github.com/a-h/templ"

	"daka/services/rankings"
	"daka/services/store"
	"daka/services/students"
	"daka/views"
)

// Consent asks a guardian to agree.
//
// Deprecated: Use ConsentAmong, from which the siblings can be reached.
func Consent(p views.Page, student store.Student, form views.Form) templ.Component {
	return ConsentAmong(p, student, nil, form)
}

// Privacy shows the privacy notice.
//
// Deprecated: Use PrivacyNotice, which can lead back to consent.
func Privacy(p views.Page) templ.Component { return PrivacyNotice(p, "") }

// DistrictQuery returns what narrows a board's address to a district.
//
// Deprecated: Use BoardPath.
func DistrictQuery(district string) string {
	return strings.TrimSuffix("?"+views.Filters(rankings.Query{District: district}).Encode(), "?")
}

// ConsentAmong is AskConsent for a child who is in no other campaign.
//
// Deprecated: use [AskConsent].
func ConsentAmong(p views.Page, student store.Student, others []students.Sibling, form views.Form) templ.Component {
	return AskConsent(p, Asking{Student: student, Siblings: others}, form)
}

// DeleteChild is AskDeletion for a child who is in no other campaign.
//
// Deprecated: use [AskDeletion].
func DeleteChild(p views.Page, student store.Student, form views.Form) templ.Component {
	return AskDeletion(p, Deletion{Student: student}, form)
}
