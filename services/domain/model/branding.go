package model

import "slices"

// Branding is how a campaign presents itself on its front page. It is stored as JSON.
// A picture is named by its tag, a hash of its content; an empty tag means no picture.
type Branding struct {
	Introduction string   `json:"introduction,omitempty"` // Markdown
	Cover        string   `json:"cover,omitempty"`        // a picture's tag
	Backers      []Backer `json:"backers,omitempty"`
}

// Backer is an organiser or a sponsor.
type Backer struct {
	Name string     `json:"name"`
	Role BackerRole `json:"role"`
	Logo string     `json:"logo,omitempty"` // a picture's tag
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
