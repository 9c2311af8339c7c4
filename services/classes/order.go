package classes

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"daka/services/input"
	"daka/services/store"
)

var (
	digitRun       = regexp.MustCompile(`[0-9]+`)
	chineseNumeral = regexp.MustCompile(`[一二三四五六七八九]?十[一二三四五六七八九]?|[一二三四五六七八九]`)
	chineseDigits  = []rune("一二三四五六七八九")
)

// sortNaturally orders items as a school would list them: numbers by value, and Chinese by pinyin.
func sortNaturally[T any](items []T, label func(T) string) {
	collator, buffer := collate.New(language.Chinese), &collate.Buffer{}
	keys := make(map[string][]byte, len(items))
	for _, item := range items {
		padded := digitRun.ReplaceAllStringFunc(input.Narrow(label(item)), func(digits string) string {
			return fmt.Sprintf("%020s", digits)
		})
		keys[label(item)] = collator.KeyFromString(buffer, padded)
	}
	slices.SortStableFunc(items, func(a, b T) int { return bytes.Compare(keys[label(a)], keys[label(b)]) })
}

// withDigits rewrites numerals below 100, since by pinyin 二年级 would come before 一年级.
func withDigits(class string) string {
	return chineseNumeral.ReplaceAllStringFunc(class, func(numeral string) string {
		value := 0
		for _, character := range numeral {
			if character == '十' {
				value = max(value, 1) * 10
			} else {
				value += slices.Index(chineseDigits, character) + 1
			}
		}
		return "#" + strconv.Itoa(value) + "#" // kept apart from the digits in 三2班
	})
}

// byClass groups students, in the order of their numbers and names.
func byClass(students []store.Student) map[string][]store.Student {
	sortNaturally(students, func(student store.Student) string { return strings.TrimSpace(student.Number + " " + student.Name) })
	members := map[string][]store.Student{}
	for _, student := range students {
		members[student.Class] = append(members[student.Class], student)
	}
	return members
}

// classNames lists the classes of members and any more, in natural order.
func classNames(members map[string][]store.Student, more ...string) []string {
	names := slices.AppendSeq(slices.Clone(more), maps.Keys(members))
	slices.Sort(names)
	names = slices.Compact(names)
	sortNaturally(names, withDigits)
	return names
}
