package tasks

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"daka/services/activity/tasks/internal/choices"
	"daka/services/platform/input"
)

var (
	answerLead    = regexp.MustCompile(`(?i)^[【\[]?((正确|参考|标准)?答案|answer)[】\]]? ?[:是为]? ?|^[(\[【]|[)\]】。]$`)
	answerLetters = regexp.MustCompile(`(?i)^(?:选项?)?([A-I](?:[ ,;/、.|┋+&和#]*[A-I])*)[.、]?$`)
	answerNumbers = regexp.MustCompile(`^(?:选项)?(\d(?:[ ,;、|和]*\d)*)$`)
	withoutBars   = strings.NewReplacer("|", "", "┋", "", "#", "")
	// ordinal matches an option's place, written as its header is.
	ordinal     = regexp.MustCompile(`^(?:(?:选项|答案)([一二三四五六七八1-8])|([①-⑧]))$`)
	answerParts = regexp.MustCompile(` ?[,;、|┋] ?`)
	// bracketedAnswer matches an answer that is written into its question, as in "最大的是（ C ）".
	bracketedAnswer = regexp.MustCompile(`[(（【]\s*([A-HＡ-Ｈ](?:[ ,，、]*[A-HＡ-Ｈ])*|[√✓✔×✗✘对错]|正确|错误|[XTF])\s*[)）】]`)
	// trailingPart matches where a cell goes on from a question to its answer or explanation.
	trailingPart = regexp.MustCompile(`(?i)(?:【((?:正确|参考|标准)?答案|(?:答案)?解析)】[:：]?|((?:正确|参考|标准)?答案|(?:答案)?解析|\banswer) ?[:：]) ?`)
	markedRight  = regexp.MustCompile(` ?[(（【]正确答案[)）】]$`)
)

// answerStyle is what a sheet's other rows show of how its answers are written.
type answerStyle struct {
	byText   bool // some answer is an option's text
	fromZero bool // some answer is a 0, so options may be counted from there
}

func bareAnswer(answer string) string {
	if len(answer) <= 1 {
		return answer
	}
	return strings.TrimSpace(answerLead.ReplaceAllString(input.Narrow(answer), ""))
}

func (a *answerStyle) note(answer string, options []string) {
	bare := bareAnswer(answer)
	if len(options) == 0 || bare == "" || answerLetters.MatchString(bare) || truthOf(bare) != "" {
		return
	}
	named := lettersByText(answer, options) != ""
	a.byText = a.byText || named && !answerNumbers.MatchString(bare)
	a.fromZero = a.fromZero || !named && answerNumbers.MatchString(bare) && strings.Contains(bare, "0")
}

// lettersOf returns the letters of the options that an answer means, or else the key of the message that says why it can't.
func (a answerStyle) lettersOf(answer string, options []string) (letters, refusal string) {
	bare := bareAnswer(answer)
	if len(bare) == 1 && !a.byText && bare[0] >= 'A' && int(bare[0]-'A') < min(len(options), MaxOptions) { // as in most rows
		return bare, ""
	}
	byText := lettersByText(answer, options)
	if byText == "" {
		byText = lettersByText(bare, options)
	}
	byPlace := ""
	if parts := answerLetters.FindStringSubmatch(bare); parts != nil {
		if named, valid := lettersIn(withoutBars.Replace(parts[1]), len(options)); valid {
			if !a.byText {
				return named, ""
			}
			byPlace = named
		}
	} else if parts := answerNumbers.FindStringSubmatch(bare); parts != nil {
		if a.fromZero && byText == "" {
			return "", "bank_answer_from_zero"
		}
		byPlace = lettersByNumber(parts[1], len(options))
		if a.byText && byText == "" && byPlace != "" && countsOtherOption(bare, byPlace, options) {
			return "", "bank_answer_ambiguous"
		}
	}
	if parts := ordinal.FindStringSubmatch(bare); parts != nil {
		at := slices.Index([]rune("一二三四五六七八12345678①②③④⑤⑥⑦⑧"), []rune(parts[1] + parts[2])[0])
		if !slices.ContainsFunc(options, func(option string) bool { return strings.Contains(option, bare) }) { // or they list statements
			byPlace = lettersByNumber(strconv.Itoa(at%8+1), len(options))
		}
	}
	switch {
	case byText != "" && byPlace != "" && byText != byPlace:
		return "", "bank_answer_ambiguous"
	case byText != "":
		return byText, ""
	case byPlace != "":
		return byPlace, ""
	}
	if truth := truthOf(bare); truth != "" {
		if at := slices.IndexFunc(options, func(option string) bool { return truthOf(option) == truth }); at >= 0 {
			return Letter(at), ""
		}
	}
	labelled := choices.Split(answer) // an answer may repeat its option whole, as in "B、蝙蝠"
	if at, rest := choices.Label(answer); at >= 0 && len(labelled) == 0 && lettersByText(rest, options) == Letter(at) {
		return Letter(at), ""
	}
	if len(labelled) > 1 && len(labelled) <= len(options) && slices.Equal(labelled, options[:len(labelled)]) {
		return "ABCDEFGHI"[:min(len(labelled), MaxOptions)], ""
	}
	return "", "bank_answer_unknown"
}

// countsOtherOption reports whether a number is also the amount in an option at another place, as 4 is in "4个".
func countsOtherOption(number, place string, options []string) bool {
	for i, option := range options {
		unit, found := strings.CutPrefix(input.Narrow(option), number)
		if found && Letter(i) != place && strings.IndexAny(unit, "0123456789.") != 0 {
			return true
		}
	}
	return false
}

func lettersByText(answer string, options []string) string {
	find := func(text string) int {
		if at := slices.Index(options, text); at >= 0 {
			return at
		}
		same := func(option string) bool { return strings.EqualFold(input.Narrow(option), input.Narrow(text)) }
		if at := slices.IndexFunc(options, same); at >= 0 && !slices.ContainsFunc(options[at+1:], same) {
			return at
		}
		return -1
	}
	if at := find(answer); at >= 0 {
		return Letter(at)
	}
	letters := ""
	for _, part := range answerParts.Split(input.Narrow(answer), MaxOptions+1) {
		at := find(part)
		if at < 0 {
			return ""
		}
		letters += Letter(at)
	}
	letters, _ = lettersIn(letters, len(options))
	return letters
}

func lettersByNumber(numbers string, options int) (letters string) {
	for _, r := range numbers {
		number, err := strconv.Atoi(string(r))
		if err != nil {
			continue
		}
		if number < 1 || number > options || strings.Contains(letters, Letter(number-1)) {
			return ""
		}
		letters += Letter(number - 1)
	}
	letters, _ = lettersIn(letters, options)
	return letters
}

// cutTrailing takes "答案：B" and "解析：…" off the end of a cell.
func cutTrailing(text string) (rest, answer, explanation string) {
	if !strings.ContainsAny(text, ":：】") {
		return text, "", ""
	}
	found := trailingPart.FindAllStringIndex(text, 2)
	rest = text
	for _, at := range slices.Backward(found) {
		if part := strings.TrimSpace(rest[at[1]:]); strings.Contains(text[at[0]:at[1]], "解析") {
			explanation = part
		} else {
			answer = part
		}
		rest = rest[:at[0]]
	}
	return strings.TrimRight(rest, " \n(（"), answer, explanation
}
