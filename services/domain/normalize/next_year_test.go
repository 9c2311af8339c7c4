package normalize_test

import (
	"testing"

	"daka/services/domain/normalize"
)

func TestALabelMovesUpAGradeInItsOwnSpelling(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		label string
		grade int
		want  string
	}{
		{"三年级3班", 3, "四年级3班"}, {"三(2)班", 3, "四(2)班"}, {"3年级2班", 3, "4年级2班"}, {"一年级一班", 1, "二年级一班"},
		{"初一(4)班", 7, "初二(4)班"}, {"初三1班", 9, "高一(1)班"}, {"九年级1班", 9, "十年级1班"}, {"高二3班", 11, "高三3班"},
		{"302", 3, "402"}, {"302班", 3, "402班"}, {"2021级2班", 6, "2021级2班"}, {"Oak", 3, "Oak"},
		{"Grade 3 Class 3", 3, "Grade 4 Class 3"}, {"五年级向日葵班", 5, "六年级向日葵班"},
	} {
		t.Run(c.label, func(t *testing.T) {
			if got := normalize.NextYear(c.label, c.grade); got != c.want {
				t.Errorf("becomes %s, want %s", got, c.want)
			}
		})
	}
}
