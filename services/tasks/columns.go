package tasks

import (
	"slices"
	"strings"

	"daka/services/sheet"
)

// columns are in the order of an export. They include one option too many, so that it is refused rather than lost.
var columns = slices.Concat([]sheet.Column{
	{Key: dayField, Names: []string{"日期", "任务日期", "打卡日期", "date", "day"}, Required: true},
	{Key: textField, Names: []string{"任务说明", "任务内容", "任务", "说明", "内容", "text", "task", "description"}, Telling: true},
	{Key: linkField, Names: []string{"链接", "文章链接", "网址", "link", "url", "article"}, Telling: true},
	{Key: creditsField, Names: []string{
		"每题积分", "每题学分", "每题分值", "每题得分", "分值", "积分", "学分", "分数",
		"creditsperrightanswer", "creditsperanswer", "credits", "points", "score",
	}},
	{Key: attemptsField, Names: []string{"答题次数", "作答次数", "次数", "attempts", "tries"}},
	{Key: promptField, Names: []string{"题目", "问题", "题干", "question"}, Telling: true},
	{Key: rightField, Names: []string{"正确答案", "正确选项", "答案", "rightanswer", "correctanswer", "answer", "correct"}, Telling: true},
}, optionColumns(), laterColumns)

var laterColumns = []sheet.Column{
	{Key: divisionField, Names: []string{"组别", "分组", "学段", "組別", "division"}},
	{Key: drawField, Names: []string{"抽题数", "抽题数量", "抽题", "每次题数", "抽題數", "draw"}},
	{Key: explanationField, Names: []string{"解析", "答案解析", "题目解析", "解释", "explanation"}},
	{Key: fixedField, Names: []string{"固定选项", "fixedoptions", "fixed"}},
	{Key: struckField, Names: []string{"作废", "是否作废", "struck"}},
}

func optionColumn(index int) string { return "task_option_" + strings.ToLower(Letter(index)) }

func optionColumns() []sheet.Column {
	options := make([]sheet.Column, MaxOptions+1)
	for i := range options {
		letter, number := strings.ToLower(Letter(i)), string(rune('1'+i))
		names := []string{"选项" + letter, "option" + letter, letter, "选项" + number, "option" + number}
		options[i] = sheet.Column{Key: optionColumn(i), Names: names, Telling: true}
	}
	return options
}
