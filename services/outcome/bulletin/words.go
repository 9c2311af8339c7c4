package bulletin

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/platform/input"
)

// The most characters in a headline, and in a section.
const (
	MaxHeadline = 100
	MaxSection  = 3000
)

// Words is what an editor changed of a bulletin's standard wording.
type Words struct {
	Parts map[string]string `json:"parts"` // by Part; an empty text leaves its section out
	// The schools and classes that they name. The words are shown only while all of these may be.
	Schools []int64 `json:"schools,omitempty"`
	Classes []int64 `json:"classes,omitempty"`
}

// The parts that can't be left out.
const (
	Headline = "headline"
	Turnout  = "turnout"
)

// Part names a headline or a section in one language. It is stored, and is also the name of the form's field.
func Part(name, language string) string { return name + "_" + language }

// ChangedParts returns the parts that were typed differently from the standard wording.
func ChangedParts(standard, typed map[string]string) map[string]string {
	var tidy input.Checker // readWords reports the problems
	changed := map[string]string{}
	for part, was := range standard {
		text, sent := typed[part]
		if text = tidy.Paragraphs(part, text, MaxSection); sent && text != tidy.Paragraphs(part, was, MaxSection) {
			changed[part] = text
		}
	}
	return changed
}

// maskedName matches a name as the boards show it.
var maskedName = regexp.MustCompile(`\p{L}[*＊]+\p{L}?`)

// readWords checks an editor's words. They may name no child, since no withdrawal or deletion could reach a name in free text.
func (s *Service) readWords(ctx context.Context, public publicNow, standard, typed map[string]string) (Words, error) {
	words := Words{Parts: ChangedParts(standard, typed)}
	if len(words.Parts) == 0 {
		return Words{}, nil
	}
	var check input.Checker
	parts, rest := slices.Sorted(maps.Keys(words.Parts)), map[string]string{}
	for _, part := range parts {
		switch name, _, _ := strings.Cut(part, "_"); name {
		case Headline:
			words.Parts[part] = check.Required(part, words.Parts[part], MaxHeadline)
		case Turnout:
			check.Required(part, words.Parts[part], MaxSection)
		default:
			check.Paragraphs(part, words.Parts[part], MaxSection)
		}
		rest[part] = words.noteGroups(&check, public, part)
		for _, name := range maskedName.FindAllString(rest[part], -1) {
			if !strings.Contains(standard[part], name) {
				check.Fail(part, "bulletin_names_child", "Value", name)
				break
			}
		}
	}
	if len(check.Problems) > 0 {
		return words, check.Problems.Err()
	}
	// The standard wording may hold a name that a child shares, as when a question is about a poet.
	allowed := searchable(strings.Join(slices.Collect(maps.Values(standard)), "\n"))
	for part, text := range rest {
		rest[part] = searchable(text)
	}
	whole := strings.Join(slices.Collect(maps.Values(rest)), "\n")
	err := s.DB.EachStudent(ctx, public.campaign.ID, func(student model.Student) error {
		name := searchable(student.Name)
		if utf8.RuneCountInString(student.Name) < 2 || name == "" || !strings.Contains(whole, name) || strings.Contains(allowed, name) {
			return nil
		}
		for _, part := range parts {
			if strings.Contains(rest[part], name) {
				check.Fail(part, "bulletin_names_child", "Value", student.Name)
				delete(rest, part) // one problem for each field
			}
		}
		return nil
	})
	if err != nil {
		return words, fmt.Errorf("looking for children's names: %w", err)
	}
	return words, check.Problems.Err()
}

// searchable folds a text so that a name is found however it is spaced, but not inside a longer word of an alphabet.
func searchable(text string) string {
	var folded strings.Builder
	inWord := false
	for _, r := range strings.ToLower(input.Narrow(text)) + " " {
		letter := unicode.IsLetter(r) && !unicode.Is(unicode.Han, r)
		if letter && !inWord {
			folded.WriteByte('<')
		} else if inWord && !letter {
			folded.WriteByte('>')
		}
		if inWord = letter; !unicode.IsSpace(r) {
			folded.WriteRune(r)
		}
	}
	return folded.String()
}

// noteGroups notes the schools and classes that a part names, and refuses those that go unnamed in public. It returns the rest of
// the text.
func (w *Words) noteGroups(check *input.Checker, public publicNow, part string) string {
	text, named := w.Parts[part], map[string]bool{}
	rest := text
	for _, school := range longestFirst(public.schools, text) {
		if !strings.Contains(rest, school.School) {
			continue
		}
		if !school.Allowed {
			check.Fail(part, "bulletin_names_unnamed", "Value", school.School)
			return ""
		}
		rest, named[school.School] = strings.ReplaceAll(rest, school.School, "|"), true
		w.Schools = append(w.Schools, school.ID)
	}
	for _, class := range longestFirst(public.classes, text) {
		if !named[class.School] || !strings.Contains(rest, class.Class) {
			continue
		}
		if class.Allowed {
			w.Classes = append(w.Classes, class.ID)
		} else if namesClass(text, class) {
			check.Fail(part, "bulletin_names_unnamed", "Value", class.School+" "+class.Class)
			return ""
		}
	}
	return rest
}

// longestFirst lists the groups whose school's name is in a text. Longer names come first, since one may contain another.
func longestFirst(groups map[int64]rankings.Mentionable, text string) (found []rankings.Mentionable) {
	for _, group := range groups {
		if group.School != "" && strings.Contains(text, group.School) {
			found = append(found, group)
		}
	}
	slices.SortFunc(found, func(a, b rankings.Mentionable) int {
		return cmp.Or(cmp.Compare(len(b.School), len(a.School)), cmp.Compare(a.ID, b.ID))
	})
	return found
}

// namesClass reports whether a class's label stands beside its school's name. Elsewhere, it may be another school's class.
func namesClass(text string, class rankings.Mentionable) bool {
	school, label := regexp.QuoteMeta(class.School), regexp.QuoteMeta(class.Class)
	return regexp.MustCompile(school + `(的|'s)? ?` + label + `|` + label + `( at | of | from | ?[(（])` + school).MatchString(text)
}
