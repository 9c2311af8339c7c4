package sheet_test

import (
	"slices"
	"testing"
)

func xlsCases() []fileCase {
	const sharedTexts, continued, sharedText, label, formula, formulaText = 0x00FC, 0x003C, 0x00FD, 0x0204, 0x0006, 0x0207
	const zhangSanInGBK = "\xd5\xc5\xc8\xfd"
	result := func(column int, kind, value byte) []byte {
		return biffRecord(formula, 0, column, 0, []byte{kind, 0, value, 0, 0, 0, 0xFF, 0xFF})
	}
	legacy := sampleFile("legacy.xls")
	return []fileCase{
		{"a roster", legacy, "[名单]\n1: 青禾小学学生名册\n2: 班级|学号|姓名\n3: 三年级1班|01|林小满\n4: 三年级1班|02|苏念\n5: 三年级2班|1|唐一诺"},
		{"each kind of value", sampleFile("values.xls"), "[值]\n1: 008|3.10|2026-03-02 00:00:00|58|TRUE|-7|1.25\n" +
			"2: 三年级||赵𠮷\n3: 三年级||#DIV/0!\n4: 10² H₂O\n[旧] hidden\n1: 苏念"},
		{"texts that go on in another record", biffOf(excel97, 1, slices.Concat(
			biffRecord(sharedTexts, uint32(3), uint32(3), 3, "\x00A"),
			biffRecord(continued, "\x01", []uint16{'苏', '念'}, 1, "\x04", uint32(3), "b", "x"),
			biffRecord(continued, "yz"),
			biffRecord(continued, 1, "\x00c")),
			biffRecord(sharedText, 1, 0, 0, uint32(0)), biffRecord(sharedText, 0, 0, 0, uint32(1)), biffRecord(sharedText, 1, 1, 0, uint32(2))),
			"[S]\n1: b\n2: A苏念|c"},
		{"formulas", biffOf(excel97, 1, biffRecord(0x01C1),
			biffRecord(formula, 0, 0, 0, 2.5), result(1, 0, 0), biffRecord(formulaText, 2, "\x00ok"),
			result(2, 1, 0), result(3, 2, 0x17), result(4, 3, 0), result(5, 0, 0)),
			"[S]\n1: 2.5|ok|FALSE|#REF!||#FORMULA!"},
		{"stand-ins for results", biffOf(excel97, 1, nil, biffRecord(formula, 0, 0, 0, 0.0), result(1, 3, 0)), "[S]\n1: #FORMULA!|#FORMULA!"},
		{"dates from 1904", biffOf(excel97, 1, slices.Concat(biffRecord(0x0022, 1), biffRecord(0x00E0, 0, 14)),
			biffRecord(0x0203, 0, 0, 0, 44621.5)), "[S]\n1: 2026-03-02 12:00:00"},
		{"a chart's own cells", biffOf(excel97, 1, nil,
			biffRecord(0x0809, excel97, 0x0020), biffRecord(0x0203, 0, 0, 0, 1.0), biffEnd, biffRecord(0x0203, 1, 0, 0, 2.0)), "[S]\n2: 2"},
		{"Excel 95's code page", biffOf(excel95, 1, biffRecord(0x0042, 936), biffRecord(label, 0, 0, 0, 4, zhangSanInGBK)), "[S]\n1: 张三"},
		{"no code page", biffOf(excel95, 1, nil, biffRecord(label, 0, 0, 0, 4, zhangSanInGBK)), "[S]\n1: \uFFFD\uFFFD\uFFFD\uFFFD"},
		{"one bare sheet", slices.Concat(biffRecord(0x0809, 0, 0x0010, 0, 0), biffRecord(label, 0, 0, 0, 6, "张三"),
			biffRecord(0x0002, 0, 1, "\x00\x00\x00", 7), biffRecord(0x0004, 0, 2, "\x00\x00\x00\x02ab"), biffEnd), "[Sheet1]\n1: 张三|7|ab"},
		{"a password", biffOf(excel97, 1, biffRecord(0x002F, 1)), "file_has_password"},
		{"a cut file", legacy[:len(legacy)/2], "damaged_workbook"},
		{"a cut record", biffOf(excel97, 1, nil, biffRecord(label, 0, 0, 0, 9, "\x00short")), "damaged_workbook"},
		{"a missing shared text", biffOf(excel97, 1, nil, biffRecord(sharedText, 0, 0, 0, uint32(0))), "damaged_workbook"},
	}
}

func TestXLSReadsAsShown(t *testing.T) {
	t.Parallel()
	checkFiles(t, xlsCases())
}
