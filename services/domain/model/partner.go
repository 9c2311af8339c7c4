package model

// Partner is an organisation with an app of its own, whose users are called readers.
// All of a partner's keys, in any campaign, share its readers' links.
type Partner struct {
	ID   int64
	Name string // families see it, and two partners may have the same name
	// ReaderScope is hashed with each reader's ID, which keeps two partners' readers apart.
	ReaderScope string
	CreatedAt   int64
}

// PartnerUse says that a partner has or had a key in a campaign.
type PartnerUse struct {
	Partner       Partner
	CampaignTitle string
}

// PartnerKey is an API key that lets a partner's app act on one campaign. The key itself is stored only as a hash.
type PartnerKey struct {
	ID         int64
	CampaignID int64
	Partner    Partner
	Ending     string // the key's last characters, by which staff recognise it
	CreatedAt  int64
	RevokedAt  int64 // 0 while the key works
}

// ReaderLink lets one reader of a partner's app sign in as a child.
type ReaderLink struct {
	ID, ChildID     int64
	PartnerID       int64
	PartnerName     string
	ReaderHash      []byte // a hash of the partner's ID for the reader
	LinkedAt        int64
	AdmissionID     int64  // of the phone that made the link, or 0; the reader's sign-ins inherit it
	Remind          bool   // whether the family wants reminders from the partner
	EncryptedReader []byte // the reader's ID, for reminders; nil unless Remind is set and the reader has visited since
	ReminderState
}
