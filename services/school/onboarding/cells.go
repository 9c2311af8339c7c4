package onboarding

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
	"daka/services/staff/accounts"
)

var (
	// pasteDebris matches what pasting from a mail program leaves around an address.
	pasteDebris  = regexp.MustCompile(`(?i)^[^@]*<|^mailto:|[>;,.、\s]+$`)
	dottedDomain = regexp.MustCompile(`@[a-z0-9-]+(\.[a-z0-9-]+)+$`)
	placeholder  = regexp.MustCompile(`(?i)^(|无|暂无|待定|[-—/]+|n/a|none|tbd)$`)
)

// emailIn returns a row's email address, or "" if it has none.
func emailIn(record sheet.Record) (string, *problem.Problem) {
	text := strings.ReplaceAll(input.Narrow(record.Text(emailKey)), "。", ".")
	if placeholder.MatchString(text) {
		return "", nil
	}
	var check input.Checker
	email := accounts.ReadLogin(&check, pasteDebris.ReplaceAllString(text, ""))
	switch {
	case strings.Count(text, "@") > 1:
		return "", record.Fault("cell_several_emails", emailKey)
	case len(check.Problems) > 0 || !dottedDomain.MatchString(email):
		return "", record.Fault("cell_not_email", emailKey)
	default:
		return email, nil
	}
}

// classesIn reads one or several classes. The label of a class that has students is never taken for a list.
func classesIn(record sheet.Record, grade string, stored model.Classes) ([]string, *problem.Problem) {
	text := record.Text(classKey)
	if sheet.LooksLikeDate(text) {
		return nil, record.Fault("cell_became_date", classKey)
	}
	if utf8.RuneCountInString(text) > normalize.MaxClassList {
		return nil, record.Fault("cell_too_long", classKey, "Max", normalize.MaxClassList)
	}
	classes, understood := normalize.ClassesIn(text, grade, stored.HasStudentsIn)
	switch {
	case !understood:
		return nil, record.Fault("cell_classes_unclear", classKey)
	case len(classes) == 0:
		return nil, record.Fault("cell_empty", classKey)
	case slices.ContainsFunc(classes, func(label string) bool { return utf8.RuneCountInString(label) > normalize.MaxClass }):
		return nil, record.Fault("cell_too_long", classKey, "Max", normalize.MaxClass)
	default:
		return classes, nil
	}
}
