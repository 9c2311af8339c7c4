package normalize_test

import (
	"reflect"
	"testing"

	"daka/services/domain/normalize"
)

func TestAMobileNumberIsOneHoweverItIsWritten(t *testing.T) {
	t.Parallel()
	for _, typed := range []string{
		"13812345678", " 138 1234 5678 ", "138-1234-5678", "138–1234—5678", "138.1234.5678", "+8613812345678", "+86 138 1234 5678",
		"+86-138-1234-5678", "(+86) 13812345678", "（+86）13812345678", "0086 13812345678", "008613812345678", "86-13812345678",
		"013812345678", "１３８１２３４５６７８", "＋８６　１３８１２３４５６７８", "13812345678.0", "13812345678.00", "'13812345678",
		"1.3812345678E+10", "1.3812345678e10", "1.381234567800E+10", "8.613812345678E+12", "\u202d138 1234 5678\u202c", "13812345678\t",
		"138\u00a01234\u00a05678", "1 3 8 1 2 3 4 5 6 7 8", "13812345678。", "13,812,345,678", "13,812,345,678.00",
	} {
		if number, ok := normalize.Mobile(typed); !ok || number != "13812345678" {
			t.Errorf("%q is %q, %v", typed, number, ok)
		}
	}
	for _, typed := range []string{"", "1381234567", "138123456789", "12812345678", "1.38E+10", "0571-87654321", "13812345678 13912345678"} {
		if number, ok := normalize.Mobile(typed); ok {
			t.Errorf("%q is taken for %q", typed, number)
		}
	}
}

func TestPhonesInACell(t *testing.T) {
	t.Parallel()
	one, two := []string{"13812345678"}, []string{"13812345678", "13912345678"}
	for text, want := range map[string]normalize.Phones{
		"13812345678/13912345678":     {Mobiles: two},
		"138 1234 5678 139 1234 5678": {Mobiles: two},
		"13812345678\n13912345678":    {Mobiles: two},
		"13812345678、+86 13812345678": {Mobiles: one},
		"王芳13812345678":               {Mobiles: one, Rest: "王芳"},
		"13812345678（王芳）":             {Mobiles: one, Rest: "王芳"},
		"0571-87654321":               {Others: []string{"0571-87654321"}},
		"(010) 6543 2100":             {Others: []string{"(010) 6543 2100"}},
		"1065432100":                  {Others: []string{"1065432100"}},
		"+86 571 8765 4321":           {Others: []string{"+86 571 8765 4321"}},
		"0571-87654321-8012":          {Others: []string{"0571-87654321-8012"}},
		"0571-87654321转12":            {Others: []string{"0571-87654321-12"}},
		"0571-87654321 13812345678":   {Mobiles: one, Others: []string{"0571-87654321"}},
		"13812345678 87654321":        {Mobiles: one, Others: []string{"87654321"}},
		"13812345678(665678)":         {Mobiles: one, Others: []string{"665678"}},
		"+852 9123 4567":              {Mobiles: []string{"+85291234567"}},
		"+1 415 555 0100":             {Mobiles: []string{"+14155550100"}},
		"0571-87654321 0571-87654322": {Others: []string{"0571-87654321", "0571-87654322"}},
		"0571 8765 0321":              {Others: []string{"0571 8765 0321"}},
		"1381234567":                  {Mistyped: true},
		"138123456789":                {Mistyped: true},
		"138****5678":                 {Mistyped: true},
		"1.38E+10":                    {Rounded: true},
		"1.38123E+10":                 {Rounded: true},
		"1.381234567E+10":             {Rounded: true},
		"无":                           {Rest: "无"},
	} {
		if got := normalize.PhonesIn(text); !reflect.DeepEqual(got, want) {
			t.Errorf("%q holds %+v, want %+v", text, got, want)
		}
	}
}
