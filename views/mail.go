package views

import (
	"cmp"
	"strings"

	"daka/services/domain/model"
)

// Mail returns a mail to staff in both languages, since the recipient's language is unknown.
func Mail(letter model.MailContent) (subject, body string) {
	chineseSubject, chinese := Chinese.mail(letter)
	englishSubject, english := English.mail(letter)
	return chineseSubject + " / " + englishSubject, chinese + "\n\n" + english + "\n"
}

func (l *Locale) mail(letter model.MailContent) (subject, body string) {
	site := cmp.Or(letter.Site, l.T("site.name"))
	subject, opening := l.T("mail.reset_subject", "Site", site), l.T("mail.reset", "Site", site)
	if letter.Role != "" {
		title := cmp.Or(letter.Campaign, site)
		subject = l.T("mail.invitation_subject", "Title", title)
		opening = l.T("mail.as_"+letter.Role, "Title", title, "Place", letter.Place)
	}
	if !letter.SetsPassword {
		return subject, strings.Join([]string{opening, l.T("mail.sign_in"), letter.Address}, "\n")
	}
	until := l.T("mail.until", "Time", l.Instant(letter.Until, letter.Until.Location()), "Zone", l.Zone(letter.Until.Location()))
	return subject, strings.Join([]string{opening, l.T("mail.set_password"), letter.Address, until}, "\n")
}
