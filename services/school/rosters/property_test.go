package rosters

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"daka/services/testkit/testenv"
)

func pick[T any](t *rapid.T, label string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(t, label)
}

func drawPeople(t *rapid.T) []Person {
	people := make([]Person, rapid.IntRange(1, 12).Draw(t, "students"))
	for i := range people {
		people[i] = Person{
			School: pick(t, "school", "东湖小学", "St Mary's, East"), Class: pick(t, "class", "三年级1班", "3-2", "4B"),
			Number: fmt.Sprintf(pick(t, "number", "%03d", "S%d", "20260000000000%02d"), i+1),
			Name:   pick(t, "name", "李昊", "陈晓彤", "阿依古丽·买买提", "Ann O'Neil", `Li, "Bo"`),
		}
	}
	return people
}

// drawOfficeGrid lays people out as an office might, with columns that Daka doesn't need.
func drawOfficeGrid(t *rapid.T, people []Person) [][]string {
	order := rapid.Permutation([]int{0, 1, 2, 3, 4, 5}).Draw(t, "order")
	arranged := func(decorations []string, cells ...string) (row []string) {
		for _, column := range order {
			row = append(row, fmt.Sprintf(pick(t, "decoration", decorations...), cells[column]))
		}
		return row
	}
	grid := slices.Clone(pick(t, "title", nil, [][]string{{"2026年秋季学生名册"}}, [][]string{{"Roster"}, {""}, {"填表人：王老师"}}))
	header := arranged([]string{"%s", " %s ", "*%s", "%s（必填）", "%s:", "1.%s"},
		pick(t, "school", "学校", "学校名称", "SCHOOL"), pick(t, "class", "班级", "班 级", "Class Name"),
		pick(t, "number", "学号", "学籍号", "Student No.", "student_no"), pick(t, "name", "姓名", "学生姓名", "姓名 Name"), "家长姓名", "电话")
	grid = append(grid, header)
	for _, p := range people {
		if p.Name == "李昊" {
			p.Name = pick(t, "padding", "李昊", "李　昊", "李  昊")
		}
		grid = append(grid, arranged([]string{"%s", " %s", "%s　"}, p.School, p.Class, p.Number, p.Name, "某家长", "13000000000"))
		grid = append(grid, pick(t, "gap", nil, nil, [][]string{make([]string, len(order))}, [][]string{header})...)
	}
	return append(grid, pick(t, "footer", nil, [][]string{{"合计：12人"}}, [][]string{{""}, {"Total", "12"}})...)
}

func drawTextFile(t *rapid.T, grid [][]string) ([]byte, ReadOptions) {
	var text bytes.Buffer
	out := csv.NewWriter(&text)
	out.Comma, out.UseCRLF = pick(t, "separator", ',', '\t', ';', '|'), rapid.Bool().Draw(t, "crlf")
	testenv.Must(t, out.WriteAll(grid))
	var options ReadOptions
	chosen := pick[encoding.Encoding](t, "encoding",
		unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), simplifiedchinese.GB18030)
	if chosen == simplifiedchinese.GB18030 {
		options.Encoding = "gb18030"
	}
	file, err := chosen.NewEncoder().Bytes(text.Bytes())
	testenv.Must(t, err)
	return file, options
}

func workbookOf(t testenv.Failer, grid [][]string, name string, emptySheets ...string) []byte {
	book := excelize.NewFile()
	testenv.Must(t, book.SetSheetName("Sheet1", name))
	for i, row := range grid {
		testenv.Must(t, book.SetSheetRow(name, fmt.Sprint("A", i+1), &row))
	}
	for _, empty := range emptySheets {
		_, err := book.NewSheet(empty)
		testenv.Must(t, err)
	}
	file, err := book.WriteToBuffer()
	testenv.Must(t, err)
	return file.Bytes()
}

func TestAnOfficesFileGivesTheStudentsThatItLists(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		people := drawPeople(t)
		grid := drawOfficeGrid(t, people)
		file, options := drawTextFile(t, grid)
		if pick(t, "workbook", false, false, true) {
			file = workbookOf(t, grid, "名册", pick(t, "empty sheets", nil, []string{"Sheet2"})...)
		}
		if rows, err := rowsIn(file, options); err != nil || !slices.Equal(peopleOf(rows), people) {
			t.Fatalf("gives %v, %v\nwant %v\nof %q", peopleOf(rows), err, people, grid)
		}
	})
}

func TestALoneSheetsNameIsNotTakenForTheClass(t *testing.T) {
	t.Parallel()
	grid := [][]string{{"学号", "姓名"}, {"1", "张三"}}
	for _, file := range [][]byte{workbookOf(t, grid, "名册", "Sheet2", "Sheet3"), workbookOf(t, grid, "2026名册")} {
		if rows, err := rowsIn(file, ReadOptions{School: "一小", Class: "1班"}); err != nil || rows[0].Class != "1班" {
			t.Errorf("got %v, %v", rows, err)
		}
	}
}
