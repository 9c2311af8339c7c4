package rosters

import (
	"strings"
	"testing"
)

func describeLines(file string, options ReadOptions) string {
	options.School = "一小"
	return describe(readingOf([]byte(strings.ReplaceAll(file, " / ", "\n")), options))
}

var headings = map[status][]string{
	left: {
		"转出学生", "毕业学生", "已毕业", "毕业生名单", "往届毕业生", "2025届已毕业学生", "离校", "退学", "辍学学生", "已转学学生", "二、毕业学生（1人）", "Graduates",
	},
	unclear: {
		"转学学生", "转学", "转学生名单", "本学期转学学生：", "转入转出学生", "拟转出学生", "应届毕业生", "2027届毕业生名单", "学籍异动学生", "Transfer students",
	},
	stays: {"毕业班学生名单", "转入学生", "学生名单（不含转出学生）"},
}

func TestAHeadingSaysWhetherItsBlockHasLeft(t *testing.T) {
	t.Parallel()
	for status, want := range map[status]string{left: "1班林小满 |", unclear: "roster_list_may_have_left", stays: "1班林小满 1班王子涵 |"} {
		for _, heading := range headings[status] {
			for place, lines := range map[string]string{
				"in the first column": heading, "among the names": ",," + heading, "above a header": heading + " / 班级,学号,姓名",
			} {
				t.Run(heading+" "+place, func(t *testing.T) {
					got := describeLines("班级,学号,姓名 / 1班,1,林小满 / "+lines+" / 1班,3,王子涵", ReadOptions{})
					if !strings.HasPrefix(got, want) || status == left && !strings.HasSuffix(got, "leaver") {
						t.Errorf("got %q, want %q", got, want)
					}
				})
			}
		}
	}
}

func TestASheetsNameSaysWhetherItsStudentsHaveLeft(t *testing.T) {
	t.Parallel()
	for want, names := range map[string][]string{
		"no_rows": headings[left], "roster_sheet_may_have_left": append([]string{"2026转出", "毕业2025"}, headings[unclear]...),
		"1班王子涵 |": append([]string{"毕业班"}, headings[stays]...),
	} {
		for _, name := range names {
			t.Run(name, func(t *testing.T) {
				file := workbookOf(t, [][]string{{"班级", "姓名"}, {"1班", "王子涵"}}, name)
				if got := describe(readingOf(file, ReadOptions{School: "一小"})); got != want {
					t.Errorf("got %q, want %q", got, want)
				}
				if got := describe(readingOf(file, ReadOptions{School: "一小", TakeIn: []string{name}})); !strings.HasSuffix(got, "1班王子涵 |") {
					t.Errorf("taken in, got %q", got)
				}
			})
		}
	}
}

func TestARemarkSaysWhetherItsStudentHasLeft(t *testing.T) {
	t.Parallel()
	for want, remarks := range map[string][]string{
		"林小满 苏念 | 3leaver": {"已毕业", "毕业", "离校", "退学", "已转学", "9月转出", "2026.9.1转出至二小", "休学一年", "转出（9月）", "graduated"},
		"roster_row_may_have_left": {
			"转学", "转学生", "拟转出", "申请休学", "转学到北京", "下月转往外地", "transferred",
			"2027年6月毕业", "毕业生", "16.30离校", "离校往返需家长接送", "休学至9月，已复学", "转出至二小后又转入",
		},
		"林小满 王子涵 苏念 |": {"转入", "由二小转出", "从二小转学来", "休学后复学", "毕业班", "阳光幼儿园毕业", "自行离校", "16:30离校", "退伍军人子女"},
	} {
		for _, remark := range remarks {
			for place, file := range map[string]string{
				"last":  "学号,姓名,备注 / 1,林小满 / 2,王子涵," + remark + " / 3,苏念",
				"first": "备注,学号,姓名 / ,1,林小满 / " + remark + ",2,王子涵 / ,3,苏念",
			} {
				t.Run(remark+" "+place, func(t *testing.T) {
					if got := describeLines(file, ReadOptions{}); got != want {
						t.Errorf("got %q, want %q", got, want)
					}
				})
			}
		}
	}
}

func TestAColumnSaysWhetherItsStudentHasLeft(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ title, usual, marked, want string }{
		"has left":       {title: "是否转出", usual: "否", marked: "是", want: "林小满 苏念 | 3leaver"},
		"a tick":         {title: "休学", marked: "√", want: "林小满 苏念 | 3leaver"},
		"with a date":    {title: "是否转出", usual: "无", marked: "是（9月）", want: "roster_row_may_have_left"},
		"undecided":      {title: "是否转出", usual: "/", marked: "待定", want: "roster_row_may_have_left"},
		"nobody":         {title: "是否转出", usual: "未转", marked: "-", want: "林小满 王子涵 苏念 |"},
		"has moved":      {title: "是否转学", usual: "否", marked: "是", want: "roster_row_may_have_left"},
		"not at school":  {title: "是否在校", usual: "是", marked: "否", want: "roster_row_may_have_left"},
		"has arrived":    {title: "是否转入", usual: "否", marked: "是", want: "林小满 王子涵 苏念 |"},
		"a status":       {title: "学籍状态", usual: "在读", marked: "毕业", want: "林小满 苏念 | 3leaver"},
		"any column":     {title: "其他", marked: "已毕业", want: "林小满 苏念 | 3leaver"},
		"lunchtime":      {title: "午休", usual: "在校", marked: "离校", want: "林小满 王子涵 苏念 |"},
		"a kindergarten": {title: "幼儿园", usual: "未上", marked: "毕业", want: "林小满 王子涵 苏念 |"},
		"a parent":       {title: "家长学历", usual: "高中", marked: "本科（毕业）", want: "林小满 王子涵 苏念 |"},
		"something else": {title: "是否住校", usual: "否", marked: "是", want: "林小满 王子涵 苏念 |"},
	} {
		t.Run(name, func(t *testing.T) {
			file := "学号,姓名," + c.title + " / 1,林小满," + c.usual + " / 2,王子涵," + c.marked + " / 3,苏念," + c.usual
			if got := describeLines(file, ReadOptions{}); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestTheUserSaysWhoHasLeft(t *testing.T) {
	t.Parallel()
	const (
		block   = "姓名,学号,备注 / 林小满,1 / 转学学生 / 王子涵,3,转学 / 白露,4"
		remark  = "学号,姓名,备注 / 1,林小满 / 2,王子涵,转学"
		classes = "六年级毕业生名单 / 1班 / 姓名 / 林小满 / 2班 / 姓名 / 苏念"
	)
	for name, c := range map[string]struct{ file, takeIn, leaveOut, want string }{
		"a block taken in":         {file: block, takeIn: "3", want: "林小满 王子涵 白露 | 3title"},
		"a block left out":         {file: block, leaveOut: "A3", want: "林小满 | 3title 4leaver 5leaver"},
		"a block, but for one":     {file: block, takeIn: "3", leaveOut: "4", want: "林小满 白露 | 3title 4left_out"},
		"one of a block":           {file: block, takeIn: "4", leaveOut: "3", want: "林小满 王子涵 | 3title 5leaver"},
		"each row of a block":      {file: block, takeIn: "4", leaveOut: "5", want: "林小满 王子涵 | 3title 5left_out"},
		"half of a block":          {file: block, takeIn: "4", want: "roster_list_may_have_left"},
		"a remark taken in":        {file: remark, takeIn: "3", want: "林小满 王子涵 |"},
		"a remark left out":        {file: remark, leaveOut: "3", want: "林小满 | 3leaver"},
		"several classes taken in": {file: classes, takeIn: "1", want: "六年级1班林小满 六年级2班苏念 | 1title 2title 5title 6header"},
		"several classes left out": {file: classes, leaveOut: "1", want: "roster_all_passed"},
		"a remark beside the name": {file: "学号,姓名 / 1,林小满 / 2,王子涵（已转出）", want: "林小满 | 3leaver"},
		"a note on one child":      {file: "学号,姓名 / 1,林小满 / 王子涵于9月转出 / 3,苏念", want: "林小满 苏念 | 3note"},
		"a graduating class":       {file: "班级,姓名 / 毕业班,林小满", want: "毕业班林小满 |"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := describeLines(c.file, ReadOptions{TakeIn: []string{c.takeIn}, LeaveOut: []string{c.leaveOut}}); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
