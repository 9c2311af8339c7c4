package tasks

import (
	"slices"
	"strings"

	"daka/services/platform/sheet"
)

// columns lists a task file's columns in export order. It has one option too many, so that an extra option is refused rather than lost.
var columns = slices.Concat([]sheet.Column{
	{Key: dayField, Names: []string{"日期", "任务日期", "打卡日期", "date", "day"}, Required: true},
	{Key: textField, Names: []string{"任务说明", "任务内容", "任务", "说明", "内容", "text", "task", "description"}, Telling: true},
	{Key: linkField, Names: []string{"链接", "文章链接", "网址", "link", "url", "article"}, Telling: true},
	{Key: creditsField, Names: []string{
		"每题积分", "每题学分", "每题分值", "每题得分", "分值", "积分", "学分", "分数",
		"creditsperrightanswer", "creditsperanswer", "credits", "points", "score",
	}, Telling: true},
	{Key: attemptsField, Names: []string{"答题次数", "作答次数", "次数", "attempts", "tries"}, Telling: true},
	{Key: promptField, Names: []string{"题目", "问题", "题干", "试题", "题目内容", "问题内容", "试题内容", "question"}, Telling: true},
	{Key: rightField, Names: []string{
		"正确答案", "正确选项", "标准答案", "参考答案", "答案", "rightanswer", "correctanswer", "answer", "correct",
	}, Telling: true},
}, optionColumns(), laterColumns, []sheet.Column{
	// All options in one cell. No export has this column.
	{Key: optionsField, Names: strings.Fields("选项 选项内容 试题选项 题目选项 备选答案 备选项 可选项 候选项 選項 options choices"), Telling: true, Aside: true},
})

// laterColumns follow the options. Export leaves them out, and ExportAll includes them.
var laterColumns = []sheet.Column{
	{Key: divisionField, Names: []string{
		"组别", "分组", "学段", "組別", "division", "年级组", "年级段", "年段", "适用年级", "年级", "年級", "grades", "grade", "group",
	}},
	{Key: drawField, Names: []string{"抽题数", "抽题数量", "抽题", "每次题数", "抽題數", "draw"}, Telling: true},
	{Key: explanationField, Names: []string{"解析", "答案解析", "题目解析", "解释", "explanation"}, Telling: true},
	{Key: fixedField, Names: []string{"固定选项", "fixedoptions", "fixed"}},
	{Key: struckField, Names: []string{"作废", "是否作废", "struck"}},
	{Key: idField, Names: []string{"题目标识", "id"}},
}

// contentFields are the columns that give a task content. A task needs at least one of them.
var contentFields = []string{textField, linkField, promptField}

// notesColumn matches the only headers that an import may skip, because their columns can't affect a task.
var notesColumn = sheet.Column{Names: strings.Fields(`备注 题目标识 序号 题号 编号 星期 题型 类型 难度 分类 标签 知识点 来源 出处 出题人 审核人
	note notes remark remarks comment comments no number id weekday type difficulty category topic tag tags source author`)}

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
