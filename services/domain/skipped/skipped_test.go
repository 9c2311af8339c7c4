package skipped_test

import (
	"testing"

	"daka/services/domain/skipped"
	"daka/services/platform/sheet"
)

func TestSheetReason(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		sheet   string
		hasList bool
		want    skipped.Reason
	}{
		"a list":                   {sheet: "Sheet1", hasList: true},
		"an example list":          {sheet: "填写示例", hasList: true, want: skipped.ReasonExample},
		"instructions":             {sheet: "填表说明", want: skipped.ReasonNoList},
		"a class without a header": {sheet: "三(2)班"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := skipped.SheetReason(sheet.Sheet{Name: c.sheet}, c.hasList); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestListsAdults(t *testing.T) {
	t.Parallel()
	for title, want := range map[string]bool{"班主任名单": true, "Teachers": true, "Parent list": true, "学生及家长名单": false, "三年级名单": false} {
		t.Run(title, func(t *testing.T) {
			if got := skipped.ListsAdults(title); got != want {
				t.Errorf("got %t, want %t", got, want)
			}
		})
	}
}
