package model

// CampaignRole is a role in a campaign that sees no child. The values are stored.
type CampaignRole string

// The offices.
const (
	Editor   CampaignRole = "editor"
	Observer CampaignRole = "observer"
)

// RoleAssignment is one account's office in one campaign.
type RoleAssignment struct {
	StaffID, CampaignID         int64
	CampaignSlug, CampaignTitle string
	Role                        CampaignRole
	District                    string // an observer's
}
