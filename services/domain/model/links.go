package model

// PasswordLink lets its holder set the password of one account, once.
type PasswordLink struct {
	Email         string // empty for the first administrator, who chooses it
	Administrator bool
	ExpiresAt     int64
	MadeBy        int64  // an account, or 0 for the command line, and for one that is only mailed
	Seed          string // from which its token can be made again
	CampaignID    int64  // whose launch it is part of, or 0
}
