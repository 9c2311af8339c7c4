package results

import (
	"regexp"
	"slices"
	"strings"

	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/platform/input"
)

// The limits of the organisers' texts, within which a certificate fits one sheet.
const (
	MaxWording   = 200
	MaxSignature = 60
	MaxLines     = 3
)

// Placeholder stands for a value in a wording. Its two spellings mean the same, whatever the wording's language.
type Placeholder struct{ English, Chinese string }

// The placeholders.
var (
	ForName     = Placeholder{English: "name", Chinese: "姓名"}
	ForSchool   = Placeholder{English: "school", Chinese: "学校"}
	ForClass    = Placeholder{English: "class", Chinese: "班级"}
	ForCampaign = Placeholder{English: "campaign", Chinese: "活动"}
	ForAward    = Placeholder{English: "award", Chinese: "奖项"}
	ForDays     = Placeholder{English: "days", Chinese: "天数"}
	ForScore    = Placeholder{English: "score", Chinese: "成绩"}
	ForRank     = Placeholder{English: "rank", Chinese: "名次"}
	ForStudents = Placeholder{English: "students", Chinese: "人数"}
	ForCheckins = Placeholder{English: "checkins", Chinese: "人次"}
	ForWinner   = Placeholder{English: "winner", Chinese: "单位"}
)

// Placeholders lists those that each kind's wording may have.
var Placeholders = map[model.CertificateKind][]Placeholder{
	model.WinnerCertificate:      {ForName, ForSchool, ForClass, ForCampaign, ForAward, ForDays, ForScore, ForRank},
	model.UnrankedCertificate:    {ForName, ForSchool, ForClass, ForCampaign, ForAward, ForDays, ForScore},
	model.JudgedCertificate:      {ForName, ForSchool, ForCampaign, ForAward},
	model.FinisherCertificate:    {ForName, ForSchool, ForClass, ForCampaign, ForAward, ForDays, ForScore},
	model.GroupCertificate:       {ForWinner, ForCampaign, ForAward, ForScore, ForRank},
	model.TeacherCertificate:     {ForName, ForSchool, ForClass, ForCampaign, ForStudents, ForCheckins},
	model.CoordinatorCertificate: {ForName, ForSchool, ForCampaign, ForStudents, ForCheckins},
}

// braced matches a placeholder, also in the full-width braces of a Chinese keyboard.
var braced = regexp.MustCompile(`[{｛][^{}｛｝\n]*[}｝]`)

func placeholderOf(text string, among []Placeholder) (Placeholder, bool) {
	name := strings.ToLower(strings.Trim(input.Narrow(text), "{} "))
	for _, placeholder := range among {
		if name == placeholder.English || name == placeholder.Chinese {
			return placeholder, true
		}
	}
	return Placeholder{}, false
}

func readLines(check *input.Checker, field, typed string, limit int) string {
	text := check.Paragraphs(field, typed, limit)
	if strings.Count(text, "\n") >= MaxLines {
		check.Fail(field, "too_many_lines", "Max", MaxLines)
	}
	return text
}

// readWording allows each placeholder once, which bounds the length of what is printed.
func readWording(check *input.Checker, field, typed string, kind model.CertificateKind) string {
	text := readLines(check, field, typed, MaxWording)
	var used []Placeholder
	for _, found := range braced.FindAllString(text, -1) {
		placeholder, known := placeholderOf(found, Placeholders[kind])
		switch {
		case !known:
			check.Fail(field, "placeholder_unknown", "Value", input.Excerpt(found))
			return text
		case slices.Contains(used, placeholder):
			check.Fail(field, "placeholder_repeated", "Value", input.Excerpt(found))
			return text
		}
		used = append(used, placeholder)
	}
	if strings.ContainsAny(braced.ReplaceAllString(text, ""), "{}｛｝") {
		check.Fail(field, "placeholder_unclosed")
	}
	return text
}

// Kind returns which wording the certificate takes.
func (c CertificateText) Kind(campaign *model.Campaign) model.CertificateKind {
	switch board := rankings.Kind(c.Board); {
	case board == coordinator || board == schoolOrganiser:
		return model.CoordinatorCertificate
	case c.ForOrganiser():
		return model.TeacherCertificate
	case rankings.ParseAwardBoard(c.Board).By == rankings.ByJudges:
		return model.JudgedCertificate
	case c.Unit() != rankings.Student:
		return model.GroupCertificate
	case c.Award == "":
		return model.FinisherCertificate
	case c.StatesRank(campaign):
		return model.WinnerCertificate
	default:
		return model.UnrankedCertificate
	}
}

// Wording fills values into the organisers' wording for the certificate. It returns "" if the standard wording applies: they wrote
// none, or theirs has a rank that the certificate may not state.
func (c CertificateText) Wording(campaign *model.Campaign, values map[Placeholder]string) string {
	kind, wordings := c.Kind(campaign), campaign.Branding.Certificates.Wordings
	if kind == model.UnrankedCertificate && wordings[kind] == "" {
		kind = model.WinnerCertificate
	}
	withheld := false
	text := braced.ReplaceAllStringFunc(wordings[kind], func(found string) string {
		placeholder, _ := placeholderOf(found, Placeholders[kind])
		withheld = withheld || placeholder == ForRank && !c.StatesRank(campaign)
		return values[placeholder]
	})
	if withheld {
		return ""
	}
	return text
}
