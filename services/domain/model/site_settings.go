package model

// SiteSettings say who publishes the site. Any of them may be empty.
type SiteSettings struct {
	Name, Contact, Privacy string
	ICP, Police            string // filing numbers
	LogoTag                string
	PrivacyEnglish         string // Privacy is for readers of Chinese; either stands in for the other
	SecondFactorRequired   bool   // of administrators
	BackupsKeptFor         int64  // milliseconds; 0 without scheduled backups. The servers set it, and staff don't.
}

// RootFile is a text file at the site's root.
type RootFile struct {
	Name, Content string
}
