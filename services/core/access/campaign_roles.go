package access

import "daka/services/domain/model"

// AssignmentIn returns the actor's role assignment in a campaign, or zero if they have none. Editors and observers count as
// Outsider in every rule that deals with children.
func (a Actor) AssignmentIn(campaignID int64) model.RoleAssignment {
	for _, assignment := range a.Assignments {
		if assignment.CampaignID == campaignID {
			return assignment
		}
	}
	return model.RoleAssignment{}
}

// RequireAnyRole refuses an actor who has neither a Role nor a role assignment in a campaign.
func (a Actor) RequireAnyRole(campaignID int64) error {
	if role, _ := a.RoleIn(campaignID); role == Outsider && a.AssignmentIn(campaignID).Role == "" {
		return forbidden()
	}
	return nil
}

// RequireCampaignRole refuses everyone but administrators and the holders of role in a campaign.
func (a Actor) RequireCampaignRole(role model.CampaignRole, campaignID int64) error {
	if a.AssignmentIn(campaignID).Role == role {
		return nil
	}
	return a.RequireAdministrator()
}

// ObservedDistrict returns the district to which the actor's figures are limited, or "" if they aren't an observer.
func (a Actor) ObservedDistrict(campaignID int64) string {
	if a.Administrator {
		return ""
	}
	return a.AssignmentIn(campaignID).District
}
