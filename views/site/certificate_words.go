package site

import (
	"cmp"
	"strings"
	"time"
	"unicode/utf8"

	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/outcome/results"
	"daka/views"
)

// Specimens returns a certificate of each kind, with invented names in the page's language.
func Specimens(p views.Page) []results.CertificateText {
	return results.Specimens(p.Campaign, results.Invented{
		Child: p.T("specimen.child"), Teacher: p.T("specimen.teacher"), Coordinator: p.T("specimen.coordinator"),
		School: p.T("specimen.school"), Class: p.T("specimen.class"), Award: p.T("specimen.award"),
	})
}

func certificateTitle(p views.Page, award results.CertificateText) string {
	switch award.Kind(p.Campaign) {
	case model.CoordinatorCertificate:
		return p.T("certificate.school-organiser")
	case model.TeacherCertificate:
		return p.T("certificate.class-organiser")
	default:
		return joined(award.Within(p.Campaign), cmp.Or(award.Award, p.T("certificate.finisher")))
	}
}

// holderClasses names a student's class, or a teacher's classes. Of a list that would fill a line, it names only the first.
func holderClasses(p views.Page, award results.CertificateText) string {
	const longestList = 40
	list := p.List(award.Classes)
	if len(award.Classes) > 1 && utf8.RuneCountInString(list) > longestList {
		return p.T("certificate.classes", "First", award.Classes[0], "Count", len(award.Classes))
	}
	return cmp.Or(list, award.Class)
}

// holderAndPlace returns the name that a certificate bears, and the school and class to print under it.
func holderAndPlace(p views.Page, award results.CertificateText) (holder, place string) {
	person, classes := cmp.Or(award.Recipient, award.Name), holderClasses(p, award)
	switch {
	case person != "":
		return person, strings.TrimSpace(award.School + " " + classes)
	case award.Label != "" || len(award.Classes) > 0:
		return classes, award.School
	default:
		return award.Holder(), ""
	}
}

// certificateWording returns the lines of the organisers' own wording, or else the standard sentence.
func certificateWording(p views.Page, award results.CertificateText) []string {
	holder, place := holderAndPlace(p, award)
	name := holder
	if lacksName(award) {
		name = "＿＿＿＿"
	}
	own := award.Wording(p.Campaign, map[results.Placeholder]string{
		results.ForName:     name,
		results.ForWinner:   strings.TrimSpace(place + " " + holder),
		results.ForSchool:   award.School,
		results.ForClass:    holderClasses(p, award),
		results.ForCampaign: p.Campaign.Title,
		results.ForAward:    certificateTitle(p, award),
		results.ForDays:     views.Number(award.Days),
		results.ForScore:    certificateScore(award),
		results.ForRank:     views.Number(award.Rank),
		results.ForStudents: views.Number(award.Days),
		results.ForCheckins: views.Number(award.Score),
	})
	return strings.Split(cmp.Or(own, certificateRecord(p, award)), "\n")
}

func certificateScore(award results.CertificateText) string {
	if award.ForOrganiser() {
		return ""
	}
	return scoreText(rankings.ParseAwardBoard(award.Board).Kind, award.Score)
}

// issuedOn returns the day on which the results became final. Until then, a specimen bears the campaign's last day.
func issuedOn(p views.Page) string {
	if !p.Campaign.Final() {
		return p.Date(p.Campaign.Last)
	}
	return p.Date(p.Campaign.Today(time.UnixMilli(p.Campaign.FinalAt)))
}

// certificateTextLength chooses among the sizes of results.css, so that a certificate fits one sheet. Larger type weighs more.
func certificateTextLength(p views.Page, award results.CertificateText) string {
	const lineWeight, standardWording = 25, 60
	count, design := utf8.RuneCountInString, p.Campaign.Branding.Certificates
	holder, place := holderAndPlace(p, award)
	wording := certificateWording(p, award)
	length := count(p.Campaign.Title+place) + 2*count(certificateTitle(p, award)) + 3*count(holder)
	length += max(0, count(strings.Join(wording, ""))-standardWording)/2 + lineWeight*(len(wording)-1)
	for _, backer := range p.Campaign.Branding.Backers {
		length += count(backer.Name) / 2
	}
	if design.Seal != "" || design.SignaturePicture != "" {
		length += lineWeight
	}
	switch {
	case length <= 130:
		return "usual"
	case length <= 330:
		return "long"
	default:
		return "longest"
	}
}
