package sheet_test

import (
	"fmt"
	"strings"
	"testing"

	"daka/services/platform/problem"
	"daka/services/platform/sheet"
	"daka/services/testkit/testenv"
)

// firstRecordOf reads a file whose header names one column that is used: "used".
func firstRecordOf(t *testing.T, data []byte) sheet.Record {
	t.Helper()
	book, err := sheet.Open(t.Context(), data, "")
	testenv.Must(t, err)
	columns := []sheet.Column{{Key: "used", Names: []string{"used"}, Telling: true}}
	header, _ := book.Sheets[0].FindHeader(columns)
	for record := range book.Sheets[0].Records(header, columns) {
		return record
	}
	t.Fatal("there is no record")
	return sheet.Record{}
}

func underUsed(cells string) []byte {
	return xlsxOf(`<row><c t="str"><v>used</v></c></row><row>` + cells + "</row>").zipped()
}

func TestOnlyAUsedColumnIsDamaged(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ cells, want string }{
		"a formula without a result":  {cells: `<c><f>B2</f></c>`, want: "cell_formula_unsaved"},
		"a formula's error":           {cells: `<c t="e"><v>#REF!</v></c>`, want: "cell_formula_error"},
		"a number too big for a date": {cells: `<c s="3"><v>20260001</v></c>`, want: "cell_formula_error"},
		"a formula in another column": {cells: `<c><v>1</v></c><c><f>A2</f></c>`},
		"text in another encoding":    {cells: "<c t=\"str\"><v>\xd5\xc5</v></c>", want: "cell_garbled"},
	} {
		t.Run(name, func(t *testing.T) {
			got := ""
			if fault := firstRecordOf(t, underUsed(c.cells)).Damage(); fault != nil {
				got = fault.Key
			}
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestOnlyAWorkbooksWholeNumbersAreUnformatted(t *testing.T) {
	t.Parallel()
	for shown, want := range map[string]string{"1,000.00": "1000", "3.000": "3", "008": "008", "3.10": "3.10", "1,00": "1,00"} {
		t.Run(shown, func(t *testing.T) {
			if got := firstRecordOf(t, underUsed(`<c t="str"><v>`+shown+"</v></c>")).Unformatted("used"); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
	t.Run("a text file", func(t *testing.T) {
		if got := firstRecordOf(t, []byte("used;other\n1,000;x")).Unformatted("used"); got != "1,000" {
			t.Errorf("a text file's 1,000 became %s", got)
		}
	})
}

func TestAnUndecodableCharacterMattersOnlyInAUsedCellOrAHeader(t *testing.T) {
	t.Parallel()
	columns := []sheet.Column{{Key: "name", Names: []string{"name", "姓名"}, Required: true, Telling: true}}
	for name, c := range map[string]struct{ file, encoding, want string }{
		"U+FFFD in an unused cell":        {"name,address\nMia,\uFFFD", "", ""},
		"a bad byte after a mark":         {"\uFEFFname,address\nMia,\xf8", "", ""},
		"private use in an unused cell":   {"name,address\nMia,\xf8\xa1", "gb18030", ""},
		"U+FFFD in a used cell":           {"address,name\nEast,M\uFFFDa", "", "bad_encoding B2"},
		"private use in a used cell":      {"address,name\nEast,\xf8\xa1", "gb18030", "cell_undecodable B2"},
		"a header in another encoding":    {"no,\xd0\xd5\xc3\xfb\n1,Mia", "", "bad_encoding B1"},
		"a header that may hide a class":  {"name,\xb0\xe0\xbc\xb6\nMia,1", "", "bad_encoding B1"},
		"a header with long instructions": {"姓名（" + strings.Repeat("请填写", 50) + "）\nMia", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			book, err := sheet.Open(t.Context(), []byte(c.file), c.encoding)
			testenv.Must(t, err)
			var faults problem.List
			header, fault := book.Sheets[0].FindHeader(columns)
			faults.Add(fault)
			for record := range book.Sheets[0].Records(header, columns) {
				faults.Add(record.Damage())
			}
			got := ""
			for _, fault := range faults {
				got += fmt.Sprint(fault.Key, " ", fault.Args[1])
			}
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
