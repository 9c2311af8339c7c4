package tasks

import (
	"regexp"
	"slices"
	"strings"

	"daka/services/domain/model"
	"daka/services/platform/input"
)

// Letter names the option at an index: A, B, C and so on.
func Letter(index int) string { return string(rune('A' + index)) }

// truthOptions are the options of a true-or-false question. Pages translate them into words.
var truthOptions = []string{"√", "×"}

// betweenLetters matches the separators that people type around an answer's letters.
var betweenLetters = regexp.MustCompile(`[ ,;/、.。()+&和]`)

// truthOf returns "A" for a word that means true, "B" for a word that means false, and "" otherwise.
func truthOf(text string) string {
	word := strings.ToUpper(input.Narrow(text))
	for i, words := range []string{"√ ✓ ✔ 对 對 正确 正確 是 TRUE T YES Y V", "× ✗ ✘ ✕ ✖ ╳ X 不正确 错 錯 错误 錯誤 否 不对 FALSE F NO N"} {
		if slices.Contains(strings.Fields(words), word) {
			return Letter(i)
		}
	}
	return ""
}

// lettersIn returns the letters in a text, sorted, and whether all are valid for that number of options.
func lettersIn(text string, options int) (letters string, valid bool) {
	named := []rune(betweenLetters.ReplaceAllString(strings.ToUpper(input.Narrow(text)), ""))
	slices.Sort(named)
	return string(slices.Compact(named)), !slices.ContainsFunc(named, func(r rune) bool { return r < 'A' || int(r-'A') >= options })
}

// typedQuestion is an unparsed question from a form or a file. Its functions take a field name such as task_question.
type typedQuestion struct {
	options []string
	text    func(name string) string
	field   func(name string) string // the field or column under which a problem is reported
}

func (t typedQuestion) parse(check *input.Checker) model.Question {
	question := model.Question{
		Prompt: check.Paragraphs(t.field(promptField), t.text(promptField), maxPrompt), Options: t.options,
		Explanation: check.Paragraphs(t.field(explanationField), t.text(explanationField), maxExplanation),
	}
	if question.Prompt == "" {
		check.Fail(t.field(promptField), "required")
	}
	switch struck := strings.ToUpper(input.Narrow(t.text(struckField))); {
	case truthOf(struck) == "A" || slices.Contains([]string{"ON", "1", "作废", "STRUCK"}, struck):
		question.Struck = true
	case struck != "" && struck != "0" && !slices.Contains([]string{"否", "NO", "N", "FALSE"}, struck):
		check.Fail(t.field(struckField), "task_struck")
	}
	truth := truthOf(t.text(rightField))
	switch {
	case len(t.options) == 0 && truth != "":
		question.Truth, question.Options, question.Right = true, truthOptions, truth
		return question
	case slices.Contains(t.options, ""): // an empty option has been reported already
	case len(t.options) < minOptions || len(t.options) > MaxOptions:
		check.Fail(t.field(optionsField), "task_option_count", "Min", minOptions, "Max", MaxOptions)
	case len(slices.Compact(slices.Sorted(slices.Values(t.options)))) < len(t.options):
		check.Fail(t.field(optionsField), "task_option_twice")
	}
	if len(t.options) >= minOptions {
		question.Right = t.letters(check, rightField, truth)
		question.Fixed = t.letters(check, fixedField, "")
	}
	return question
}

// letters parses the option letters in a field. An answer such as 对 selects the option with the same meaning.
func (t typedQuestion) letters(check *input.Checker, name, truth string) string {
	letters, valid := lettersIn(t.text(name), len(t.options))
	saysTheSame := func(option string) bool { return truth != "" && truthOf(option) == truth }
	if at := slices.IndexFunc(t.options, saysTheSame); !valid && at >= 0 {
		return Letter(at)
	}
	if !valid || letters == "" && name == rightField {
		check.Fail(t.field(name), name, "Last", Letter(min(len(t.options), MaxOptions)-1))
	}
	return letters
}

// typedKeyOf returns a question's options and answer as staff would type them.
func typedKeyOf(question model.Question) (options []string, right string) {
	if question.Truth {
		return nil, question.Options[question.Right[0]-'A']
	}
	return question.Options, question.Right
}
