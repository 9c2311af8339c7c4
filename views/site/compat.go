package site

import (
	"strings"

	"github.com/a-h/templ"

	"daka/services/rankings"
	"daka/services/store"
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
