package onboarding

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"daka/services/domain/normalize"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
)

const maxPhoneCell, maxNumberLength = 120, 30

// reach is how a row's person can be reached.
type reach struct {
	login   string   // the email address, or else the first mobile number
	numbers []string // the others, which are kept for ringing
	// statesNumbers is false if the cells for numbers are empty, so that the stored numbers stay.
	statesNumbers bool
	badNumber     string // a cell with a mistyped mobile number, in a row that has a login without it
}

var (
	// phoneLabel matches what people write around a number, other than a name.
	phoneLabel = regexp.MustCompile(`(?i)(联系|聯繫|办公室?|固定|移动|备用|学校|家庭)?(手机|手機|电话|電話)(号码?|號碼?)?|微信同号|同微信|` +
		`微信号?|办公室?|座机|固话|短号|虚拟网|备用|移动|联通|电信|联系人|负责人|\b(tel|mobile|phone|cell|office|wechat|qq|or|and)\b`)
	emailWithin = regexp.MustCompile(`[a-z0-9._+-]+@[a-z0-9-]+(\.[a-z0-9-]+)+`)
	nameList    = regexp.MustCompile(`\p{Han}{2,}[、,，/;； ]+\p{Han}{2,}`)
)

// namesBeside returns the names in the text around a cell's numbers.
func namesBeside(rest string) []string {
	rest = input.Tidy(phoneLabel.ReplaceAllString(rest, " "))
	words := strings.Fields(rest)
	if !slices.ContainsFunc(words, func(word string) bool { return utf8.RuneCountInString(word) > 1 }) {
		words = strings.Fields(normalize.Tidy(rest)) // a name of two characters is often spaced out
	}
	if !strings.ContainsFunc(rest, func(r rune) bool { return unicode.Is(unicode.Han, r) }) && len(words) > 0 {
		return []string{rest}
	}
	return slices.DeleteFunc(words, func(word string) bool {
		shape := normalize.ShapeOfName(word)
		return shape != normalize.ClearName && shape != normalize.AdultName
	})
}

// reachIn reads a row's email address and numbers. It also returns the person's name, which may share a cell with a number.
func reachIn(record sheet.Record, nameKey, name string) (found reach, _ string, fault *problem.Problem) {
	email, fault := emailIn(record)
	keys := []string{mobileKey, phoneKey, landlineKey}
	if fault != nil {
		// A form with one column for both holds a number here. Bare digits may be a QQ number that lacks its domain.
		text := input.Narrow(record.Text(emailKey))
		phones := normalize.PhonesIn(text)
		isLandline := len(phones.Others) > 0 && strings.HasPrefix(strings.TrimLeft(phones.Others[0], "("), "0")
		if strings.Contains(text, "@") || len(phones.Mobiles) == 0 && !phones.Rounded && !isLandline {
			return found, name, fault
		}
		keys = slices.Insert(keys, 2, emailKey)
	}
	if len(normalize.PhonesIn(name).Mobiles) > 0 {
		keys, name = append(keys, nameKey), ""
	}
	var mobiles, others []string
	var mistyped string
	for _, key := range keys {
		text := strings.ToLower(input.Narrow(record.Text(key)))
		if utf8.RuneCountInString(text) > maxPhoneCell {
			return found, name, record.Fault("cell_too_long", key, "Max", maxPhoneCell)
		}
		if address := emailWithin.FindString(text); address != "" && key != landlineKey {
			email = cmp.Or(email, address)
		}
		phones := normalize.PhonesIn(withoutEmails(record.Text(key)))
		names := namesBeside(phones.Rest)
		switch {
		case phones.Rounded:
			return found, name, record.Fault("cell_mobile_rounded", key)
		case len(phones.Mobiles) > 1 && (len(names) > 1 || nameList.MatchString(name)) && email == "":
			return found, name, record.Fault("cell_several_people", key)
		case key == landlineKey: // even a mobile number there is the school's, and names no account
			others = append(others, phones.Mobiles...)
		default:
			mobiles = append(mobiles, phones.Mobiles...)
			if phones.Mistyped {
				mistyped = cmp.Or(mistyped, key)
			}
			if name == "" && len(names) == 1 && len(phones.Mobiles)+len(phones.Others) > 0 {
				name = names[0]
			}
		}
		others = append(others, phones.Others...)
		found.statesNumbers = found.statesNumbers || text != "" && !phones.Mistyped
	}
	found.login = email
	if email == "" && len(mobiles) > 0 {
		found.login = mobiles[0]
	}
	if mistyped != "" {
		if found.login == "" {
			return found, name, record.Fault("cell_not_mobile", mistyped)
		}
		found.badNumber = record.Text(mistyped)
	}
	found.addNumbers(append(mobiles, others...))
	return found, name, nil
}

func withoutEmails(text string) string {
	if text = input.Narrow(text); strings.Contains(text, "@") {
		return emailWithin.ReplaceAllString(strings.ToLower(text), " ")
	}
	return text
}

func (r *reach) addNumbers(numbers []string) {
	const maxNumbers = 6
	for _, number := range numbers {
		if number != r.login && len(number) <= maxNumberLength && len(r.numbers) < maxNumbers && !slices.Contains(r.numbers, number) {
			r.numbers = append(r.numbers, number)
		}
	}
	r.statesNumbers = r.statesNumbers || len(r.numbers) > 0
}

// join adds what a later row says of the same person.
func (r *reach) join(later reach) {
	r.addNumbers(later.numbers)
	r.statesNumbers = r.statesNumbers || later.statesNumbers
	r.badNumber = cmp.Or(r.badNumber, later.badNumber)
}

// otherPerson matches the header of a column that names somebody other than the list's person.
var otherPerson = regexp.MustCompile(`(?i)^(分管|主管)?副?(校长|园长|书记|领导|法人|principal|head ?teacher|家长|监护人|填表人|填报人)(姓名| name)?$`)

// choosePhoneColumns points a header at the numbers of the list's own person. Forms often have a number after each name,
// all under one title, and the head's number must not be given the coordinator's role.
func choosePhoneColumns(header *sheet.Header, titles sheet.Record, nameKey string) {
	nameAt, named := header.Columns[nameKey]
	if !named {
		return
	}
	for _, column := range []sheet.Column{mobileColumn(), phoneColumn()} {
		own, seen := -1, false
		for at, owner := range ownersOf(titles, nameAt) {
			if column.Heads(titles.Cells[at]) {
				seen = true
				if owner == nameAt && (own < 0 || at < own) {
					own = at
				}
			}
		}
		if own >= 0 {
			header.Columns[column.Key] = own
		} else if seen {
			delete(header.Columns, column.Key)
		}
	}
}

// ownersOf returns, for each titled column, the nearest column of names before it. Columns before any belong to nameAt.
func ownersOf(titles sheet.Record, nameAt int) map[int]int {
	owners, owner := map[int]int{}, nameAt
	for at, title := range titles.Own() {
		if at == nameAt || otherPerson.MatchString(normalize.Tidy(title)) {
			owner = at
		}
		owners[at] = owner
	}
	return owners
}
