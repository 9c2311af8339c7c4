package access

import "daka/services/store"

// DutyIn returns the actor's duty in a campaign, which is zero if they have none.
// Editors and observers are outsiders to every rule that deals with children.
func (a Actor) DutyIn(campaignID int64) store.Duty {
	for _, duty := range a.Duties {
		if duty.CampaignID == campaignID {
			return duty
		}
	}
	return store.Duty{}
}

// RequirePart refuses an actor who has neither a role nor a duty in a campaign.
func (a Actor) RequirePart(campaignID int64) error {
	if role, _ := a.In(campaignID); role == Outsider && a.DutyIn(campaignID).Office == "" {
		return forbidden()
	}
	return nil
}

// RequireOffice refuses everyone but administrators and those who hold an office in a campaign.
func (a Actor) RequireOffice(office store.Office, campaignID int64) error {
	if a.DutyIn(campaignID).Office == office {
		return nil
	}
	return a.RequireAdministrator()
}

// Observed returns the district to which the actor's figures are limited, or nothing if they aren't an observer.
func (a Actor) Observed(campaignID int64) string {
	if a.Administrator {
		return ""
	}
	return a.DutyIn(campaignID).District
}
