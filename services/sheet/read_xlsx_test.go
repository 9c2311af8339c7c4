package sheet

import (
	"errors"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"daka/services/problem"
	"daka/services/testenv"
)

func datedWorkbook(t *testing.T, from1904 bool) []byte {
	book := excelize.NewFile()
	testenv.Must(t, errors.Join(
		book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}),
		book.SetCellValue("Sheet1", "A1", time.Date(2026, 1, 2, 18, 15, 30, 0, time.UTC))))
	data, err := book.WriteToBuffer()
	testenv.Must(t, err)
	return data.Bytes()
}

func TestDatesAreReadInEitherDateSystem(t *testing.T) {
	for _, from1904 := range []bool{false, true} {
		sheets, err := Read(datedWorkbook(t, from1904), "")
		testenv.Must(t, err)
		if got := sheets[0].Rows[0].Cells[0]; got != "2026-01-02 18:15:30" {
			t.Errorf("counting from 1904 is %v: got %s", from1904, got)
		}
	}
}

func TestACutWorkbookIsCalledDamaged(t *testing.T) {
	data := datedWorkbook(t, false)
	_, err := Read(data[:len(data)/2], "")
	if problems := problem.All(err); len(problems) != 1 || problems[0].Key != "damaged_workbook" {
		t.Errorf("got %v", err)
	}
}
