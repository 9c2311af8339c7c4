package tasks

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/testkit/testenv"
)

func winter() *model.Campaign {
	campaign := &model.Campaign{}
	campaign.First, _ = civil.ParseDay("2026-12-01")
	campaign.Last, _ = civil.ParseDay("2027-01-31")
	return campaign
}

func TestQuestionsReadAsTheWorkbookShowsThem(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"tasks-as-shown.xlsx": `[{"The Moon is a planet." ["TRUE" "FALSE"] "B"} {"2.996 保留两位小数是？" ["3.00" "2.99" "2.90"] "A"} ` +
			`{"一半是？" ["1/2" "1/4" "1 1/2"] "A"}]`,
		"tasks-superscript.xlsx": `[{"10² = ?" ["100" "20" "102"] "A"}]`,
	} {
		t.Run(name, func(t *testing.T) {
			file, err := os.ReadFile("testdata/" + name)
			testenv.Must(t, err)
			found, err := readFile(t.Context(), winter(), file, "")
			testenv.Must(t, err)
			var questions []string
			for _, question := range found.tasks[0].Questions {
				questions = append(questions, fmt.Sprintf("{%q %q %q}", question.Prompt, question.Options, question.Right))
			}
			if got := fmt.Sprint(questions); got != want {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestFormattedDatesAndNumbersAreParsed(t *testing.T) {
	t.Parallel()
	book := excelize.NewFile()
	testenv.Must(t, errors.Join(
		book.SetSheetRow("Sheet1", "A1", &[]any{"date", "text", "credits", "attempts"}),
		book.SetSheetRow("Sheet1", "A2", &[]any{time.Date(2026, 12, 5, 0, 0, 0, 0, time.UTC), "Read.", 1000, 3})))
	for cell, code := range map[string]string{"A2": "m.d", "C2": "#,##0.00", "D2": "0.000"} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
		testenv.Must(t, errors.Join(err, book.SetCellStyle("Sheet1", cell, cell, style)))
	}
	file, err := book.WriteToBuffer()
	testenv.Must(t, err)
	found, err := readFile(t.Context(), winter(), file.Bytes(), "")
	testenv.Must(t, err)
	if got := found.tasks[0]; got.Day.String() != "2026-12-05" || got.Credits != 1000 || got.Attempts != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestAFileOfMoreTextThanAnyCampaignNeedsIsRefused(t *testing.T) {
	t.Parallel()
	page := "<table><td rowspan=1000>" + strings.Repeat("a", 30_000) + strings.Repeat("<tr><td>1", 999)
	_, err := readFile(t.Context(), winter(), []byte(page), "")
	if !problem.Is(err, problem.TooLarge) {
		t.Errorf("got %v", err)
	}
}

func FuzzReadFile(f *testing.F) {
	f.Add([]byte("十二月\n日期,任务说明,链接,分值,次数,题目,答案,A,B,C\n2026/12/1,读,https://example.com,2.0,2,问,ｂ,甲,乙,\n2026年12月1日,,,,,二,A,1,2,3\n"))
	f.Fuzz(func(t *testing.T, file []byte) {
		found, err := readFile(t.Context(), winter(), file, "")
		if err != nil {
			if problem.All(err) == nil {
				t.Errorf("the refusal has no message: %v", err)
			}
			return
		}
		for _, task := range found.tasks {
			var check input.Checker
			FormOf(task).parse(&check)
			if err := check.Problems.Err(); err != nil || !winter().Includes(task.Day) {
				t.Errorf("the form wouldn't take %+v: %v", task, err)
			}
		}
	})
}
