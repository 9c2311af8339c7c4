package tasks

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"daka/services/input"
	"daka/services/store"
)

// The limits of a task.
const (
	MaxQuestions = 5
	MaxOptions   = 6
	minOptions   = 2
	maxText      = 500
	maxLink      = 1000
	maxPrompt    = 200
	maxOption    = 100
	maxCredits   = 10_000
	maxAttempts  = 10

	defaultCredits  = 2
	defaultAttempts = 2
)

// The names of a task's parts, as fields of a form and as columns of a file.
const (
	dayField      = "task_day"
	textField     = "task_text"
	linkField     = "task_link"
	creditsField  = "task_credits"
	attemptsField = "task_attempts"
	promptField   = "task_question"
	optionsField  = "task_options"
	rightField    = "task_right"
)

// Letter names the option at an index: A, B, C and so on.
func Letter(index int) string { return string(rune('A' + index)) }

// Form is a task as staff type it. A question's fields end in its number, and its options are one a line.
type Form map[string]string

// QuestionFields returns the names of the fields of the question at an index.
func QuestionFields(index int) (prompt, options, right string) {
	suffix := "_" + strconv.Itoa(index+1)
	return promptField + suffix, optionsField + suffix, rightField + suffix
}

// FormOf returns the form that would save a task.
func FormOf(task store.Task) Form {
	form := Form{
		textField: task.Text, linkField: task.Link,
		creditsField: strconv.FormatInt(task.Credits, 10), attemptsField: strconv.Itoa(task.Attempts),
	}
	for i, question := range task.Questions {
		prompt, options, right := QuestionFields(i)
		form[prompt], form[options], form[right] = question.Prompt, strings.Join(question.Options, "\n"), question.Right
	}
	return form
}

func (f Form) parse() (store.Task, error) {
	var check input.Checker
	task := store.Task{
		Text: check.Optional(textField, f[textField], maxText), Link: checkLink(&check, f[linkField]),
		Credits:  int64(check.Number(creditsField, f[creditsField], 0, maxCredits)),
		Attempts: check.Number(attemptsField, f[attemptsField], 1, maxAttempts),
	}
	for i := range MaxQuestions {
		prompt, options, right := QuestionFields(i)
		if input.Tidy(f[prompt]+f[options]) == "" {
			continue
		}
		question := store.Question{Prompt: check.Required(prompt, f[prompt], maxPrompt)}
		for line := range strings.Lines(f[options]) {
			if option := check.Optional(options, line, maxOption); option != "" {
				question.Options = append(question.Options, option)
			}
		}
		checkOptions(&check, options, question.Options)
		question.Right = checkRight(&check, right, f[right], question.Options)
		task.Questions = append(task.Questions, question)
	}
	if IsEmpty(task) {
		check.Fail(textField, "task_empty")
	}
	return task, check.Problems.Err()
}

// IsEmpty reports whether there is nothing to read or to answer, as on a day without a task.
func IsEmpty(task store.Task) bool {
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

func checkOptions(check *input.Checker, field string, options []string) {
	switch {
	case len(options) < minOptions || len(options) > MaxOptions:
		check.Fail(field, "task_option_count", "Min", minOptions, "Max", MaxOptions)
	case len(slices.Compact(slices.Sorted(slices.Values(options)))) < len(options):
		check.Fail(field, "task_option_twice")
	}
}

func checkRight(check *input.Checker, field, text string, options []string) string {
	letter := strings.ToUpper(input.Narrow(text))
	if len(options) >= minOptions && !namesOption(letter, options) {
		check.Fail(field, "task_right", "Last", Letter(min(len(options), MaxOptions)-1))
	}
	return letter
}

func namesOption(letter string, options []string) bool {
	return len(letter) == 1 && letter[0] >= 'A' && int(letter[0]-'A') < len(options)
}
