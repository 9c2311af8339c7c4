package normalize

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"daka/services/platform/input"
)

var digitRun = regexp.MustCompile(`[0-9]+`)

// Sort orders items as a school would list them: numbers by value, and Chinese by pinyin.
func Sort[T any](items []T, text func(T) string) {
	if len(items) < 2 {
		return
	}
	collator, buffer := collate.New(language.Chinese), &collate.Buffer{}
	type keyed struct {
		key  []byte
		item T
	}
	sorted := make([]keyed, len(items))
	for i, item := range items {
		padded := digitRun.ReplaceAllStringFunc(input.Narrow(text(item)), func(digits string) string {
			return fmt.Sprintf("%020s", digits)
		})
		sorted[i] = keyed{key: collator.KeyFromString(buffer, padded), item: item}
	}
	slices.SortStableFunc(sorted, func(a, b keyed) int { return bytes.Compare(a.key, b.key) })
	for i := range sorted {
		items[i] = sorted[i].item
	}
}

// SortClasses orders items by grade and number. Classes without a grade come last.
func SortClasses[T any](items []T, class func(T) Class) {
	Sort(items, func(item T) string {
		c := class(item)
		if c.Grade == 0 {
			return fmt.Sprint(LastGrade+1, " ", c.Rest, " ", c.Number)
		}
		const afterNumbered = 10_000
		return fmt.Sprint(c.Grade, " ", cmp.Or(c.Number, afterNumbered), " ", c.Rest)
	})
}
