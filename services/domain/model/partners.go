package model

// Partner is an organisation with an app. Its keys, in any campaign, share its readers' links.
type Partner struct {
	ID   int64
	Name string // families see it, and two partners may have the same
	// ReaderScope is hashed with each reader's id, which keeps two partners' readers apart.
	ReaderScope string
	CreatedAt   int64
}

// PartnerUse says that a partner has or had a key in a campaign.
type PartnerUse struct {
	Partner       Partner
	CampaignTitle string
}

// PartnerKey lets a partner's app act on one campaign.
type PartnerKey struct {
	ID         int64
	CampaignID int64
	Partner    Partner
	Ending     string
	CreatedAt  int64
	RevokedAt  int64 // 0 while it works
}
