package tasks

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"daka/services/activity/tasks/internal/choices"
	"daka/services/platform/input"
	"daka/services/platform/sheet"
)

// The keys of the columns that only a bank's file has.
const (
	kindField    = "task_kind"
	pictureField = "task_picture"
)

func named(key, names string) sheet.Column {
	return sheet.Column{Key: key, Names: strings.Fields(names)}
}

func taskColumn(key, moreNames string) sheet.Column {
	known := columns[slices.IndexFunc(columns, func(c sheet.Column) bool { return c.Key == key })]
	return sheet.Column{Key: key, Names: slices.Concat(known.Names, strings.Fields(moreNames))}
}

var (
	// kindTitles may head the column of questions.
	kindTitles = []string{"单选题", "多选题", "判断题", "选择题"}
	bankPrompt = taskColumn(promptField, `大题题干 试题题干 题干内容 题目题干 题目名称 试题名称 题目标题 试题标题 题目描述 问题描述 试题描述 试题正文
		试题题目 考题 考题内容 题面 题目及选项 題目 問題 題幹 試題 单选题题目 多选题题目 判断题题目 选择题题目 判断题内容
		竞赛题目 竞赛试题 竞答题目 比赛题目 考试题目 测试题目 questions questiontext stem prompt prompttext 标题 内容 title `+strings.Join(kindTitles, " "))
	// wrongOption heads the other options of a file whose answer is the text of the right one.
	wrongOption = regexp.MustCompile(`(?i)^(错误答案|错误选项|干扰项|干扰选项|(wrong|incorrect) ?(answer)?|distractor) ?[\dA-H一二三四五六七]?$`)
	// bankColumns has the options first, since 答案A and 选项(A) would also pass for the answer and for all options.
	bankColumns = slices.Concat(bankOptionColumns(), []sheet.Column{
		bankPrompt,
		taskColumn(rightField, `试题答案 题目答案 答案选项 正确项 正确答案序号 答案序号 正解 正確答案 正確選項
			correctoption correctchoice key answerkey answers`),
		taskColumn(optionsField, ""),
		taskColumn(explanationField, "试题解析 答案解释 答案说明 解析说明 解析内容 详解 答题解析 解答 analysis rationale feedback"),
		named(kindField, "题型 题目类型 试题类型 试题题型 问题类型 题类 題型 questiontype 类型 type kind"),
		taskColumn(divisionField, "适用组别 参赛组别 适用学段"), taskColumn(fixedField, ""), taskColumn(struckField, ""),
		named(pictureField, "图片 题目图片 题干图片 配图 插图 picture image"),
	})
	// scoreColumn matches the headers of points and difficulty, which editors expect to have an effect.
	scoreColumn = named("", "分值 分数 得分 积分 题目分值 试题分数 每题分值 难度 难易度 难易程度 难度系数 试题难度 points score marks difficulty")
)

func bankOptionColumns() []sheet.Column {
	options := optionColumns()
	for i := range options {
		for _, mark := range []string{strings.ToLower(Letter(i)), strconv.Itoa(i + 1), string([]rune("一二三四五六七八九")[i])} {
			for _, name := range []string{"选项_", "_选项", "_项", "選項_", "答案_", "备选答案_", "备选项_", "可选项_", "选择_", "候选项_", "choice_", "answer_"} {
				options[i].Names = append(options[i].Names, strings.Replace(name, "_", mark, 1))
			}
		}
	}
	return options
}

// BankColumnKeys lists the columns that staff can map.
func BankColumnKeys() []string {
	keys := []string{promptField, rightField, optionsField}
	for i := range MaxOptions {
		keys = append(keys, optionColumn(i))
	}
	return append(keys, explanationField, kindField, divisionField, fixedField, struckField)
}

// bankHeader says how to read the rows below it.
type bankHeader struct {
	sheet.Header
	titles sheet.Row
	wrong  []int  // the columns of wrong options
	twice  string // the key of a column that two cells name alike
}

func cellAt(row sheet.Row, index int) string {
	if index < 0 || index >= len(row.Cells) {
		return ""
	}
	return input.Tidy(row.Cells[index])
}

// mayHead cheaply rules out most cells as the header of a column whose names each hold one of the words.
func mayHead(cell string, words ...string) bool {
	start := strings.ToLower(cell[:min(len(cell), 36)])
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(start, word) })
}

// headerOf reads a row as a header. It is one if it names the question's column, and nothing says that it is a question.
func headerOf(row sheet.Row) (header bankHeader, found bool) {
	namesAnswer := slices.ContainsFunc(row.Cells, func(cell string) bool { return mayHead(cell, "答案", "选项") })
	headsPrompt := func(cell string) bool {
		if !namesAnswer && slices.Contains(kindTitles, strings.TrimSpace(cell)) { // more likely a question's kind
			return false
		}
		return mayHead(cell, "题", "題", "内容", "question", "stem", "prompt", "title") && bankPrompt.Heads(cell)
	}
	if !slices.ContainsFunc(row.Cells, headsPrompt) {
		return header, false
	}
	header = namedColumns(row)
	_, answered := header.Columns[rightField]
	_, listed := header.Columns[optionsField]
	_, second := header.Columns[optionColumn(1)]
	isKind := kindOf(cellAt(row, header.Columns[promptField])) != kindUnknown
	return header, answered || listed || len(header.wrong) > 0 || !isKind && (second || !holdsKey(row))
}

func holdsKey(row sheet.Row) bool { return slices.ContainsFunc(row.Cells, isKey) }

func namedColumns(row sheet.Row) bankHeader {
	header := bankHeader{Header: sheet.HeaderAt(row), titles: row}
	rest := sheet.Row{Number: row.Number, Cells: slices.Clone(row.Cells)}
	for index := range row.Cells {
		if wrongOption.MatchString(input.Narrow(row.Cells[index])) {
			header.wrong, rest.Cells[index] = append(header.wrong, index), ""
		}
	}
	for _, column := range bankColumns {
		found, twice := rest.Find(column)
		if found < 0 {
			continue
		}
		header.Columns[column.Key], rest.Cells[found] = found, ""
		if twice && column.Key != optionsField && column.Key != pictureField {
			header.twice = column.Key
		}
	}
	// One title may be merged over the options' columns, or repeated on each.
	_, lettered := header.Columns[optionColumn(0)]
	if first, has := header.Columns[optionsField]; has && !lettered {
		count := 1
		for count <= MaxOptions && slices.Contains([]string{"", cellAt(row, first)}, cellAt(row, first+count)) {
			count++
		}
		for i := range count {
			if count > 1 {
				header.Columns[optionColumn(i)] = first + i
			}
		}
	}
	return header
}

// withLetters joins the second row of a header, which letters the options' columns. It reports false for any other row.
func (h bankHeader) withLetters(row sheet.Row) (bankHeader, bool) {
	at := h.Columns[promptField]
	if title := cellAt(row, at); row.Number != h.Row+1 || title != "" && title != cellAt(h.titles, at) {
		return h, false
	}
	joined := sheet.Row{Number: row.Number, Cells: make([]string, max(len(row.Cells), len(h.titles.Cells)))}
	for i := range joined.Cells {
		joined.Cells[i] = cmp.Or(cellAt(row, i), cellAt(h.titles, i))
	}
	if _, lettered := namedColumns(row).Columns[optionColumn(1)]; !lettered {
		return h, false
	}
	return namedColumns(joined), true
}

// isExport reports whether the header is that of an export, whose questions are already as they should be asked.
func (h bankHeader) isExport() bool {
	for i, key := range bankExportKeys() {
		if at, has := h.Columns[key]; !has || at != i {
			return false
		}
	}
	return true
}

func (h bankHeader) uses(index int) bool {
	return slices.Contains(h.wrong, index) || slices.Contains(slices.Collect(maps.Values(h.Columns)), index)
}

func isKey(cell string) bool {
	const longestKey = 60 // bytes
	if len(cell) > longestKey {
		return false
	}
	bare := bareAnswer(cell)
	return answerLetters.MatchString(bare) || truthOf(bare) != ""
}

var serialOrDate = regexp.MustCompile(`^第?[\d\-/.:、 年月日]+题?$`)

// columnTally counts the kinds of cell in a column of a sheet without a header.
type columnTally struct{ filled, keys, asides, lettered, bytes int }

func (t columnTally) mostly(count int) bool { return t.filled > 0 && 5*count >= 4*t.filled }

func tallyColumns(rows []sheet.Row) (tallies []columnTally, kinds int) {
	kinds = -1
	for _, row := range rows {
		for i := range row.Cells {
			if i == len(tallies) {
				tallies = append(tallies, columnTally{})
			}
			cell, t := cellAt(row, i), &tallies[i]
			if cell == "" {
				continue
			}
			t.filled++
			t.bytes += len(cell)
			switch label, _ := choices.Label(cell); {
			case isKey(cell):
				t.keys++
			case len(cell) <= len("不定项选择题") && kindOf(cell) != kindUnknown:
				t.asides, kinds = t.asides+1, i
			case serialOrDate.MatchString(cell):
				t.asides++
			case label >= 0:
				t.lettered++
			}
		}
	}
	return tallies, kinds
}

// guessHeader works out the columns of a sheet without a header. It gives up if more than one column could hold the answers.
func guessHeader(rows []sheet.Row) (header bankHeader, found bool) {
	const sampled = 200
	header.Columns = map[string]int{}
	wide := slices.DeleteFunc(slices.Clone(rows[:min(len(rows), sampled)]), func(row sheet.Row) bool { return filledCells(row) < 2 })
	if len(wide) == 0 || 4*len(wide) < min(len(rows), sampled) && len(rows) > 8 {
		header.Columns[promptField] = len(rows[0].Cells) - 1
		return header, len(wide) == 0 && slices.ContainsFunc(rows, func(row sheet.Row) bool {
			text := textOf(row)
			_, answer, _ := cutTrailing(text)
			return isKey(answer) || bracketedAnswer.MatchString(text)
		})
	}
	tallies, kinds := tallyColumns(wide)
	prompt := slices.IndexFunc(tallies, func(t columnTally) bool { return 2*t.filled > len(wide) && !t.mostly(t.asides+t.keys) })
	answer := -1
	for i, t := range tallies {
		if 2*t.filled >= len(wide) && t.mostly(t.keys) {
			if answer >= 0 {
				return header, false
			}
			answer = i
		}
	}
	if prompt >= 0 && answer < 0 {
		answer = unletteredAnswers(wide, prompt+1, len(tallies))
	}
	if prompt < 0 || answer < 0 && !bracketedAnswer.MatchString(cellAt(wide[len(wide)-1], prompt)) {
		return header, false
	}
	header.Columns[promptField] = prompt
	if answer >= 0 {
		header.Columns[rightField] = answer
	}
	if kinds >= 0 && tallies[kinds].mostly(tallies[kinds].asides) {
		header.Columns[kindField] = kinds
	}
	var options []int
	for i := prompt + 1; i < len(tallies) && (i != answer || len(options) == 0); i++ {
		if !header.uses(i) && (tallies[i].filled > 0 || len(options) > 0) {
			options = append(options, i)
		}
	}
	if len(options) > 0 && answer < options[0] { // nothing marks where the options end
		if options = lettered(options, tallies); options == nil {
			return header, false
		}
	}
	if len(options) == 1 {
		header.Columns[optionsField] = options[0]
		return header, true
	}
	for i, index := range options[:min(len(options), MaxOptions+1)] {
		header.Columns[optionColumn(i)] = index
	}
	return header, true
}

// unletteredAnswers returns the only column whose cells each repeat another cell of their row, or else the only one of small numbers that
// vary, as points seldom do. It returns -1 if there is none.
func unletteredAnswers(rows []sheet.Row, from, to int) int {
	var repeating, numbered []int
	for i := from; i < min(to, from+2*MaxOptions); i++ {
		repeats, numbers, seen := 0, 0, map[string]bool{}
		for _, row := range rows {
			cell := cellAt(row, i)
			if cell != "" && (slices.Contains(row.Cells[:i], row.Cells[i]) || slices.Contains(row.Cells[i+1:], row.Cells[i])) {
				repeats++
			}
			if answerNumbers.MatchString(cell) && lettersByNumber(cell, to-from-1) != "" {
				numbers, seen[cell] = numbers+1, true
			}
		}
		if 10*repeats >= 9*len(rows) {
			repeating = append(repeating, i)
		}
		if 10*numbers >= 9*len(rows) && len(seen) > 1 {
			numbered = append(numbered, i)
		}
	}
	switch {
	case len(repeating) == 1:
		return repeating[0]
	case len(repeating) == 0 && len(numbered) == 1:
		return numbered[0]
	default:
		return -1
	}
}

// lettered returns those of a row's last columns that hold options, or none if the last may as well hold explanations or points.
func lettered(columns []int, tallies []columnTally) []int {
	first, last := tallies[columns[0]], tallies[columns[len(columns)-1]]
	if first.mostly(first.lettered) {
		return slices.DeleteFunc(columns, func(i int) bool { return 2*tallies[i].lettered <= tallies[i].filled })
	}
	if len(columns) == 1 || last.bytes*first.filled > 2*(first.bytes+3*first.filled)*last.filled ||
		last.mostly(last.asides) && !first.mostly(first.asides) {
		return nil
	}
	return columns
}

func filledCells(row sheet.Row) (count int) {
	for _, cell := range row.Cells {
		if strings.TrimSpace(cell) != "" {
			count++
		}
	}
	return count
}

// questionKind is what a file says that a question is.
type questionKind int

const (
	kindUnknown questionKind = iota
	kindSingle
	kindChoice
	kindTruth
	kindOther // one that can't be asked
)

var kindWords = []struct {
	kind  questionKind
	words *regexp.Regexp
}{
	{kindOther, regexp.MustCompile(`(?i)填空|简答|簡答|问答题|^问答$|论述|名词解释|计算题|作文|主观|排序|连线|匹配|操作题|投票|essay|blank|short.?answer|matching`)},
	{kindChoice, regexp.MustCompile(`(?i)多选|多選|多项|不定项|multiple`)},
	{kindSingle, regexp.MustCompile(`(?i)单选|單選|单项|single`)},
	{kindTruth, regexp.MustCompile(`(?i)判断|判斷|是非|对错|true.{0,4}false`)},
	{kindChoice, regexp.MustCompile(`选择题|^选择$`)},
}

// kindOf returns the kind that a text names. A text that names several, as a title may, names none.
func kindOf(text string) (kind questionKind) {
	if text == "" {
		return kindUnknown
	}
	for i, entry := range kindWords {
		if !entry.words.MatchString(text) || kind != kindUnknown && kind != kindOther && i == len(kindWords)-1 {
			continue
		}
		if kind != kindUnknown {
			return kindUnknown
		}
		kind = entry.kind
	}
	return kind
}
