package model

// WeChatAccount is the site's WeChat service account. It is zero if there is none.
type WeChatAccount struct {
	// Partner owns the account's readers' links. Each app id has its own, since a person's openid differs from account to account.
	Partner     Partner
	Credentials []byte // the app id and the secret, encrypted
	TemplateID  string // of the reminder; empty for no reminders
	Wording     string // lines of keyword=text, for the template's keywords that Daka shouldn't fill by itself
	RemindHour  int    // in each campaign's time zone
	DailyLimit  int    // how much of the account's daily quota the reminders may use
}

// SetUp reports whether the site has a service account.
func (a WeChatAccount) SetUp() bool { return a.Partner.ID != 0 }

// Reminds reports whether the account sends reminders.
func (a WeChatAccount) Reminds() bool { return a.TemplateID != "" }

// Owns reports whether a link is to the account, and not to a partner's app.
func (a WeChatAccount) Owns(link ReaderLink) bool { return a.SetUp() && link.PartnerID == a.Partner.ID }
