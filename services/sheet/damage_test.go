package sheet_test

import (
	"testing"

	"daka/services/sheet"
	"daka/services/testenv"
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
	for cells, want := range map[string]string{
		`<c><f>B2</f></c>`:                "cell_formula_unsaved",
		`<c t="e"><v>#REF!</v></c>`:       "cell_formula_error",
		`<c s="3"><v>20260001</v></c>`:    "cell_formula_error",
		`<c><v>1</v></c><c><f>A2</f></c>`: "",
	} {
		got := ""
		if fault := firstRecordOf(t, underUsed(cells)).Damage(); fault != nil {
			got = fault.Key
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", cells, got, want)
		}
	}
}

func TestOnlyAWorkbooksWholeNumbersAreUnformatted(t *testing.T) {
	t.Parallel()
	for shown, want := range map[string]string{"1,000.00": "1000", "3.000": "3", "008": "008", "3.10": "3.10", "1,00": "1,00"} {
		if got := firstRecordOf(t, underUsed(`<c t="str"><v>`+shown+"</v></c>")).Unformatted("used"); got != want {
			t.Errorf("%s: got %s, want %s", shown, got, want)
		}
	}
	if got := firstRecordOf(t, []byte("used;other\n1,000;x")).Unformatted("used"); got != "1,000" {
		t.Errorf("a text file's 1,000 became %s", got)
	}
}
