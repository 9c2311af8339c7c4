package normalize

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"daka/services/platform/input"
)

// Phones is what a typed text or a spreadsheet's cell holds of telephone numbers.
type Phones struct {
	// Mobiles are mainland numbers as 11 digits, and any other country's as + and digits.
	Mobiles []string
	// Others are landlines, extensions and short numbers, as they were written.
	Others []string
	// Mistyped is set if digits begin like a mobile number, but are too few or too many, or partly hidden.
	Mistyped bool
	// Rounded is set if a spreadsheet has dropped a number's last digits, as in 1.38E+10.
	Rounded bool
	// Rest is the text around the numbers, such as a name.
	Rest string
}

var (
	scientific = regexp.MustCompile(`(?i)\b(\d)(?:[.,](\d+))?e\+?0?(\d\d?)\b`)
	zeroTail   = regexp.MustCompile(`(\d{7})\.0+\b`)
	extension  = regexp.MustCompile(`(?i)(\d) ?(?:转|轉|分机号?|ext\.?|#):? ?(\d)`)
	// thousands matches 11 digits in a spreadsheet's format for amounts.
	thousands = regexp.MustCompile(`\b(1\d),(\d{3}),(\d{3}),(\d{3})\b`)
	// writtenNumber matches groups of digits with their separators. It may span several numbers.
	writtenNumber = regexp.MustCompile(`\(?\+? ?\d[\d*]*(?:[-. ()]{1,3}\d[\d*]*)*`)
	digitGroup    = regexp.MustCompile(`[\d*]+`)
	mainland      = regexp.MustCompile(`^(?:0{0,2}86)?0?(1[3-9]\d{9})$`)
	nearMainland  = regexp.MustCompile(`^(?:0{0,2}86)?1[\d*]{8,}$`)
	foreign       = regexp.MustCompile(`^(?:\+|00)([1-9]\d{7,14})$`)
)

// Mobile returns the mobile number that a text consists of, in the form of Phones.Mobiles.
func Mobile(text string) (string, bool) {
	found := PhonesIn(text)
	if len(found.Mobiles) != 1 || len(found.Others) > 0 || found.Mistyped || found.Rounded || found.Rest != "" {
		return "", false
	}
	return found.Mobiles[0], true
}

// PhonesIn finds the telephone numbers in a short text. It finds none in a long one.
func PhonesIn(text string) (found Phones) {
	const maxBytes = 500
	if len(text) > maxBytes {
		return Phones{Rest: text}
	}
	text = extension.ReplaceAllString(strings.Map(plainDash, input.Narrow(text)), "$1-$2")
	text = thousands.ReplaceAllString(text, "$1$2$3$4")
	text = scientific.ReplaceAllStringFunc(zeroTail.ReplaceAllString(text, "$1"), found.expand)
	rest := writtenNumber.ReplaceAllStringFunc(text, func(written string) string {
		found.read(written)
		return " "
	})
	found.Rest = strings.Join(strings.FieldsFunc(rest, func(r rune) bool { return !unicode.IsLetter(r) && r != '·' }), " ")
	return found
}

func plainDash(r rune) rune {
	if unicode.Is(unicode.Pd, r) || r == '−' {
		return '-'
	}
	return r
}

// expand writes out a number in scientific notation. Dropped digits can't be told from zeros, so all must be there.
func (p *Phones) expand(written string) string {
	parts := scientific.FindStringSubmatch(written)
	if digits := parts[1] + parts[2]; len(digits) > valueOf(parts[3]) {
		return digits[:valueOf(parts[3])+1]
	}
	p.Rounded = true
	return ""
}

// read sorts a run of digit groups into numbers. Only spaces, or nothing, may stand between two of them.
func (p *Phones) read(written string) {
	for written != "" {
		groups := digitGroup.FindAllStringIndex(written, maxGroups)
		if len(groups) == 0 {
			return
		}
		mobile, end := leadingMobile(written, groups)
		if mobile == "" {
			end = p.readOther(written, groups)
		} else if !slices.Contains(p.Mobiles, mobile) {
			p.Mobiles = append(p.Mobiles, mobile)
		}
		written = strings.TrimLeft(written[end:], "-. )")
	}
}

// maxGroups is enough for a number with a space after each digit.
const maxGroups = 16

// leadingMobile returns the mainland number that the first groups make up, and where it ends.
func leadingMobile(written string, groups [][]int) (mobile string, end int) {
	var digits string
	for _, group := range groups {
		digits += written[group[0]:group[1]]
		// 0 before a mobile number is the trunk prefix, and +1 is North America.
		american := strings.Contains(written[:groups[0][0]], "+") && digits[0] == '1'
		if match := mainland.FindStringSubmatch(digits); match != nil && !american {
			return match[1], group[1]
		}
	}
	return "", 0
}

// readOther takes the groups up to the start of the next number as one, and returns where it ends.
func (p *Phones) readOther(written string, groups [][]int) (end int) {
	const shortestNumber, localNumber, withAreaCode = 3, 7, 11
	var digits string
	for i, group := range groups {
		if len(digits) >= localNumber && group[1]-group[0] >= localNumber ||
			len(digits) >= withAreaCode && written[group[0]-1:group[0]+1] == " 0" {
			break // a second landline
		}
		if mobile, _ := leadingMobile(written[group[0]:], shifted(groups[i:])); i > 0 && mobile != "" && len(digits) > shortestNumber {
			break
		}
		digits += written[group[0]:group[1]]
		end = group[1]
	}
	signed := digits
	if strings.Contains(written[:groups[0][0]], "+") {
		signed = "+" + digits
	}
	switch abroad := foreign.FindStringSubmatch(signed); {
	case abroad != nil && !strings.HasPrefix(abroad[1], "86"):
		p.Mobiles = append(p.Mobiles, "+"+abroad[1])
	case nearMainland.MatchString(digits) && !strings.HasPrefix(strings.TrimPrefix(strings.TrimLeft(digits, "0"), "86"), "10"):
		p.Mistyped = true // but 10 is Beijing's area code
	case len(digits) >= shortestNumber && !strings.Contains(digits, "*"):
		p.Others = append(p.Others, strings.TrimSpace(balanced(written[:end])))
	}
	return end
}

// shifted returns the groups' bounds, counted from the start of the first.
func shifted(groups [][]int) [][]int {
	moved := make([][]int, len(groups))
	for i, group := range groups {
		moved[i] = []int{group[0] - groups[0][0], group[1] - groups[0][0]}
	}
	return moved
}

// balanced drops a bracket that lost its partner when the number was cut out.
func balanced(number string) string {
	if strings.Count(number, "(") == strings.Count(number, ")") {
		return number
	}
	return strings.NewReplacer("(", " ", ")", " ").Replace(number)
}
