package model

import "strings"

// Staff is one staff account. A removed account keeps its row, without a password or a role,
// so that the ledger can still say who made an entry.
type Staff struct {
	ID             int64
	Login          string // a lower-case email address, or a mobile number; unique
	PasswordHash   string // empty until an invitation is accepted
	Administrator  bool
	SessionVersion int64  // raising it signs the account out on every device
	Name           string // the holder's name, if it is known
	SecondFactor   bool   // whether the account has an authenticator

	// LinkMaker is the PasswordLink.MadeBy of the link that set the password, or UnknownMaker or ChosenWhenAsking.
	// Whoever made that link could have chosen the password themselves.
	LinkMaker int64
}

// IsMobile reports whether a login is a mobile number, which gets no mail.
func IsMobile(login string) bool { return login != "" && !strings.Contains(login, "@") }

// UnknownMaker is the LinkMaker of a password that any member of staff may have chosen.
const UnknownMaker = -1

// ChosenWhenAsking is the LinkMaker of a password that came with a TeacherRequest. Nobody else has seen it, but the asker may have
// typed another person's address.
const ChosenWhenAsking = -2

// PasswordLink is a one-time link, for an invitation or a reset, that lets its holder set the password of one account.
type PasswordLink struct {
	Login         string // empty for the first administrator, who chooses the login
	Administrator bool   // whether using the link makes the account an administrator
	ExpiresAt     int64
	MadeBy        int64  // the ID of the account that made it; 0 for the command line, and for a link that is only mailed
	Seed          string // yields the link's token again, together with the installation's secret
	CampaignID    int64  // the campaign whose launch it is part of, or 0
}

// SecondFactor is what is stored of an account's authenticator.
type SecondFactor struct {
	EncryptedSecret []byte
	RecoveryCodes   int // how many unused recovery codes are left
}
