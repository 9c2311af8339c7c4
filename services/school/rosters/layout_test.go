package rosters

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"daka/services/domain/skipped"
	"daka/services/platform/sheet"
)

// Each want has the class and the name of each student, and then each row that is passed over, by line and reason.
var layouts = map[string]struct{ file, want string }{
	"footers of any words": {
		"姓名,学号 / 林小满,1 / 苏念,2 / 此页无其他内容 / 教务处,2026年9月1日 / 应到,2 / 班主任,王建国 / 德育处 / （完）", "林小满 苏念 | 4note 5note 6note 7note 8note 9note"},
	"footers in the number's column": {"学号,姓名 / 1,林小满 / 合计,1人 / 校长,王建国 / 审核：,李华", "林小满 | 3note 4note 5note"},
	"English footers": {
		"Name,Student No / Mia Lin,1 / Ben Stone,2 / End of list / Boys: 1 / Principal signature", "Mia Lin Ben Stone | 4note 5note 6note"},
	"a signature after a gap":  {"姓名,学号 / 林小满,1 / 苏念,2 / , / 王建国", "林小满 苏念 | 5note"},
	"children without numbers": {"姓名,学号 / 林小满,1 / 扎西卓玛, / 苏念,3 / 白露, / 唐一诺,", "林小满 扎西卓玛 苏念 白露 唐一诺 |"},
	"just names":               {"姓名 / 林小满 / 第二组 / 张伟2 / 扎西卓玛 / 以下空白", "林小满 张伟2 扎西卓玛 | 3note 6note"},
	"names like words":         {"姓名,学号 / 张本科,1 / 李上,2 / 高明,3 / 阿注,4 / 王处,5 / 陈单位,6", "张本科 李上 高明 阿注 王处 陈单位 |"},
	"remarks first":            {"备注,学号,姓名 / 合计缴费两次,1,林小满 / 班主任推荐,2,苏念 / 合计,,2", "林小满 苏念 | 4note"},
	"a form's spare lines":     {"学号,姓名 / 1,林小满 / 2, / 3,", "林小满 | 3no_name 4no_name"},
	"a teacher in the list":    {"姓名,身份,班级 / 周敏,班主任,1班 / 林小满,学生,1班 / 王老师,,1班", "1班林小满 | 2adult 4adult"},
	"a list of teachers below": {"学号,姓名 / 1,林小满 / 任课教师名单 / 姓名,电话 / 周敏,000", "林小满 | 3title 4header 5adult"},
	"a list of staff":          {"姓名 / 林小满 / 工号,姓名 / 7,周敏", "林小满 | 3header 4adult"},
	"a value like a header":    {"编号,类别,姓名 / 1,学生,林小满 / 2,学生,苏念", "林小满 苏念 |"},
	"a name in two columns":    {"姓,名,学号 / 林,小满,1 / 欧阳,明月,2", "林小满 欧阳明月 |"},
	"titles without headers": {
		"学号,姓名 / 三年级1班 / 1,林小满 / 苏念已转入三年级3班 / 2,白露 / 三年级2班（1人） / 1,唐一诺",
		"三年级1班林小满 三年级1班白露 三年级2班唐一诺 | 2title 4note 6title"},
	"a title in two cells":      {"班级,三(2)班,班主任,王老师 / 学号,姓名 / 1,林小满", "三(2)班林小满 | 1title"},
	"a grade above classes":     {"四年级学生名单 / 班级,姓名 / 1班,林小满 / 二班,苏念", "四年级1班林小满 四年级二班苏念 | 1title"},
	"a grade, then its classes": {"四年级 / 1班 / 姓名 / 林小满 / 2班 / 姓名 / 苏念", "四年级1班林小满 四年级2班苏念 | 1title 2title 5title 6header"},
	"stacked names":             {"Oak / Name / Mia Lin / Elm / Name / Ben Stone", "OakMia Lin ElmBen Stone | 1title 4title 5header"},
	"a class once per block":    {"班级,姓名 / 1班,林小满 / ,苏念 / 2班,白露 / ,唐一诺", "1班林小满 1班苏念 2班白露 2班唐一诺 |"},
	"a class on its own row":    {"班级,学号,姓名 / 1班,, / ,1,林小满 / 2班,, / ,1,白露", "1班林小满 2班白露 | 2title 4title"},
	"a slip of the hand":        {"班级,姓名 / 1班,林小满 / 1班,苏念 / ,白露 / 2班,唐一诺", "cell_empty"},
	"a missing grade":           {"年级,班级,姓名 / 三年级,1班,林小满 / 三年级,1班,苏念 / ,1班,白露", "cell_empty"},
	"a missing name":            {"学号,姓名 / 1,林小满 / 2, / 3,苏念", "cell_empty"},
	"two classes side by side": {
		"三年级1班,,,三年级2班 / 学号,姓名,,学号,姓名 / 1,林小满,,1,白露 / ,,,2,唐一诺", "三年级1班林小满 三年级2班白露 三年级2班唐一诺 | 1title"},
	"three lists with one class": {"班级,姓名1,姓名2,姓名3 / 1班,林小满,苏念,白露", "1班林小满 1班苏念 1班白露 |"},
	"boys beside girls":          {"序号,姓名(男),序号,姓名(女) / 1,韩子墨,1,苏念", "韩子墨 苏念 |"},
	"parents beside children":    {"姓名,电话,姓名(父),电话,姓名(母),电话 / 林小满,1,林大山,2,白露,3", "林小满 |"},
	"parents under a heading":    {"学生,,家长 / 姓名,电话,姓名,电话 / 林小满,1,林大山,2", "林小满 | 2header 3adult"},
	"a parent's name, unmarked":  {"学号,姓名,性别,姓名,电话 / 1,林小满,女,林大山,2", "column_twice"},
	"a header of two rows":       {"姓名,家长 / ,姓名,电话 / 林小满,林大山,2", "林小满 | 2header"},
	"counts in the shape of students": {
		"班级,姓名,学号 / 1班,林小满,1 / 1班,苏念,2 / 1班,小计,2 / 2班,白露,1 / 2班,本班人数,1 / 2班,女,1", "1班林小满 1班苏念 2班白露 | 4note 6note 7note"},
	"a teacher at the top": {"学号,姓名,备注 / ,周敏,班主任 / 1,林小满 / 2,苏念,班主任", "林小满 苏念 | 2adult"},
	"newcomers at the end": {"学号,姓名 / 1,林小满 / 2,苏念 / 3,白露 / ,阿依努尔 / ,周宁 / ,青禾小学", "林小满 苏念 白露 阿依努尔 周宁 | 7note"},
	"pupils with posts":    {"学号,姓名,职务 / 1,林小满,管理员 / 2,苏念,领队 / ,王芳（班主任）", "林小满 苏念 | 4adult"},
	"a list for parents":   {"三年级2班家长联系表 / 学号,姓名,家长电话 / 1,林小满,000", "三年级2班林小满 | 1title"},
	"unusual names": {
		"姓名 / 完颜洪 / Joy Blank / Mary Ann De La Cruz Santos / 体育委员", "完颜洪 Joy Blank Mary Ann De La Cruz Santos | 5note"},
	"a title below":                     {"学号,姓名 / 1,林小满 / 班级：三年级2班", "三年级2班林小满 | 3title"},
	"a garbled address":                 {"姓名,住址 / 林小满,\uFFFD村", "林小满 |"},
	"a garbled name":                    {"姓名 / 林小满 / 苏\uFFFD", "bad_encoding"},
	"a garbled title":                   {"三\uFFFD级\uFFFD班 / 姓名 / 林小满", "bad_encoding"},
	"a garbled title that isn't needed": {"\uFFFD名单 / 班级,姓名 / 1班,林小满", "1班林小满 | 1title"},
	"leavers below the class":           {"学号,姓名 / 1,林小满 / 2,苏念 / 转出学生 / 3,王子涵 / 4,白露", "林小满 苏念 | 4title 5leaver 6leaver"},
	"leavers with their number":         {"学号,姓名 / 1,林小满 / 转出学生 1人 / 3,王子涵", "林小满 | 3title 4leaver"},
	"leavers in a sentence":             {"学号,姓名 / 1,林小满 / 本学期转出的同学有： / 3,王子涵", "林小满 | 3title 4leaver"},
	"those who have graduated":          {"学号,姓名 / 1,林小满 / 已毕业学生 / 3,王子涵", "林小满 | 3title 4leaver"},
	"leavers under a header":            {"学号,姓名 / 1,林小满 / 本学期转出学生名单（1人） / 学号,姓名 / 3,王子涵", "林小满 | 3title 4header 5leaver"},
	"leavers, then newcomers":           {"学号,姓名 / 1,林小满 / 转出学生： / 3,王子涵 / 转入学生： / 3,王子轩", "林小满 王子轩 | 3title 4leaver 5title"},
	"leavers, then a class": {"三年级1班 / 学号,姓名 / 1,林小满 / 休学 / 3,王子涵 / 三年级2班 / 1,苏念",
		"三年级1班林小满 三年级2班苏念 | 1title 4title 5leaver 6title"},
	"leavers, then a class in a column": {"班级,学号,姓名 / 1班,1,林小满 / 转出学生 / 1班,3,王子涵 / 2班,1,苏念 / 2班,2,白露",
		"1班林小满 2班苏念 2班白露 | 3title 4leaver"},
	"leavers of several classes": {"班级,学号,姓名 / 1班,1,林小满 / 2班,1,苏念 / 转出学生 / 1班,3,王子涵 / 2班,7,白露",
		"1班林小满 2班苏念 | 4title 5leaver 6leaver"},
	"leavers beside the class":    {"在校学生,,,转出学生 / 学号,姓名,,学号,姓名 / 1,林小满,,3,王子涵 / 2,苏念", "林小满 苏念 | 1title 3leaver"},
	"leavers in English":          {"No,Name / 1,Mia Lin / Leavers / 2,Ben Stone", "Mia Lin | 3title 4leaver"},
	"a leaver by a remark":        {"学号,姓名,备注 / 1,林小满 / 2,王子涵,已转出 / 3,苏念,由二小转出", "林小满 苏念 | 3leaver"},
	"a remark about a leaver":     {"学号,姓名 / 1,林小满 / 王子涵已转出 / 3,苏念", "林小满 苏念 | 3note"},
	"a title without leavers":     {"学生名单（不含转出学生） / 学号,姓名 / 1,林小满", "林小满 | 1title"},
	"no class and no number":      {"班级,学号,姓名 / 1班,1,林小满 / 1班,2,苏念 / ,,王建国 / 2班,1,白露 / ,,周敏", "1班林小满 1班苏念 2班白露 | 4unplaced 6unplaced"},
	"a school without classes":    {"学校,班级,学号,姓名 / 一小,1班,1,林小满 / 一小,1班,2,苏念 / 二小,,,白露", "1班林小满 1班苏念 白露 |"},
	"a class but no number":       {"班级,学号,姓名 / 1班,1,林小满 / 1班,2,苏念 / 1班,,白露", "1班林小满 1班苏念 1班白露 |"},
	"lists in other words":        {"学号,姓名,,座号,学生姓名 / 1,林小满,,3,白露 / 2,苏念", "林小满 苏念 白露 |"},
	"lists in other words, close": {"班级,学号,姓名,班别,编号,名字 / 1班,1,林小满,2班,1,白露", "1班林小满 2班白露 |"},
	"lists in another order":      {"学号,姓名,,姓名,学号 / 1,林小满,,白露,2", "林小满 白露 |"},
	"lists with other columns":    {"学号,姓名,性别,,学号,姓名,备注 / 1,林小满,女,,2,白露,班长", "林小满 白露 |"},
	"lists in two languages":      {"学号,姓名,,Student No,Name / 1,林小满,,2,Mia Lin", "林小满 Mia Lin |"},
	"a parent with a national ID": {"学号,学生姓名,姓名,身份证号 / 1,林小满,林大山,11010119800101001X", "林小满 |"},
	"lists out of step":           {"学号,姓名 / 1,林小满,,学号,姓名 / 2,苏念,,3,白露", "lists_out_of_step"},
	"names out of step":           {"序号,姓名 / 1,林小满 / 2,苏念,,序号,姓名 / 3,周宁,,1,白露", "lists_out_of_step"},
	"a wider list below":          {"学号,姓名 / 1,林小满 / 学号,性别,民族,姓名 / 2,女,汉,苏念", "林小满 苏念 | 3header"},
	"no header":                   {"uid,kind,nom / u1,student,Mia / u2,student,Ben", "column_missing"},
}

func describe(content fileContent, err error) string {
	if err != nil {
		return strings.Join(keysOf(err), " ")
	}
	var words []string
	for _, row := range content.rows {
		words = append(words, row.Class+row.Name)
	}
	words = append(words, "|")
	for _, row := range content.skippedRows {
		words = append(words, fmt.Sprint(row.Line, string(row.Reason)))
	}
	return strings.Join(words, " ")
}

func TestEveryRowIsAStudentOrIsPassedOverWithItsReason(t *testing.T) {
	t.Parallel()
	for name, c := range layouts {
		t.Run(name, func(t *testing.T) {
			if got := describe(readingOf([]byte(strings.ReplaceAll(c.file, " / ", "\n")), ReadOptions{School: "一小"})); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestTheUserOverrulesWhatIsReadAsStudents(t *testing.T) {
	t.Parallel()
	file := []byte("姓名,学号\n林小满,1\n苏念,2\n,\n扎西卓玛\n")
	t.Run("rows", func(t *testing.T) {
		options := ReadOptions{School: "一小", LeaveOut: []string{"2"}, TakeIn: []string{"A5"}}
		if got := describe(readingOf(file, options)); got != "苏念 扎西卓玛 | 2left_out" {
			t.Errorf("got %q", got)
		}
	})
	t.Run("a row that doesn't exist", func(t *testing.T) {
		if got := describe(readingOf(file, ReadOptions{School: "一小", LeaveOut: []string{"9"}})); got != "roster_no_such_row" {
			t.Errorf("got %q", got)
		}
	})
	t.Run("sheets", func(t *testing.T) {
		teachers := sampleFile(t, "offices/teachers-sheet.xlsx")
		content, err := readingOf(teachers, ReadOptions{School: "一小", LeaveOut: []string{"学生"}, TakeIn: []string{"班主任", "班主任!2"}})
		if got := describe(content, err); got != "三(2)班周老师 |" || content.sheets[0].Reason != skipped.ReasonLeftOut {
			t.Errorf("got %q of %v", got, content.sheets)
		}
	})
}

func TestATitleThatContradictsItsSheetIsRefused(t *testing.T) {
	t.Parallel()
	copied := workbookOf(t, [][]string{{"三年级1班名单"}, {"姓名"}, {"林小满"}}, "三2班")
	if got := describe(readingOf(copied, ReadOptions{School: "一小"})); got != "roster_class_twice" {
		t.Errorf("got %q", got)
	}
}

func TestAFileThatIsPlainlyNoRosterIsRefused(t *testing.T) {
	t.Parallel()
	rows := func(count int) sheet.Book {
		list := sheet.Sheet{Rows: []sheet.Row{{Number: 1, Cells: []string{"学号", "姓名"}}}}
		for i := range count {
			list.Rows = append(list.Rows, sheet.Row{Number: i + 2, Cells: []string{"1", "张三"}})
		}
		return sheet.Book{Sheets: []sheet.Sheet{list}}
	}
	t.Run("too many rows", func(t *testing.T) {
		_, err := read(t.Context(), testKeys, rows(maxSchoolRows), ReadOptions{}, Reach{School: "一小"})
		if !slices.Equal(keysOf(err), []string{"too_many_rows"}) {
			t.Errorf("got %v", err)
		}
	})
	t.Run("nobody waits for the answer", func(t *testing.T) {
		left, leave := context.WithCancel(t.Context())
		leave()
		if _, err := read(left, testKeys, rows(1), ReadOptions{School: "一小"}, Reach{}); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
}

func TestASheetUnlikeTheOthersIsAQuestion(t *testing.T) {
	t.Parallel()
	list := func(name string, header, row []string) sheet.Sheet {
		return sheet.Sheet{Name: name, Rows: []sheet.Row{{Number: 1, Cells: header}, {Number: 2, Cells: row}}}
	}
	for name, c := range map[string]struct {
		takeIn []string
		want   string
	}{"unanswered": {want: "roster_sheet_unlike"}, "taken in": {takeIn: []string{"Sheet2"}, want: "三1班林小满 周敏 |"}} {
		t.Run(name, func(t *testing.T) {
			content, err := read(t.Context(), testKeys, sheet.Book{Sheets: []sheet.Sheet{
				list("三1班", []string{"学号", "姓名"}, []string{"1", "林小满"}), list("Sheet2", []string{"姓名", "电话"}, []string{"周敏", "000"}),
				list("转出学生", []string{"学号", "姓名"}, []string{"9", "王芳"}),
			}}, ReadOptions{School: "一小", TakeIn: c.takeIn}, Reach{})
			if got := describe(content, cmp.Or(err, content.problems.Err())); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestASheetsNameAndItsTitleGiveOneClass(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"三年级1班（东校区）", "三年级1班名单", "三年级1班（东校区）"}, {"3-1", "三年级学生名单（共6班）", "3-1"}, {"2班", "三年级2班", "三年级2班"},
		{"三年级2班（45人）", "名单", "三年级2班"}, {"大一班", "大一班幼儿名单", "大一班"},
	} {
		t.Run(c[0]+" titled "+c[1], func(t *testing.T) {
			rows, err := rowsIn(workbookOf(t, [][]string{{c[1]}, {"姓名"}, {"林小满"}}, c[0]), ReadOptions{School: "一小"})
			if err != nil || rows[0].Class != c[2] {
				t.Errorf("got %v, %v", rows, err)
			}
		})
	}
}

func TestAChildOnTwoSheetsIsNotDoubled(t *testing.T) {
	t.Parallel()
	child := Person{School: "一小", Class: "1班", Name: "林小满"}
	numbered := child
	numbered.Number = "1"
	file := fileContent{rows: []Row{{Sheet: "总表", Person: numbered}, {Sheet: "1班", Person: child}}, sheets: make([]SheetCount, 2)}
	if got := keysOf(plan(indexOf(), file, Reach{}).Problems); !slices.Equal(got, []string{"roster_listed_twice"}) {
		t.Errorf("got %v", got)
	}
}

func TestAPrivateUseCharacterInAnUnusedColumnIsNoFault(t *testing.T) {
	t.Parallel()
	got := describe(readingOf(sampleFile(t, "gb-private-use.csv"), ReadOptions{Encoding: "gb18030"}))
	if want := "四年级2班许知远 四年级2班何雨桐 |"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSeventyTwoClassesSideBySideAreAllRead(t *testing.T) {
	t.Parallel()
	grid := make([][]string, 4)
	for i := range 72 {
		grid[0] = append(grid[0], fmt.Sprintf("%d年级%d班", i/12+1, i%12+1), "", "", "")
		grid[1] = append(grid[1], "学号", "姓名", "性别", "")
		grid[2] = append(grid[2], "1", "林小满", "女", "")
		grid[3] = append(grid[3], "2", "苏念", "女", "")
	}
	rows, err := rowsIn(workbookOf(t, grid, "名单"), ReadOptions{School: "一小"})
	if err != nil || len(rows) != 144 || rows[143].Class != "6年级12班" {
		t.Errorf("got %d rows, %v", len(rows), err)
	}
}

func TestColourCodesAreDroppedWhole(t *testing.T) {
	t.Parallel()
	for name, row := range map[string]string{
		"a colour":     "1班,\x1b[32m林小满\x1b[0m",
		"bold and red": "1班,林\x1b[1;31m小满\x1b[m\x1b[K",
		"a reset":      "1班,林小满\x1b(B\x1b[m",
		"a link":       "1班,\x1b]8;;x\x1b\\林小满\x1b]8;;\a",
		"in the class": "\x1b[32m1班\x1b[0m,林小满",
	} {
		t.Run(name, func(t *testing.T) {
			if got := describeLines("班级,姓名 / "+row, ReadOptions{}); got != "1班林小满 |" {
				t.Errorf("got %q", got)
			}
		})
	}
}
