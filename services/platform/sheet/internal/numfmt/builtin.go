package numfmt

// anyDate stands for each built-in date format, since all dates are shown alike.
const anyDate = "yyyy-mm-dd"

// BuiltIn returns the code that a workbook means by an id that it doesn't define.
// Ids from 27 to 36 and from 50 to 58 are as in mainland China. Currencies have no symbol, which depends on the reader.
func BuiltIn(id int) string { return builtInCodes[id] }

var builtInCodes = map[int]string{
	1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00",
	5: "#,##0;-#,##0", 6: "#,##0;-#,##0", 7: "#,##0.00;-#,##0.00", 8: "#,##0.00;-#,##0.00",
	9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??",
	14: anyDate, 15: anyDate, 16: anyDate, 17: anyDate, 22: anyDate,
	18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss",
	27: anyDate, 28: anyDate, 29: anyDate, 30: anyDate, 31: anyDate, 36: anyDate,
	32: "h时mm分", 33: "h时mm分ss秒", 34: "上午/下午h时mm分", 35: "上午/下午h时mm分ss秒",
	37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)",
	41: "#,##0;(#,##0);-", 42: "#,##0;(#,##0);-", 43: "#,##0.00;(#,##0.00);-", 44: "#,##0.00;(#,##0.00);-",
	45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0", 49: "@",
	50: anyDate, 51: anyDate, 52: anyDate, 53: anyDate, 54: anyDate, 57: anyDate, 58: anyDate,
	55: "上午/下午h时mm分", 56: "上午/下午h时mm分ss秒",
}

// namedCodes are what Excel's web pages and SpreadsheetML write in place of the common codes.
var namedCodes = map[string]string{
	"general number": "General",
	"general date":   anyDate,
	"long date":      anyDate,
	"medium date":    anyDate,
	"short date":     anyDate,
	"long time":      builtInCodes[19],
	"medium time":    builtInCodes[18],
	"short time":     builtInCodes[20],
	"currency":       builtInCodes[7],
	"euro currency":  "€#,##0.00",
	"fixed":          builtInCodes[2],
	"standard":       builtInCodes[4],
	"percent":        builtInCodes[10],
	"scientific":     builtInCodes[11],
	"yes/no":         `"Yes";"Yes";"No"`,
	"true/false":     `"True";"True";"False"`,
	"on/off":         `"On";"On";"Off"`,
}
