package normalize_test

import (
	"strings"
	"testing"

	"daka/services/domain/normalize"
)

func TestListsOfClassesAreReadOrRefused(t *testing.T) {
	t.Parallel()
	const unclear = "?"
	// A key is a cell, after its grade column and a colon if it has one.
	for cell, want := range map[string]string{
		"三（1、2）班": "三（1）班|三（2）班", "三(1,2)": "三(1)|三(2)", "三(1)(2)班": "三(1)班|三(2)班", "三(1-3)班": "三(1)班|三(2)班|三(3)班",
		"三年级(1班、2班)": "三年级(1)|三年级(2)", "初一(1/2)班": "初一(1)班|初一(2)班", "三(1、2)班、四(3)班": "三(1)班|三(2)班|四(3)班",
		"三1/三2": "三1|三2", "三1/2": "三1|三2", "三1 三2": "三1|三2", "三一 三二": "三一|三二", "三1和四2": "三1|四2", "三1班三2班": "三1班|三2班",
		"三年级1.2班": "三年级1班|三年级2班", "三年级1班2班": "三年级1班|三年级2班", "三年级一、二班": "三年级一班|三年级二班",
		"六年级1-3班": "六年级1班|六年级2班|六年级3班", "一年级 1—2班": "一年级 1班|一年级 2班", "六年级1～2班": "六年级1班|六年级2班",
		"六1至六3": "六1|六2|六3", "六年级1班到2班": "六年级1班|六年级2班", "六年级1-2、4-5班": "六年级1班|六年级2班|六年级4班|六年级5班",
		"2021级1、2班": "2021级1班|2021级2班", "301-303": "301|302|303", "301/302": "301|302", "301 302": "301|302",
		"3-2": "3-2", "1-3": "1-3", "3/2": "3/2", "3.2": "3.2", "3-1、4-5": "3-1|4-5", "3-1/3-2": "3-1|3-2", "3-1 3-2": "3-1|3-2",
		"3-1~3-3": "3-1|3-2|3-3", "3A/3B": "3A|3B", "Grade 3 Class 1 and 2": "Grade 3 Class 1|Grade 3 Class 2",
		"Grade 3, Class 2": "Grade 3 Class 2", "Grade 3 Class 1-2": "Grade 3 Class 1|Grade 3 Class 2", "K1": "K1", "Red Oak": "Red Oak",
		"向日葵班 蒲公英班": "向日葵班|蒲公英班", "向日葵班和蒲公英班": "向日葵班|蒲公英班", "和平班": "和平班", "小班1班": "小班1班",
		"三(2)班(东校区)": "三(2)班(东校区)", "三年级": "三年级", "1、2班": "1班|2班", "中/英班": "中/英班",
		"六年级:1-3班": "六年级1班|六年级2班|六年级3班", "三年级:1/2班": "三年级1班|三年级2班", "三年级:3-4": "3-4", "三年级:3-2班": "3-2班",

		"一年级:1-3班": unclear, "六年级:1-3": unclear, "三、四年级:1班": unclear, "六年级3-1班": unclear, "六年级1-99班": unclear,
		"三1-四2": unclear, "1-6年级": unclear, "三、四年级": unclear, "三、四年级1班": unclear, "三年级、四年级": unclear,
		"三年级一二班": unclear, "三年级各班": unclear, "全校": unclear, "无": unclear, "/": unclear, "三(1、2班": unclear,
		"三(1)班语文": unclear, "三1班 语文": unclear, "三(1)班(45人)": unclear, "三(1、2)班(东校区)": unclear, "三 1 2班": unclear,
	} {
		t.Run(cell, func(t *testing.T) {
			grade, text, hasGrade := strings.Cut(cell, ":")
			if !hasGrade {
				grade, text = "", cell
			}
			labels, ok := normalize.ClassesIn(text, grade, func(label string) bool { return label == "中/英班" })
			got := strings.Join(labels, "|")
			if !ok {
				got = unclear
			}
			if got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}
