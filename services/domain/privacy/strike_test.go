package privacy

import (
	"strings"
	"testing"
)

func TestOnlyRealMentionsAreStruck(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct{ text, names, others, want string }{
		"another student's longer name": {text: "王子涵替王子打卡", names: "王子", others: "王子涵", want: "王子涵替***打卡"},
		"the end of a longer name":      {text: "欧阳明和阳明", names: "阳明", others: "欧阳明", want: "欧阳明和***"},
		"a longer name not on record":   {text: "王子涵", names: "王子", want: "***涵"},
		"a namesake":                    {text: "王子迟到", names: "王子", others: "王子", want: "***迟到"},
		"a name that only overlaps":     {text: "王子涵", names: "王子", others: "子涵", want: "***涵"},
		"the child's own longer name":   {text: "王子涵即王子", names: "王子,王子涵", want: "***即***"},
		"another student's short name":  {text: "王子涵和王子", names: "王子涵", others: "王子", want: "***和王子"},
		"longer Latin words":            {text: "Annual ANNUAL Joann Ann", names: "Ann", want: "Annual ANNUAL Joann ***"},
		"beside other signs":            {text: "Ann's,Ann迟到,Ann2,AnnLee", names: "Ann", want: "***'s,***迟到,***2,***Lee"},
		"in another case":               {text: "ANN and ann", names: "Ann", want: "*** and ***"},
		"a longer Latin name":           {text: "Ann Lee saw Ann leer", names: "Ann", others: "Ann Lee", want: "Ann Lee saw *** leer"},
		"no name":                       {text: "迟到", want: "迟到"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := Strike(tc.text, strings.Split(tc.names, ","), strings.Split(tc.others, ",")); got != tc.want {
				t.Errorf("got %q, want %q", got, tc.want)
			}
		})
	}
}
