package model

import "slices"

// Branding is how a campaign presents itself. Its pictures are given by their tags.
type Branding struct {
	Introduction string   `json:"introduction,omitempty"` // Markdown
	Cover        string   `json:"cover,omitempty"`
	Backers      []Backer `json:"backers,omitempty"`
}

// Backer is an organiser or a sponsor.
type Backer struct {
	Name string     `json:"name"`
	Role BackerRole `json:"role"`
	Logo string     `json:"logo,omitempty"`
}

// BackerRole is a backer's part in the campaign.
type BackerRole string

// The roles of backers.
const (
	Organiser BackerRole = "organiser"
	Sponsor   BackerRole = "sponsor"
)

// In lists the backers who have a role.
func (f Branding) In(role BackerRole) []Backer {
	return slices.DeleteFunc(slices.Clone(f.Backers), func(backer Backer) bool { return backer.Role != role })
}
