package tasks

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"daka/services/activity/tasks/internal/choices"
	"daka/services/domain/model"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
)

// draft is a row's question, before its answer is understood. That takes the sheet's other answers.
type draft struct {
	sheet.Record
	prompt, answer, explanation string
	inBrackets                  string // an answer that the question holds besides that of the answer's column
	options                     []string
	kind                        questionKind
	division                    string
	fault                       *problem.Problem
}

var (
	// questionNumber matches "12、" and "12. ", but not the start of "1.5米".
	questionNumber = regexp.MustCompile(`^\d{1,5} ?[.．、] ?([^\d.、])`)
)

func holdsPicture(cell string) bool {
	return strings.Contains(cell, "DISPIMG(") || strings.Contains(cell, "<img ")
}

// optionCells returns the options that have columns of their own, up to the last one.
func optionCells(record sheet.Record) (options []string) {
	for i := range MaxOptions + 1 {
		options = append(options, strings.TrimSpace(record.Text(optionColumn(i))))
	}
	for len(options) > 0 && options[len(options)-1] == "" {
		options = options[:len(options)-1]
	}
	return options
}

// bareOptions returns options without their letters, from their own columns or from the text of one cell. Refusal is a message key.
func bareOptions(record sheet.Record, cell string) (options []string, refusal string) {
	options = optionCells(record)
	for len(options) > minOptions && slices.Contains([]string{"/", "-", "—", "\\"}, options[len(options)-1]) && input.IsPlain(options[0]) {
		options = options[:len(options)-1] // a stroke says that there is no such option
	}
	if len(options) == 1 {
		cell, options = cmp.Or(cell, record.Lines(optionColumn(0))), nil
	}
	if len(options) == 0 && cell != "" {
		if options = choices.Split(cell); len(options) == 0 {
			return nil, "task_options_unclear"
		}
		return options, ""
	}
	options, inOrder := choices.Unlabel(options)
	if !inOrder {
		return options, "task_options_misordered"
	}
	return options, ""
}

// findLiteral reads a row as an export writes it, and reports whether the bank has that question.
func (s *bankSheetReader) findLiteral(record sheet.Record) (b model.BankQuestion, found bool) {
	if len(s.stored) == 0 || !record.Has(divisionField) {
		return b, false
	}
	question := model.Question{Prompt: record.Lines(promptField), Options: optionCells(record), Right: record.Text(rightField)}
	if len(question.Options) == 0 {
		question.Options, question.Right = truthOptions, truthOf(question.Right)
	}
	b = model.BankQuestion{Division: cmp.Or(record.Text(divisionField), s.division), Question: question}
	id, right := identify(b)
	return b, slices.Contains(s.stored[id], right)
}

func (s *bankSheetReader) draftOf(record sheet.Record) draft {
	kind := record.Text(kindField)
	if _, seen := s.kinds[kind]; !seen {
		s.kinds[kind] = kindOf(kind)
	}
	d := draft{
		Record: record, prompt: record.Lines(promptField), answer: record.Text(rightField), explanation: record.Lines(explanationField),
		kind: cmp.Or(s.kinds[kind], s.kind), division: s.division,
	}
	cell := record.Lines(optionsField)
	if d.answer == "" || !s.header.isExport() {
		d.takeTrailingAnswer(&cell)
	}
	var refusal string
	if d.options, refusal = bareOptions(record, cell); refusal != "" {
		d.fault = problem.New(problem.Invalid, refusal).At(s.Name, record.Number)
	}
	s.addWrongOptions(&d)
	if len(d.options) == 0 && d.fault == nil && (truthOf(bareAnswer(d.answer)) == "" || d.answer == "F") {
		d.prompt, d.options = choices.After(d.prompt)
	}
	d.takeMarkedAnswer()
	if d.answer == "" || !s.header.isExport() {
		d.takeBracketedAnswer()
		d.prompt = questionNumber.ReplaceAllString(d.prompt, "$1")
	}
	if d.kind == kindOther && record.Text(kindField) == "" && len(d.options) > 1 && isKey(d.answer) && kindOf(s.Name) != kindOther {
		d.kind = kindUnknown // the heading above was about other rows
	}
	s.checkBeyondOptions(&d)
	return d
}

// addWrongOptions makes options of the answer's text and the wrong answers. They are sorted, so that the right one isn't always first.
func (s *bankSheetReader) addWrongOptions(d *draft) {
	if len(d.options) > 0 || d.answer == "" {
		return
	}
	for _, index := range s.header.wrong {
		if cell := cellAt(d.Row, index); cell != "" {
			d.options = append(d.options, cell)
		}
	}
	if len(d.options) > 0 {
		d.options = slices.Sorted(slices.Values(append(d.options, d.answer)))
		d.answer = Letter(slices.Index(d.options, d.answer))
	}
}

// checkBeyondOptions refuses a row whose options run on into a column without a title, rather than lose one.
func (s *bankSheetReader) checkBeyondOptions(d *draft) {
	last, has := s.header.Columns[optionColumn(len(d.options)-1)]
	if has && d.fault == nil && len(s.header.titles.Cells) > 0 && cellAt(d.Row, last+1) != "" && cellAt(s.header.titles, last+1) == "" &&
		!s.header.uses(last+1) {
		d.fault = problem.New(problem.Invalid, "bank_option_untitled", "Cell", sheet.ColumnName(last+1)).At(s.Name, d.Number)
	}
}

// takeTrailingAnswer takes "答案：B" off the cell of options, or else off the question, where children would otherwise see it.
func (d *draft) takeTrailingAnswer(cell *string) {
	if *cell == "" {
		cell = &d.prompt
	}
	rest, answer, explanation := cutTrailing(*cell)
	switch answer = input.Tidy(answer); {
	case d.answer == "" && answer != "":
		d.answer = answer
	case answer != "" && (answer == d.answer || isKey(answer)):
		d.inBrackets = answer
	default:
		return
	}
	*cell, d.explanation = rest, cmp.Or(d.explanation, explanation)
}

// takeMarkedAnswer reads options that say "(正确答案)".
func (d *draft) takeMarkedAnswer() {
	marked := ""
	for i, option := range d.options {
		if strings.Contains(option, "正确答案") && markedRight.MatchString(option) {
			d.options[i] = markedRight.ReplaceAllString(option, "")
			marked += Letter(i)
		}
	}
	if d.answer == "" {
		d.answer = marked
	} else {
		d.inBrackets = cmp.Or(marked, d.inBrackets)
	}
}

// takeBracketedAnswer empties the brackets that hold a question's answer, which children would otherwise see.
func (d *draft) takeBracketedAnswer() {
	found := bracketedAnswer.FindAllStringSubmatchIndex(d.prompt, -1)
	if len(found) != 1 { // several are more likely labels, such as those of a figure
		return
	}
	at := found[0]
	held := d.prompt[at[2]:at[3]]
	if len(d.options) == 0 && truthOf(held) == "" {
		return
	}
	if before, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(d.prompt[:at[0]])); d.answer != "" && unicode.Is(unicode.Latin, before) &&
		at[1] < len(d.prompt)-len("。") {
		return // a symbol after its word, as in "amperes (A)"
	}
	if d.answer == "" {
		d.answer = held
	} else {
		d.inBrackets = held
	}
	d.prompt = d.prompt[:at[0]] + "（ ）" + d.prompt[at[1]:]
}

// keyOf returns an answer as a form would take it, or else a message key.
func (s *bankSheetReader) keyOf(d draft, answer string) (key, refusal string) {
	bare := bareAnswer(answer)
	switch {
	case answer == "":
		return "", "bank_no_answer"
	case len(d.options) > 0:
		return s.style.lettersOf(answer, d.options)
	case truthOf(bare) != "":
		return truthOptions[truthOf(bare)[0]-'A'], ""
	case d.kind == kindTruth && bare == "1":
		return truthOptions[0], ""
	case d.kind == kindTruth && bare == "0":
		return truthOptions[1], ""
	case d.kind == kindTruth:
		return "", "bank_answer_truth"
	default:
		return "", "bank_no_options"
	}
}

func (s *bankSheetReader) finish(d draft) {
	question, fault := s.questionOf(d)
	switch {
	case fault != nil:
		s.Problems.Add(fault)
	case question.Struck:
		s.skip(d.Row, d.prompt, reasonStruck)
	default:
		s.account.Questions++
		s.found = append(s.found, FileQuestion{BankQuestion: question, Sheet: s.Name, Line: d.Number})
	}
}

// questionOf returns a row's question, or the first thing that is wrong with it.
func (s *bankSheetReader) questionOf(d draft) (b model.BankQuestion, fault *problem.Problem) {
	refuse := func(key string, args ...any) (model.BankQuestion, *problem.Problem) {
		args = append(args, "Value", input.Excerpt(d.answer), "Question", input.Excerpt(d.prompt))
		return b, problem.New(problem.Invalid, key, args...).At(s.Name, d.Number)
	}
	if d.Text(pictureField) != "" || slices.ContainsFunc(d.Cells, holdsPicture) {
		return refuse("bank_picture")
	}
	if fault := cmp.Or(d.Damage(), d.fault); fault != nil {
		return b, fault
	}
	var check input.Checker
	checkOptions(&check, d.options, func(string) bool { return true })
	key, refusal := s.keyOf(d, d.answer)
	switch other, _ := s.keyOf(d, d.inBrackets); {
	case len(check.Problems) > 0:
	case refusal != "":
		return refuse(refusal)
	case other != "" && other != key:
		return refuse("bank_answer_twice", "Other", d.inBrackets)
	case d.kind == kindSingle && len(d.options) > 0 && len(key) > 1:
		return refuse("bank_answer_several")
	}
	texts := map[string]string{
		promptField: d.prompt, rightField: key, explanationField: d.explanation,
		fixedField: d.Text(fixedField), struckField: d.Text(struckField),
	}
	text, field := func(name string) string { return texts[name] }, func(name string) string { return name }
	b.Question = typedQuestion{options: d.options, text: text, field: field}.parse(&check)
	if b.Division = d.division; d.Text(divisionField) != "" {
		b.Division = divisionIn(s.campaign.Divisions, d.Text(divisionField))
		if b.Division == "" && !everyone.MatchString(d.Text(divisionField)) {
			check.Fail(divisionField, "task_cell_division", "Choices", divisionChoices(s.campaign.Divisions))
		}
	}
	if len(check.Problems) > 0 {
		return b, cellFault(d.Record, check.Problems[0])
	}
	return b, nil
}

// cellFault places a field's problem in its cell. An option without a column of its own is in the cell of all options, or the question's.
func cellFault(record sheet.Record, fault *problem.Problem) *problem.Problem {
	column := fault.Field
	if !record.Has(column) && fault.Key != "column_missing" && strings.HasPrefix(column, "task_option_") {
		column = promptField
		if record.Has(optionsField) {
			column = optionsField
		}
	}
	return record.Fault(cmp.Or(cellKeys[fault.Key], fault.Key), column, fault.Args...)
}
