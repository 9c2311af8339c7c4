package tasks

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"daka/services/domain/model"
)

// KeepsOrder reports whether a question's options are never shuffled, because an option speaks of the others, or because its prompt or
// explanation names one by letter or place. The rule is broad: an unshuffled question costs little, and a shuffled one may turn false.
// It is false for true-or-false questions, which have no order to keep.
func KeepsOrder(question model.Question) bool {
	return !question.Truth &&
		(slices.ContainsFunc(question.Options, speaksOfOthers) || namesOption(question.Prompt) || namesOption(question.Explanation))
}

const counted = `[一二两兩三四五六七八几幾1-8]`

var (
	chineseForOthers = strings.Fields(`以上 上述 上面 上边 上邊 上列 上方 如上 同上 上一 上项 上項 以下 下列 下述 下面 下边 下邊 下方 下一
		前述 前面 前边 前邊 前者 前项 前項 同前 后面 後面 后边 後邊 后者 後者 后项 後項 最后 最後 其他 其它 其余 其餘 另外 另一 别的 別的 剩下 此外
		选项 選項 答案 各项 各項 每项 每項 说法 說法 这些 這些 全部 所有 任意 任何 任一 任选 任選 无一 無一 无正确 無正確 没有一 沒有一 没一 没有正确
		沒有正確 没有对 没有错 没有合适 没有符合 兼有 兼而 兼具 缺一不可 统统 通通`)
	englishForOthers = strings.Fields(`above below all none both neither either any each every everything nothing other others another rest
		else these those them previous preceding earlier foregoing aforementioned mentioned listed following former latter option options
		answer answers choice choices statement statements first second third fourth last 1st 2nd 3rd 4th ii iii iv`)
	// afterLetter lists the words that show a preceding "a" to be a letter, and not the article.
	afterLetter = strings.Fields(`and or nor but plus to through is was only alone because with`)

	// ofAll matches 都对, 均不正确, 全错 and the like.
	ofAll = regexp.MustCompile(`[都均皆全俱](?:[不没沒无無非是对對错錯可能行有要需须属屬包算符会會应應选選好在为為具含适合相]|正[确確]|成立|一[样樣]|$)`)
	// byCount matches 前两, 二者, 第一 and 三个都.
	byCount = regexp.MustCompile(`[前后後头頭第] ?` + counted + `|` + counted + ` ?(?:者|[项項]|[个個种種条條样樣][都均皆全])`)
	// byNumber matches a list of small numbers, such as 1和2, (1)(3) or 甲、乙.
	byNumber = regexp.MustCompile(`[1-8一二三四甲乙丙丁]\)? ?(?:[、,和与與及或跟&(]|and|or) ?\(?[1-8一二三四甲乙丙丁](?:\D|$)|[1-8] only|[Oo]nly [1-8I]\b|^I only`)
	// byPlace matches an option's place in a longer text, such as 第二项, 选项1 or "the last option".
	byPlace = regexp.MustCompile(`(?:[前后後第]|最[后後]) ?` + counted + ` ?(?:[项項]|[个個]?(?:选项|選項|答案))|(?:选项|選項) ?` + counted +
		`|(?i:(?:first|second|third|fourth|last)(?: two| three)? (?:option|answer|choice)|(?:option|answer|choice) [1-8]\b)`)
	placeWords = strings.Fields(`项 項 答案 option answer choice`)
)

func speaksOfOthers(option string) bool {
	option = width.Fold.String(option)
	words := latinWords(option)
	return containsAny(option, chineseForOthers) || strings.ContainsFunc(option, isListMark) || namesLetter(words) ||
		slices.ContainsFunc(words, func(w word) bool { return slices.Contains(englishForOthers, strings.ToLower(w.text)) }) ||
		ofAll.MatchString(option) || byCount.MatchString(option) || byNumber.MatchString(option)
}

func namesOption(text string) bool {
	text = width.Fold.String(text)
	return namesLetter(latinWords(text)) || containsAny(strings.ToLower(text), placeWords) && byPlace.MatchString(text)
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// isListMark reports whether r is a mark such as ①, ⑴, Ⓐ, ❶, ㈠ or Ⅱ.
func isListMark(r rune) bool {
	return '①' <= r && r <= '⓿' || '❶' <= r && r <= '➓' || '㈠' <= r && r <= '㈩' || 'Ⅰ' <= r && r <= 'ⅿ'
}

// word is a run of Latin letters and digits.
type word struct {
	text string
	next string // the word that follows after one space, if any
}

func latinWords(text string) (words []word) {
	inWord := func(r rune) bool { return unicode.Is(unicode.Latin, r) || unicode.IsDigit(r) || r == '°' }
	for {
		start := strings.IndexFunc(text, inWord)
		if start < 0 {
			return words
		}
		gap := text[:start]
		text = text[start:]
		end := strings.IndexFunc(text, func(r rune) bool { return !inWord(r) })
		if end < 0 {
			end = len(text)
		}
		if len(words) > 0 && gap == " " {
			words[len(words)-1].next = text[:end]
		}
		if len(words) == 0 || gap != "'" && gap != "’" { // the d of "I'd" is no word
			words = append(words, word{text: text[:end]})
		}
		text = text[end:]
	}
}

// namesLetter reports whether a word could be the letters of options, such as B or abc.
func namesLetter(words []word) bool {
	return slices.ContainsFunc(words, func(w word) bool {
		letters := strings.ToUpper(w.text)
		switch {
		case strings.Trim(letters, "ABCDEFGH") != "" || strings.EqualFold(w.text, "be"):
			return w.text == "BE"
		case letters == "A":
			return len(w.next) < 2 || slices.Contains(afterLetter, strings.ToLower(w.next))
		default: // in small letters, a word such as "bad" is told apart by its order
			return letters == w.text || slices.IsSorted([]byte(letters)) && len(slices.Compact([]byte(letters))) == len(letters)
		}
	})
}
