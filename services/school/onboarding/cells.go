package onboarding

import (
	"regexp"
	"strings"
	"unicode/utf8"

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
	email := accounts.ReadEmail(&check, pasteDebris.ReplaceAllString(text, ""))
	switch {
	case strings.Count(text, "@") > 1:
		return "", record.Fault("cell_several_emails", emailKey)
	case len(check.Problems) > 0 || !dottedDomain.MatchString(email):
		return "", record.Fault("cell_not_email", emailKey)
	default:
		return email, nil
	}
}

var betweenClasses = regexp.MustCompile(`[、,，;；]+`)

// classesIn reads one or several classes. In 三年级1、2班, the second class has the grade of the first.
func classesIn(record sheet.Record, grade string) (classes []string, fault *problem.Problem) {
	text := record.Text(classKey)
	if sheet.LooksLikeDate(text) {
		return nil, record.Fault("cell_became_date", classKey)
	}
	parts := betweenClasses.Split(strings.NewReplacer("班 ", "班、", "班/", "班、", "班和", "班、").Replace(text), -1)
	for _, part := range parts {
		label := normalize.Tidy(part)
		read := normalize.ParseClass(label)
		if strings.HasSuffix(text, "班") && read.Number > 0 && read.Rest == "" && !strings.HasSuffix(label, "班") {
			label += "班"
		}
		switch {
		case label == "":
			continue
		case read.IsGrade() && len(parts) > 1:
			grade = label
			continue
		case read.Grade > 0:
			grade = normalize.GradeLabel(read.Grade, label)
		case read.NeedsGrade():
			label = normalize.JoinClass(grade, label)
		}
		if utf8.RuneCountInString(label) > normalize.MaxClass {
			return nil, record.Fault("cell_too_long", classKey, "Max", normalize.MaxClass)
		}
		classes = append(classes, label)
	}
	if len(classes) == 0 {
		return nil, record.Fault("cell_empty", classKey)
	}
	return classes, nil
}
