package sheet

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"time"

	"github.com/xuri/excelize/v2"
)

// excelDigits is how many digits of a number Excel keeps.
const excelDigits = 15

var (
	shownAsDigits = regexp.MustCompile(`^\d+$`)
	shownAsNumber = regexp.MustCompile(`^[\d,. ]+([Ee][+-]?\d+)?$`)
)

type stylesPart struct {
	Custom []struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	} `xml:"numFmts>numFmt"`
	Cells []struct {
		Format int `xml:"numFmtId,attr"`
	} `xml:"cellXfs>xf"`
}

// numberFormats shows numbers as a workbook's styles do, in one cell of a scratch workbook.
type numberFormats struct {
	styles   stylesPart
	from1904 bool
	scratch  *excelize.File
	made     map[int]int // the scratch workbook's style, by format
}

func newNumberFormats(styles stylesPart, from1904 bool) *numberFormats {
	scratch := excelize.NewFile(excelize.Options{CultureInfo: excelize.CultureNameZhCN})
	return &numberFormats{styles, from1904, scratch, map[int]int{}}
}

func (f *numberFormats) text(raw, style string) (string, error) {
	value, err := strconv.ParseFloat(raw, 64)
	if err != nil {
		return raw, nil // some programs write text without saying so
	}
	shown := strconv.FormatFloat(value, 'f', -1, 64)
	if index, _ := strconv.Atoi(style); index >= 0 && index < len(f.styles.Cells) && f.styles.Cells[index].Format != 0 {
		shown, err = f.show(value, f.styles.Cells[index].Format)
	}
	return plainNumber(shown, value, f.from1904), err
}

func (f *numberFormats) show(value float64, format int) (shown string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("number format %d: %v", format, cause) // its code comes from the file
		}
	}()
	style, made := f.made[format]
	if !made {
		wanted := excelize.Style{NumFmt: format}
		for _, custom := range f.styles.Custom {
			if custom.ID == format && custom.Code != "" {
				wanted = excelize.Style{CustomNumFmt: &custom.Code}
			}
		}
		if style, err = f.scratch.NewStyle(&wanted); err != nil {
			return "", err
		}
		f.made[format] = style
	}
	const sheet, cell = "Sheet1", "A1"
	err = errors.Join(f.scratch.SetCellFloat(sheet, cell, value, -1, 64), f.scratch.SetCellStyle(sheet, cell, cell, style))
	if err != nil {
		return "", err
	}
	return f.scratch.GetCellValue(sheet, cell)
}

// plainNumber writes a numeric cell as a text file would: dates in ISO form, numbers in full and
// with the zeros that they show, and in E notation if Excel has cut them.
func plainNumber(shown string, value float64, from1904 bool) string {
	switch {
	case math.Abs(value) >= math.Pow10(excelDigits):
		return strconv.FormatFloat(value, 'E', -1, 64)
	case shownAsDigits.MatchString(shown) && value == math.Trunc(value):
		return shown
	case shownAsNumber.MatchString(shown):
		return strconv.FormatFloat(value, 'f', -1, 64)
	case LooksLikeDate(shown):
		if date, err := excelize.ExcelDateToTime(value, from1904); err == nil {
			return date.Round(time.Second).Format(time.DateTime)
		}
	}
	return shown
}
