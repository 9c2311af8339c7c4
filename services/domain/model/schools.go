package model

// School is one school of a campaign.
type School struct {
	ID          int64
	CampaignID  int64
	Name        string
	District    string
	JoinVersion int64
}
