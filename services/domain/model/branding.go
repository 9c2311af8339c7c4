package model

import "slices"

// Branding is how a campaign presents itself on its front page and its certificates. It is stored as JSON.
// A picture is named by its tag, a hash of its content; an empty tag means no picture.
type Branding struct {
	Introduction string   `json:"introduction,omitempty"` // Markdown
	Cover        string   `json:"cover,omitempty"`        // a picture's tag
	Backers      []Backer `json:"backers,omitempty"`

	Certificates CertificateDesign `json:"certificates,omitzero"`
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
	Guide       BackerRole = "guide"        // 指导
	Organiser   BackerRole = "organiser"    // 主办
	Host        BackerRole = "host"         // 承办
	CoOrganiser BackerRole = "co-organiser" // 协办
	Sponsor     BackerRole = "sponsor"      // 支持
)

// BackerRoles lists the roles in the order in which they are credited.
func BackerRoles() []BackerRole { return []BackerRole{Guide, Organiser, Host, CoOrganiser, Sponsor} }

// In lists the backers who have one of some roles, role by role.
func (f Branding) In(roles ...BackerRole) (backers []Backer) {
	for _, role := range roles {
		backers = append(backers, slices.DeleteFunc(slices.Clone(f.Backers), func(backer Backer) bool { return backer.Role != role })...)
	}
	return backers
}

// Roles lists the roles that have a backer, in order.
func (f Branding) Roles() []BackerRole {
	return slices.DeleteFunc(BackerRoles(), func(role BackerRole) bool { return len(f.In(role)) == 0 })
}
