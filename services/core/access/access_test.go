package access_test

import (
	"testing"

	"daka/services/core/access"
	"daka/services/domain/model"
)

func TestRoleAndScopeFollowFromGrants(t *testing.T) {
	t.Parallel()
	const campaign, school = 1, 10
	granted := func(grants ...model.Grant) access.Actor { return access.Actor{Grants: grants} }
	ownClass := model.Grant{CampaignID: campaign, SchoolID: school, Class: "A"}
	type reach struct{ ownClass, otherClass, otherSchool bool }
	for name, c := range map[string]struct {
		actor access.Actor
		role  access.Role
		reach reach
	}{
		"administrator": {
			actor: access.Operator(), role: access.Administrator, reach: reach{ownClass: true, otherClass: true, otherSchool: true},
		},
		"teacher": {actor: granted(ownClass), role: access.Teacher, reach: reach{ownClass: true}},
		"teacher and coordinator": {
			actor: granted(ownClass, model.Grant{CampaignID: campaign, SchoolID: school}),
			role:  access.Coordinator, reach: reach{ownClass: true, otherClass: true},
		},
		"a second school is ignored": {
			actor: granted(ownClass, model.Grant{CampaignID: campaign, SchoolID: school + 1}),
			role:  access.Teacher, reach: reach{ownClass: true},
		},
		"another campaign's coordinator": {actor: granted(model.Grant{CampaignID: campaign + 1, SchoolID: school}), role: access.Outsider},
		"editor": {
			actor: access.Actor{Assignments: []model.RoleAssignment{{CampaignID: campaign, Role: model.Editor}}}, role: access.Outsider,
		},
	} {
		t.Run(name, func(t *testing.T) {
			role, scope := c.actor.RoleIn(campaign)
			got := reach{ownClass: scope.Holds(school, "A"), otherClass: scope.Holds(school, "B"), otherSchool: scope.Holds(school+1, "A")}
			if role != c.role || got != c.reach {
				t.Errorf("got role %d reaching %+v, want %d reaching %+v", role, got, c.role, c.reach)
			}
		})
	}
}
