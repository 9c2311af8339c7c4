package sheet_test

import (
	"os"
	"testing"

	"daka/services/platform/sheet"
)

func TestAnOldWorkbooksPictureIsNoticed(t *testing.T) {
	t.Parallel()
	file, err := os.ReadFile("testdata/legacy.xls")
	if err != nil {
		t.Fatal(err)
	}
	if sheet.HoldsPictures(file) || !sheet.HoldsPictures(append(file, "\x89PNG\r\n\x1a\n"...)) {
		t.Error("only the workbook with a PNG's signature should hold a picture")
	}
}
