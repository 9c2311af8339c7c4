package tasks

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/testkit/testenv"
)

// workbookOf takes a name and the lines for each sheet. A name that begins with a dot is hidden.
func workbookOf(t *testing.T, sheets ...string) []byte {
	t.Helper()
	book := excelize.NewFile()
	for i := 0; i < len(sheets); i += 2 {
		name, hidden := strings.CutPrefix(sheets[i], ".")
		_, err := book.NewSheet(name)
		testenv.Must(t, err)
		for number, line := range strings.Split(sheets[i+1], "\n") {
			cells := strings.Split(strings.ReplaceAll(line, "@", "2026-12-0"), ",")
			testenv.Must(t, book.SetSheetRow(name, fmt.Sprint("A", number+1), &cells))
		}
		testenv.Must(t, book.SetSheetVisible(name, !hidden))
	}
	file, err := book.WriteToBuffer()
	testenv.Must(t, err)
	return file.Bytes()
}

// summaryOf summarises a file's errors, or else its tasks and what was skipped.
func summaryOf(t *testing.T, divisions model.Divisions, file []byte) string {
	t.Helper()
	campaign := winter()
	campaign.Divisions = divisions
	found, err := readFile(t.Context(), campaign, file, "")
	var parts []string
	if err != nil {
		for _, fault := range problem.All(err) {
			parts = append(parts, fmt.Sprintf("%s!%d %s", fault.Sheet, fault.Row, fault.Key))
		}
		return strings.Join(parts, "; ")
	}
	for _, task := range found.tasks {
		day := task.Day.String()[9:]
		parts = append(parts, fmt.Sprintf("%s[%s] %s %d×%d", day, task.Division, task.Text, len(task.Questions), task.Credits))
	}
	for _, part := range found.skipped {
		parts = append(parts, fmt.Sprintf("%s!%d(%s) %s", part.Sheet, part.Line, part.Text, part.Reason))
	}
	return strings.Join(parts, "; ")
}

func TestEverySheetColumnAndRowIsAccountedFor(t *testing.T) {
	t.Parallel()
	const plain, divided = "日期,任务\n@1,读", "1[低年级] 甲 0×2; 1[高年级] 乙 0×2"
	divisions := model.Divisions{{Name: "低年级", From: 1, To: 3}, {Name: "高年级", From: 4, To: 6}}
	for name, test := range map[string]struct {
		sheets []string
		want   string
	}{
		"a sheet of unknown headers": {[]string{"a", plain, "b", "哪天,做什么\n@2,写"}, "b!0 column_missing"},
		"a sheet with only its date": {[]string{"a", plain, "b", "日期,做什么\n@2,写"}, "b!1 task_no_content"},
		"a sheet without a header":   {[]string{"a", plain, "b", "@2,写"}, "b!0 column_missing"},
		"sheets that hold no tasks": {
			[]string{"a", plain, "填写说明", "日期,年份在前", "示例", "日期,任务\n@2,写", ".旧", plain},
			"1[] 读 0×2; 填写说明!0() no_task; 示例!0() example; 旧!0() hidden",
		},
		"a column headed 年级":         {[]string{"a", "日期,年级,任务\n@1,低年级,甲\n@1,高年级组,乙"}, divided},
		"divisions by their grades":  {[]string{"a", "date,grade,text\n@1,一至三年级,甲\n@1,Grades 4-6,乙"}, divided},
		"one grade of a division":    {[]string{"a", "日期,年级,任务\n@1,三年级,甲"}, "a!2 task_cell_division"},
		"divisions headed otherwise": {[]string{"a", "日期,分类,任务\n@1,低年级,甲\n@1,高年级,乙"}, "a!1 task_column_division"},
		"a sheet for each division":  {[]string{"低年级", "日期,任务\n@1,甲", "4-6年级", "日期,组别,任务\n@1,,乙"}, divided},
		"a sheet for one grade":      {[]string{"三年级", plain}, "三年级!0 task_heading_division"},
		"a division in the title":    {[]string{"a", "高年级每日任务\n" + plain}, "a!1 task_heading_division"},
		"a division between rows":    {[]string{"a", plain + "\n高年级\n@2,写"}, "a!3 task_heading_division"},
		"a title that rows overrule": {[]string{"a", "各年级任务\n日期,组别,任务\n@1,全体,读"}, "1[] 读 0×2; a!1(各年级任务) title"},
		"a division once per block": {
			[]string{"a", "日期,组别,任务\n@1,低年级,甲\n@2,,乙\n@1,高年级,丙\n@2,,丁"}, "a!3 task_division_gap",
		},
		"everyone after the divisions": {
			[]string{"a", "日期,组别,任务\n@1,低年级,甲\n@1,高年级,乙\n@1,,读"}, "1[] 读 0×2; " + divided,
		},
		"an unknown column":        {[]string{"a", "日期,任务,材料\n@1,读,静夜思"}, "a!1 task_column_unknown"},
		"two columns of one thing": {[]string{"a", "日期,任务,内容\n@1,读,静夜思"}, "a!1 task_column_unknown"},
		"a column without header":  {[]string{"a", plain + ",静夜思"}, "a!1 task_column_untitled"},
		"columns of notes, and an empty one": {
			[]string{"a", "序号,日期,任务,材料,备注\n1,@1,读,,待审"}, "1[] 读 0×2; a!0(序号) notes_column; a!0(备注) notes_column",
		},
		"a list above a wider one": {[]string{"a", plain + "\n题目,答案,日期\n鲸是鱼,错,@2"}, "a!1 task_above_header"},
		"credits on a row of their own": {
			[]string{"a", "日期,题目,答案,分值\n@1,,,5\n@1,鲸是鱼,错\n@2,,,5\n@3"}, "1[]  1×5; a!4(2026-12-02 5) no_task",
		},
		"an explanation of nothing": {[]string{"a", "日期,任务,解析\n@1,读,因为"}, "a!2 column_missing"},
		"a title and a footnote": {
			[]string{"a", "十二月\n" + plain + "\n日期,任务\n说明：低年级由家长陪同"}, "1[] 读 0×2; a!1(十二月) title; a!5(说明：低年级由家长陪同) no_task",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := summaryOf(t, divisions, workbookOf(t, test.sheets...)); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestGradesAreNotMergedInACampaignWithoutDivisions(t *testing.T) {
	t.Parallel()
	const list = "日期,题目,答案\n@1,鲸是鱼,错"
	for name, c := range map[string]struct {
		sheets []string
		want   string
	}{
		"one sheet named for a grade": {sheets: []string{"三年级", list}, want: "1[]  1×2"},
		"a column of grades":          {sheets: []string{"a", "日期,年级,任务\n@1,三年级,读"}, want: "a!2 task_cell_division"},
		"a sheet for each grade": {
			sheets: []string{"一年级", list, "二年级", list}, want: "一年级!0 task_heading_division; 二年级!0 task_heading_division",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := summaryOf(t, nil, workbookOf(t, c.sheets...)); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestASecondSheetWithOtherHeadersIsRead(t *testing.T) {
	t.Parallel()
	file, err := os.ReadFile("testdata/two-sheets.xlsx")
	testenv.Must(t, err)
	if got := summaryOf(t, nil, file); got != "2[]  1×2; 3[]  2×2" {
		t.Errorf("got %s", got)
	}
}
