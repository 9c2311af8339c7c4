// Package skipped says why an import leaves a row or a sheet unread, so that every importer can account for all of a file.
package skipped

import (
	"regexp"
	"strings"

	"daka/services/platform/sheet"
)

// Reason says why a row or a sheet isn't read as students.
type Reason string

// The reasons.
const (
	ReasonTitle    Reason = "title"
	ReasonHeader   Reason = "header"
	ReasonNote     Reason = "note"
	ReasonNoName   Reason = "no_name"
	ReasonAdult    Reason = "adult"
	ReasonMerged   Reason = "merged"
	ReasonLeaver   Reason = "leaver"
	ReasonUnplaced Reason = "unplaced"
	ReasonMoved    Reason = "moved"
	ReasonLeftOut  Reason = "left_out"
	ReasonHidden   Reason = "hidden"
	ReasonNoList   Reason = "no_list"
	ReasonAdults   Reason = "adults"
	ReasonLeavers  Reason = "leavers"
	ReasonExample  Reason = "example"
)

// Entry is a row that isn't read as a student.
type Entry struct {
	Sheet  string
	Line   int
	Text   string // the name in the row, or else the start of its text
	Reason Reason
	Ref    string // identifies the row, so that staff can ask to import it anyway; empty if it has no name
}

var (
	notesSheetName   = regexp.MustCompile(`(?i)说明|须知|封面|目录|汇总|统计|notes?|instructions?|readme|cover|summary`)
	exampleSheetName = regexp.MustCompile(`(?i)示例|样例|范例|样表|example|sample`)
	adultsTitle      = regexp.MustCompile(`(?i)` + AdultWords + ` ?(名单|花?名册|信息|通讯录|联系|一览|安排|登记|表|list|directory)|` +
		`^(各班|全校|任课|本班)?` + AdultWords + `:?$`)
	// AboutChildren matches a title that speaks of students.
	AboutChildren = regexp.MustCompile(`(?i)学生|幼儿|学员|student|pupil`)
)

// SheetReason returns why any importer skips one of a file's several sheets, or "" if it doesn't.
func SheetReason(s sheet.Sheet, hasList bool) Reason {
	switch {
	case !hasList && IsNotes(s):
		return ReasonNoList
	case exampleSheetName.MatchString(s.Name):
		return ReasonExample
	default:
		return ""
	}
}

// IsNotes reports whether a sheet without a header is a cover or instructions rather than a list.
func IsNotes(s sheet.Sheet) bool {
	for _, row := range s.Rows {
		if len(row.Cells) > 1 {
			return notesSheetName.MatchString(s.Name) || ListsAdults(s.Name)
		}
	}
	return !strings.Contains(s.Name, "班")
}

// AdultWords is a pattern for the words that name teachers and parents.
const AdultWords = `(班主任|教师|老师|教职工|教职员|教工|职工|家长|监护人|联系人|领队|辅导员|家委会|` +
	`teachers?|staff|faculty|parents?|guardians?|contacts?)`

// ListsAdults reports whether a title heads a list of teachers or parents.
func ListsAdults(title string) bool {
	return adultsTitle.MatchString(title) && !AboutChildren.MatchString(title)
}
