package tasks

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"daka/services/domain/model"
	"daka/services/platform/input"
)

// The limits of a task.
const (
	MaxQuestions   = 5 // a task of up to this many is asked in full; also the default draw from a larger pool
	MaxPool        = 200
	maxDraw        = 20
	maxExplanation = 3000
	MaxOptions     = 8
	minOptions     = 2
	maxText        = 3000
	maxLink        = 1000
	maxPrompt      = 2000
	maxOption      = 500
	maxCredits     = 10_000
	maxAttempts    = 10

	defaultCredits  = 2
	defaultAttempts = 2
)

// The names of a task's fields, used both in forms and as a file's column keys.
const (
	dayField      = "task_day"
	textField     = "task_text"
	linkField     = "task_link"
	creditsField  = "task_credits"
	attemptsField = "task_attempts"
	promptField   = "task_question"
	optionsField  = "task_options"
	rightField    = "task_right"

	divisionField    = "task_division"
	drawField        = "task_draw"
	explanationField = "task_explanation"
	fixedField       = "task_fixed"
	struckField      = "task_struck"
	idField          = "task_id"
)

// Form is a task as staff type it. A question's field names end in its number, and its options are one per line.
type Form map[string]string

// QuestionField returns the name of a field, such as task_question, of the question at an index.
func QuestionField(name string, index int) string { return name + "_" + strconv.Itoa(index+1) }

// FormOf returns the form that would save a task.
func FormOf(task model.Task) Form {
	form := Form{
		textField: task.Text, linkField: task.Link, drawField: drawText(task),
		creditsField: strconv.FormatInt(task.Credits, 10), attemptsField: strconv.Itoa(task.Attempts),
	}
	for i, question := range task.Questions {
		options, right := typedKeyOf(question)
		for name, value := range map[string]string{
			promptField: question.Prompt, optionsField: strings.Join(options, "\n"), rightField: right,
			explanationField: question.Explanation, fixedField: question.Fixed, struckField: map[bool]string{true: "on"}[question.Struck],
			idField: question.ID,
		} {
			if value != "" {
				form[QuestionField(name, i)] = value
			}
		}
	}
	return form
}

func drawText(task model.Task) string {
	if task.Draw == 0 {
		return ""
	}
	return strconv.Itoa(task.Draw)
}

func (f Form) parse(check *input.Checker) model.Task {
	task := model.Task{
		Text: check.Paragraphs(textField, f[textField], maxText), Link: checkLink(check, f[linkField]),
		Credits:  int64(check.Number(creditsField, f[creditsField], 0, maxCredits)),
		Attempts: check.Number(attemptsField, f[attemptsField], 1, maxAttempts),
		Draw:     check.Number(drawField, cmp.Or(input.Tidy(f[drawField]), "0"), 0, maxDraw),
	}
	for _, i := range f.filled() {
		question := f.question(check, i)
		question.ID = f[QuestionField(idField, i)]
		task.Questions = append(task.Questions, question)
	}
	if IsEmpty(task) {
		check.Fail(textField, "task_empty")
	}
	resolveDraw(check, &task)
	return task
}

// question parses the question at an index.
func (f Form) question(check *input.Checker, index int) model.Question {
	field := func(name string) string { return QuestionField(name, index) }
	typed := typedQuestion{field: field, text: func(name string) string { return f[field(name)] }}
	for line := range strings.Lines(typed.text(optionsField)) {
		if option := check.Optional(field(optionsField), line, maxOption); option != "" {
			typed.options = append(typed.options, option)
		}
	}
	return typed.parse(check)
}

// filled returns the indexes of the questions that aren't blank.
func (f Form) filled() (indexes []int) {
	for i := range MaxPool {
		if input.Tidy(f[QuestionField(promptField, i)]+f[QuestionField(optionsField, i)]) != "" {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// statements returns what the form says about each question that parse returns. It is never nil.
func (f Form) statements(check *input.Checker) []statement {
	said := []statement{}
	for _, i := range f.filled() {
		field := QuestionField(intentField, i)
		said = append(said, statement{field: field, intent: parseIntent(check, field, f[field])})
	}
	return said
}

// resolveDraw validates a task's draw against its pool, and gives a large pool the default draw.
func resolveDraw(check *input.Checker, task *model.Task) {
	switch pool := len(task.Questions); {
	case pool == 0:
		task.Draw = 0
	case task.Draw > pool:
		check.Fail(drawField, "task_draw", "Draw", task.Draw, "Count", pool)
	case task.Draw == 0 && pool > MaxQuestions:
		task.Draw = MaxQuestions
	}
}

// IsEmpty reports whether there is nothing to read or to answer, as on a day without a task.
func IsEmpty(task model.Task) bool {
	return task.Text == "" && task.Link == "" && len(task.Questions) == 0
}

func checkLink(check *input.Checker, text string) string {
	link := check.Optional(linkField, text, maxLink)
	if link == "" {
		return ""
	}
	address, err := url.Parse(link)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" ||
		address.Hostname() == "" || address.User != nil || strings.Contains(link, " ") {
		check.Fail(linkField, "task_link", "Value", input.Excerpt(link))
	}
	return link
}
