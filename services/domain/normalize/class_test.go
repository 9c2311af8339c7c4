package normalize

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestEverySpellingOfAClassReadsAlike(t *testing.T) {
	t.Parallel()
	for want, labels := range map[Class]string{
		{3, 2, ""}: "三年级2班|三年级二班|三(2)班|三（二）班|3年级2班|三2班|三二班|3-2|3.2|3-2班|3(2)|三年2班|三年级(02)班|三 年 级 2 班|三年級２班|" +
			"三年级第二班|三年级302班|小学三年级2班|三【2】班|三 2|3 二班|Grade 3 Class 2|Class 2, Grade 3|Grade 3 2|G3-2|三年级2|三年级（2班）",
		{1, 10, ""}:     "1年级10班|一年级十班|一(10)班|1-10|1.10|一10班",
		{1, 12, ""}:     "一年级十二班|1-12",
		{11, 2, ""}:     "高二2班|高二(2)班|高中二年级二班|十一年级2班|11-2|高2(2)班",
		{7, 3, ""}:      "初一3班|初一（3）班|初一三班|七年级3班|初中一年级3班|初中七年级3班|初中部一年级3班|初一 3班|七(3)班",
		{7, 0, ""}:      "初一|七年级|Grade 7|Year 7|7th grade",
		{4, 0, "b"}:     "4B|4 b|Class 4B|四年级B班|四(B)班|Year 4B|4-B",
		{3, 0, "五星"}:    "三年级五星班",
		{3, 1, "东校区"}:   "三年级1班（东校区）|东校区三年级一班|三(1)班(东校区)|东校区三(1)班",
		{0, 2, ""}:      "2|2班|二班|(2)班|02|Class 2",
		{0, 12, ""}:     "12|12班|十二班",
		{0, 302, ""}:    "302|302班",
		{0, 2, "2021级"}: "2021级2班|2021级二班|2021级（2）班",
		{0, 2, "实验"}:    "实验2班|实验二班|实验(2)班",
		{0, 1, "小"}:     "小一班|小1班|小(1)班",
		{0, 12, "高"}:    "高12班",
		{0, 0, "oak"}:   "Oak|OAK|Oak Class",
		{0, 0, "13-2"}:  "13-2",
		{0, 0, "—"}:     "—",
		{}:              "",
	} {
		for label := range strings.SplitSeq(labels, "|") {
			t.Run(label, func(t *testing.T) {
				if got := ParseClass(label); got != want {
					t.Errorf("got %+v, want %+v", got, want)
				}
			})
		}
	}
}

func TestALabelThatDependsOnTheSchoolGivesOnlyAGuess(t *testing.T) {
	t.Parallel()
	spring := time.Date(2027, time.March, 1, 0, 0, 0, 0, time.UTC)
	for label, want := range map[string]Class{
		"302": {3, 2, ""}, "1012班": {10, 12, ""}, "2021级2班": {6, 2, ""}, "初2025级1班": {8, 1, ""}, "26级3班": {1, 3, ""},
		"Oak": {}, "2班": {0, 2, ""}, "2102": {0, 2102, ""}, "2030级1班": {0, 1, ""}, "2027届1班": {0, 1, ""},
	} {
		t.Run(label, func(t *testing.T) {
			if read := ParseClass(label); read.Grade != 0 || read.Guess(spring) != want {
				t.Errorf("got %+v and the guess %+v, want %+v", read, read.Guess(spring), want)
			}
		})
	}
}

func TestAGradeAndAClassMakeOneLabel(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"1年级", "10班", "1年级10班"}, {"一年级", "一班", "一年级一班"}, {"一年级", "一(1)班", "一(1)班"}, {"3", "2", "3-2"},
		{"1", "12班", "1-12班"}, {"3", "3A", "3A"}, {"初一", "2班", "初一 2班"}, {"2021级", "2021级2班", "2021级2班"}, {"", "2班", "2班"},
	} {
		t.Run(c[0]+" with "+c[1], func(t *testing.T) {
			if got := JoinClass(c[0], c[1]); got != c[2] {
				t.Errorf("got %s, want %s", got, c[2])
			}
		})
	}
}

func TestATitleGivesItsClass(t *testing.T) {
	t.Parallel()
	for title, want := range map[string]string{
		"班级：三年级1班": "三年级1班", "班级： 三(2)班 班主任：王老师": "三(2)班", "班级 302": "302", "年级：三年级 班级：2班": "三年级2班",
		"青禾小学三年级2班学生名单": "三年级2班", "2026-2027学年第一学期五年级（ 3 ）班花名册": "五年级(3)班", "第一小学一年级一班": "一年级一班",
		"实验一小三(2)班名单": "三(2)班", "东湖一中初一3班": "初一3班", "2026年秋三2班": "三2班", "四年级学生名单": "四年级", "302班名单": "302班",
		"2021级2班": "2021级2班", "三年级向日葵班名单": "三年级向日葵班", "向日葵班名单": "向日葵班", "十二班": "十二班", "三年级各班名单": "三年级",
		"Oakfield School, Grade 3 Class 2": "Grade 3 Class 2", "Class 4B register": "Class 4B", "Class: Oak": "Oak", "年级：3": "3年级",
		"大一班幼儿名单": "大一班", "阳光幼儿园中（2）班名单": "中(2)班", "三年级1班（东校区）名单": "三年级1班(东校区)",
		"初中部一年级2班": "初中部一年级2班", "Year 4 Oak class list": "Year 4 Oak", "Year 4 class list": "Year 4",
		"三年级 向日葵班 名单": "三年级向日葵班", "年级 三年级 班级 2班": "三年级2班", "三年级学生名单（共6班）": "三年级", "一年级新生入班名单": "一年级",
		"班级：三（2） （共4人）": "三(2)", "班级：三年级2班（盖章）": "三年级2班", "班级：三年级2班学生名单": "三年级2班",
		"三年级3班 班级 花名册": "三年级3班", "三年级名单 班级：2班": "三年级2班",
		"2026秋": "", "2026年秋季学生名册": "", "1-3年级名单": "", "三年级1班、2班名单": "", "班主任：王老师": "", "Class list": "", "班级：____": "",
		"全班名单": "", "Roster": "", "共3个班": "", "期初一览表": "",
	} {
		t.Run(title, func(t *testing.T) {
			if got := ClassIn(title); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestClassesSortByGradeAndNumber(t *testing.T) {
	t.Parallel()
	want := strings.Fields("一(2)班 1年级10班 二年级一班 4A 4B 六年级1班 初一1班 八年级1班 高一1班 2班 10班 Elm Oak")
	got := slices.Sorted(slices.Values(want))
	if SortClasses(got, ParseClass); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func FuzzParseClass(f *testing.F) {
	for _, seed := range []string{"三(2)班", "2021级2022级二班", "Class 2, Grade 3", "班级：初一（ 3 ）班", "十十班", "\xff年级"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, label := range []string{text, ClassIn(text), JoinClass("三年级", text), ClassOfSchool(text, text)} {
			class := ParseClass(label)
			guess := class.Guess(time.Unix(1_800_000_000, 0))
			if min(class.Grade, class.Number) < 0 || max(class.Grade, guess.Grade) > LastGrade {
				t.Errorf("%q gives %+v", label, class)
			}
		}
	})
}
