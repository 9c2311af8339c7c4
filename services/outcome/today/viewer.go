package today

import (
	"time"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/civil"
)

// viewer is who looks at which campaign, and when.
type viewer struct {
	access.Actor
	role     access.Role
	scope    model.Scope
	campaign *model.Campaign
	now      time.Time
}

func newViewer(actor access.Actor, campaign *model.Campaign, now time.Time) viewer {
	role, scope := actor.RoleIn(campaign.ID)
	return viewer{Actor: actor, role: role, scope: scope, campaign: campaign, now: now}
}

func (v viewer) inSchool() bool { return v.role == access.Teacher || v.role == access.Coordinator }

func (v viewer) holds(role model.CampaignRole) bool {
	return v.RequireCampaignRole(role, v.campaign.ID) == nil
}

func (v viewer) today() civil.Day { return v.campaign.Today(v.now) }

// thisHourYesterday goes by the clock on the wall, so a change to summer time doesn't move it.
func (v viewer) thisHourYesterday() int64 {
	return v.now.In(v.campaign.Zone).AddDate(0, 0, -1).UnixMilli()
}
