package tasks_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"daka/services/activity/tasks"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/platform/sheet"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

// bankFiles imports into one campaign's bank.
type bankFiles struct {
	*apptest.App
	campaign *model.Campaign
}

func (b bankFiles) plan(file string, options tasks.BankOptions) tasks.BankPlan {
	plan, err := b.Tasks.PlanBankImport(b.Ctx, access.Operator(), b.campaign, []byte(file), options)
	b.Must(err)
	return plan
}

func (b bankFiles) apply(plan tasks.BankPlan, skipBad bool) error {
	return b.Tasks.ImportBank(b.Ctx, access.Operator(), b.campaign, plan, skipBad, confirm.To(plan.Digest))
}

func (b bankFiles) stored() []model.BankQuestion {
	bank, err := b.DB.Bank(b.Ctx, b.campaign.ID)
	b.Must(err)
	return bank
}

func planInWords(plan tasks.BankPlan) string {
	var parts []string
	for _, q := range plan.New {
		parts = append(parts, q.Prompt+"["+strings.Join(q.Options, "/")+"]"+q.Right)
	}
	for _, fault := range plan.Problems {
		parts = append(parts, "!"+fault.Key)
	}
	for _, entry := range plan.Skipped {
		parts = append(parts, "-"+string(entry.Reason))
	}
	return strings.Join(parts, " ")
}

func exportTitle(key string) string {
	return strings.NewReplacer("task_right", "answer", "task_", "").Replace(key)
}

func asCSV(rows [][]any) string {
	var file bytes.Buffer
	out := sheet.NewCSV(&file)
	for _, row := range rows {
		out.Row(row...)
	}
	_ = out.Close()
	return file.String()
}

func TestABankIsReadAsEditorsWriteIt(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	files := bankFiles{app, app.Campaign(nil)}
	const columns, cell = "题目,答案,A,B,C,D\n", "题目,选项,答案\n"
	for _, c := range []struct{ name, file, want string }{
		{"a title and points", "消防题库\n题型,题干（必填）,选项1,选项2,正确选项,分值\n单选题,问,甲,乙,B,2", "问[甲/乙]B -title -score_column"},
		{"a contest's header", "竞赛题目,A项,B项,答案选项\n问,甲,乙,B", "问[甲/乙]B"},
		{"an English header", "Prompt text,Choice 1,Choice 2,Correct choice\nWho,Monet,Goya,2", "Who[Monet/Goya]B"},
		{"lettered options", columns + "问,C,A、鲸,B．蝠,（C）企鹅,D 豚", "问[鲸/蝠/企鹅/豚]C"},
		{"letters without marks", columns + "问,C,A鲸,B蝠,C企鹅", "问[鲸/蝠/企鹅]C"},
		{"letters that belong", columns + "一,A,A型血,B型血\n二,B,A类火灾,B超,C语言\n三,A,A. Lincoln,Grant",
			"一[A型血/B型血]A 二[A类火灾/B超/C语言]B 三[A. Lincoln/Grant]A"},
		{"letters out of order", columns + "问,A,B、甲,A、乙", "!task_options_misordered"},
		{"one cell", cell + "一,A.月 B.地 C.日,C\n二,A、甲B、乙,A\n三,甲|乙,2\n四,A 甲 B 乙,B", "一[月/地/日]C 二[甲/乙]A 三[甲/乙]B 四[甲/乙]B"},
		{"a letter within an option", cell + "问,A.维生素B、C B.钙 C.A、B都对,C", "问[维生素B、C/钙/A、B都对]C"},
		{"a skipped letter", cell + "问,A.甲 B.乙 D.丁,A", "!task_options_unclear"},
		{"options in the question", "题目,答案\n最大的是（ ） A.月 B.日,B", "最大的是（ ）[月/日]B"},
		{"answers in brackets", "题目,A,B\n1、最大的是（ B ）,月,日\n2.鲸是鱼。(×),,", "最大的是（ ）[月/日]B 鲸是鱼。（ ）[√/×]B"},
		{"an answer given twice", columns + "一（A）,A,甲,乙\n二（A）,B,甲,乙", "一（ ）[甲/乙]A !bank_answer_twice"},
		{"answers as text", columns + "一,乙,甲,乙\n二,甲、丙,甲,乙,丙\n三,B、乙,甲,乙\n四,错,正确,错误", "一[甲/乙]B 二[甲/乙/丙]AC 三[甲/乙]B 四[正确/错误]B"},
		{"a number or a text", columns + "一,2,2,3,4\n二,9,8,9", "二[8/9]B !bank_answer_ambiguous"},
		{"a number or an amount", columns + "一,2,2个,3个\n二,乙,甲,乙", "二[甲/乙]B !bank_answer_ambiguous"},
		{"an answer left in its text", cell + "一,A.甲 B.乙 答案：B,B\n二,A.甲 B.乙 答案：A,B", "一[甲/乙]B !bank_answer_twice"},
		{"a letter or a text", columns + "一,A,B,A\n二,乙,甲,乙", "二[甲/乙]B !bank_answer_ambiguous"},
		{"counting from zero", columns + "一,0,甲,乙\n二,1,甲,乙", "!bank_answer_from_zero !bank_answer_from_zero"},
		{"a marked option", "题目,选项1,选项2\n问,甲,乙(正确答案)", "问[甲/乙]B"},
		{"wrong answers", "题目,正确答案,错误答案1,错误答案2\n问,b,c,a", "问[a/b/c]B"},
		{"other kinds", "题型,题目,答案,A,B\n填空题,一,甲,甲\n,二,因为\n单选,三,AB,甲,乙", "!bank_answer_several -other_kind -no_options"},
		{"a header for each kind", "一、单选题\n题目,A,B,答案\n问,甲,乙,A\n二、判断题\n序号,题目,答案\n1,鲸是鱼,0",
			"问[甲/乙]A 鲸是鱼[√/×]B -title -no_question -unused_column"},
		{"a header of two rows", "题目,选项,,答案\n,A,B,\n问,甲,乙,B", "问[甲/乙]B"},
		{"no header", "1,天空的颜色,蓝,绿,A\n2,草的颜色,蓝,绿,B", "天空的颜色[蓝/绿]A 草的颜色[蓝/绿]B -unused_column"},
		{"no header, but kinds", "单选题,天空的颜色,B,绿,蓝\n判断题,鲸是鱼,错", "天空的颜色[绿/蓝]B 鲸是鱼[√/×]B"},
		{"no header, and answers as text", "天空的颜色,蓝,绿,蓝\n草的颜色,蓝,绿,绿", "天空的颜色[蓝/绿]A 草的颜色[蓝/绿]B"},
		{"no header, and answers as numbers", "天空的颜色,蓝,绿,1\n草的颜色,蓝,绿,2", "天空的颜色[蓝/绿]A 草的颜色[蓝/绿]B"},
		{"a row for each option", cell + "问,A.甲,B\n,B.乙,\n问,C.丙,B", "问[甲/乙/丙]B"},
		{"answers as headers", columns + "一,选项二,甲,乙\n二,A┋B,甲,乙", "一[甲/乙]B 二[甲/乙]AB"},
		{"a pasted document", "1.最大的是\nA.月\nB.日\n答案：B\n2.鲸是鱼\n答案：错", "最大的是[月/日]B 鲸是鱼[√/×]B"},
		{"several lines", columns + "\"柳绿\n燕回\",A,春,夏", "柳绿\n燕回[春/夏]A"},
		{"a question like a note", columns + "说明文的特点是,A,甲,乙", "说明文的特点是[甲/乙]A"},
		{"a gap", columns + "问,C,甲,,丙", "!cell_empty"},
		{"repeats", columns + "一,A,甲,乙\n一,B,乙,甲\n二,A,甲,乙\n二,B,甲,乙", "一[甲/乙]A !bank_answers_differ !bank_answers_differ -repeat"},
		{"unknown columns", "甲,乙\n丙,丁", "!bank_no_header"},
	} {
		app.Case(t, c.name, func(t *testing.T) {
			if got := planInWords(files.plan(c.file, tasks.BankOptions{})); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
	app.Case(t, "another encoding", func(t *testing.T) {
		_, err := app.Tasks.PlanBankImport(app.Ctx, access.Operator(), files.campaign, []byte("a\xff\xc0"), tasks.BankOptions{})
		apptest.Refused(t, err, "bad_encoding")
	})
	app.Case(t, "mapped columns", func(t *testing.T) {
		headers, err := tasks.ParseMappings(map[string]string{"header_row_1": "1", "column_1_question": "1", "column_1_right": "0"})
		app.Must(err)
		if got := planInWords(files.plan("判,述\n错,鲸是鱼", tasks.BankOptions{Headers: headers})); got != "鲸是鱼[√/×]B" {
			t.Errorf("got %q", got)
		}
	})
	app.Case(t, "a sheet for each kind", func(t *testing.T) {
		book := excelize.NewFile()
		for name, rows := range map[string][][]any{
			"判断题": {{"题干", "答案"}, {"鲸是鱼", "错"}}, "填空题": {{"题干", "答案"}, {"鲸__鱼", "是"}}, "填写说明": {{"每题一行"}},
		} {
			_, err := book.NewSheet(name)
			app.Must(err)
			for i, row := range rows {
				app.Must(book.SetSheetRow(name, fmt.Sprint("A", i+1), &row))
			}
		}
		file, err := book.WriteToBuffer()
		app.Must(err)
		plan := files.plan(file.String(), tasks.BankOptions{})
		if got := planInWords(plan); got != "鲸是鱼[√/×]B -other_kind" || len(plan.Sheets) != 3 {
			t.Errorf("got %q from %+v", got, plan.Sheets)
		}
	})
}

func TestAPreviewSaysThatAWorkbooksPicturesAreLeftOut(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	book := excelize.NewFile()
	app.Must(book.SetSheetRow("Sheet1", "A1", &[]string{"题目", "答案"}))
	app.Must(book.SetSheetRow("Sheet1", "A2", &[]string{"图中是灭火器", "对"}))
	var drawn bytes.Buffer
	app.Must(png.Encode(&drawn, image.NewGray(image.Rect(0, 0, 1, 1))))
	app.Must(book.AddPictureFromBytes("Sheet1", "C2", &excelize.Picture{Extension: ".png", File: drawn.Bytes()}))
	file, err := book.WriteToBuffer()
	app.Must(err)
	if got := planInWords(bankFiles{app, app.Campaign(nil)}.plan(file.String(), tasks.BankOptions{})); got != "图中是灭火器[√/×]A -pictures" {
		t.Errorf("got %q", got)
	}
}

func TestImportingABankAgainAddsOnlyWhatIsMissing(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		files := bankFiles{app, app.Campaign(nil)}
		const header = "题目,答案,A,B\n"
		file := header + "=1+1,A,-2,@3\n鲸是鱼,错\n\"柳绿\n燕回\",B,夏,春\n坏题,E,甲,乙\n"
		plan := files.plan(file, tasks.BankOptions{})
		apptest.Refused(t, files.apply(plan, false), "bank_file_has_errors")
		app.Must(files.apply(plan, true))
		apptest.Refused(t, files.apply(plan, true), "bank_file_overtaken")

		struck := files.stored()[1]
		struck.Struck = true
		encoded, err := store.EncodeQuestion(struck)
		app.Must(err)
		app.Must(app.DB.Write(app.Ctx, func(tx *store.Tx) error { return tx.SaveBankQuestion(app.Ctx, encoded) }))
		export, err := app.Tasks.ExportBank(app.Ctx, access.Operator(), files.campaign, false, exportTitle)
		app.Must(err)
		for name, again := range map[string]string{"the file": file, "the export": asCSV(export.Rows)} {
			if plan := files.plan(again, tasks.BankOptions{}); len(plan.New)+len(plan.OtherKey) > 0 || plan.Known < 2 {
				t.Errorf("%s again: %+v", name, plan)
			}
		}
		other := bankFiles{app, app.Campaign(map[string]string{"slug": "other"})}
		if got := planInWords(other.plan(asCSV(export.Rows), tasks.BankOptions{})); got != "=1+1[-2/@3]A 柳绿\n燕回[夏/春]B" {
			t.Errorf("another campaign gets %q", got)
		}
		if plan := files.plan(header+"=1+1,A,@3,-2\n", tasks.BankOptions{}); len(plan.OtherKey) != 1 || len(plan.New) != 0 {
			t.Errorf("another answer: %+v", plan)
		}

		var long strings.Builder
		for i := range model.MaxBank {
			fmt.Fprintf(&long, "问%d,对\n", i)
			if i == 1200 {
				app.Must(files.apply(files.plan(header+long.String(), tasks.BankOptions{}), false))
			}
		}
		_, err = app.Tasks.PlanBankImport(app.Ctx, access.Operator(), files.campaign, []byte(header+long.String()), tasks.BankOptions{})
		apptest.Refused(t, err, "bank_file_overfills")
		if bank := files.stored(); len(bank) != 1204 || bank[1203].Prompt != "问1200" {
			t.Errorf("the bank has %d questions", len(bank))
		}
	})
}

func TestATaskFileGetsHelpWithOptionsAndDates(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	q := quiz{App: app, campaign: app.Campaign(nil)}
	app.Must(q.load("日期,题目,答案,A,B\n2026-12-11,问,A,A、鲸,B、蝠\n", true))
	app.Must(q.load("日期,题目,答案,选项\n2026-12-12,问,A,A.鲸 B.蝠\n", true))
	stored, err := app.DB.Tasks(app.Ctx, q.campaign.ID, q.campaign.First, q.campaign.Last)
	app.Must(err)
	for _, task := range stored {
		if options := task.Questions[0].Options; !slices.Equal(options, []string{"鲸", "蝠"}) || len(stored) != 2 {
			t.Errorf("%s has %q", task.Day, options)
		}
	}
	apptest.Refused(t, q.load("题目,答案\n鲸是鱼,错\n", true), "task_file_undated")
	apptest.Refused(t, q.load("日期,任务\n46401,读\n", true), "task_cell_serial")
}

func TestAnExportTooLargeForOneFileIsSplitBetweenTasks(t *testing.T) {
	t.Parallel()
	rows, long := [][]any{{"date", "text", "link", "credits", "question"}}, strings.Repeat("题", 2000)
	for i := range 40 * tasks.MaxPool {
		if rows = append(rows, []any{"", "", "", "", long}); i%tasks.MaxPool == 0 {
			rows[i+1][3] = 2
		}
	}
	parts, total := tasks.Parts(rows), 0
	for _, part := range parts {
		if total += len(part) - 1; part[0][0] != "date" || part[1][3] != 2 || len(part)*len(long) > 28<<20 {
			t.Errorf("a part of %d rows begins with %v", len(part), part[1][:4])
		}
	}
	if len(parts) != 3 || total != len(rows)-1 {
		t.Errorf("%d parts hold %d rows", len(parts), total)
	}
}
