package model

import "time"

// Installation identifies one Daka site, however many processes serve it.
type Installation struct {
	ID          string
	Fingerprint []byte // derived from the secret, so that a server with the wrong secret notices
	BaseURL     string // the address that the site was last served at
}

// SiteSettings say who publishes the site, and hold the settings that all campaigns share. Any text may be empty.
type SiteSettings struct {
	Name, Contact        string
	Privacy              string // the privacy notice in Chinese
	ICP, Police          string // the site's ICP and public-security filing numbers
	LogoTag              string // empty without a logo
	PrivacyEnglish       string // the privacy notice in English; if either notice is empty, the other is shown
	SecondFactorRequired bool   // whether administrators must have a second factor
	BackupsKeptFor       int64  // milliseconds; 0 without scheduled backups. The servers set it, and staff don't.
	WeChat               WeChatAccount
}

// RootFile is a text file that is served at the site's root, such as a proof of the domain's ownership.
type RootFile struct {
	Name, Content string
}

// JobRun is the status of one background job on this server. It isn't stored.
type JobRun struct {
	Job       string        // the job's name
	LastRun   time.Time     // when the latest finished run started; zero until one has finished
	Took      time.Duration // how long that run took
	Failing   bool          // whether that run failed
	LastError string        // the latest failure, even if later runs succeeded
	FailedAt  time.Time     // when that failed run started; zero for never
}
