package accounts_test

import (
	"fmt"
	"testing"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/school/onboarding"
	"daka/services/school/schools"
	"daka/services/staff/accounts"
	"daka/services/testkit/apptest"
)

const teacher, password = "teacher@example.com", "correct horse battery"

// office has a school whose coordinator has invited a teacher, and opened the link themselves.
type office struct {
	*apptest.App
	campaign, next     *model.Campaign
	school, nextSchool int64
	head               access.Actor
	session            accounts.Session // the teacher's
}

func openOffice(app *apptest.App) *office {
	o := &office{App: app, campaign: app.Campaign(nil), next: app.Campaign(campaigns.Form{"slug": "run"})}
	o.school, o.nextSchool = o.Enrol(o.campaign, "一小,1班,1,林小满")[0].SchoolID, o.Enrol(o.next, "一小,1班,1,苏念")[0].SchoolID
	o.accept(o.promote("first@example.com"))
	o.head = o.actor(o.accept(o.invite(access.Operator(), o.campaign, o.school, "head@example.com")))
	o.session = o.accept(o.invite(o.head, o.campaign, o.school, teacher, "1班"))
	return o
}

func (o *office) invite(by access.Actor, in *model.Campaign, school int64, email string, classes ...string) (accounts.Handover, error) {
	return o.Accounts.InviteToSchool(o.Ctx, by, accounts.Invitation{
		CampaignID: in.ID, SchoolID: school, Email: email, Coordinator: classes == nil, Classes: classes,
	})
}

func (o *office) accept(handover accounts.Handover, err error) accounts.Session {
	o.T.Helper()
	o.Must(err)
	session, err := o.Accounts.Redeem(o.Ctx, handover.Token, "", password)
	o.Must(err)
	return session
}

func (o *office) actor(session accounts.Session) access.Actor {
	o.T.Helper()
	actor, err := o.Accounts.Resume(o.Ctx, session)
	o.Must(err)
	return actor
}

func (o *office) given(_ accounts.Handover, err error) {
	o.T.Helper()
	o.Must(err)
}

func (o *office) promote(email string) (accounts.Handover, error) {
	return o.Accounts.InviteAdministrator(o.Ctx, access.Operator(), email)
}

func (o *office) importFile(schoolID int64, file string) {
	o.T.Helper()
	source := onboarding.Source{File: []byte(file), SchoolID: schoolID}
	plan, err := o.Onboarding.Plan(o.Ctx, access.Operator(), o.next.ID, source)
	o.Must(err)
	if line := plan.Lines[0]; line.Outcome != onboarding.Invited || !line.Voids {
		o.Must(fmt.Errorf("the preview says %+v", line))
	}
	o.Must(o.Onboarding.Import(o.Ctx, access.Operator(), o.next.ID, source, confirm.To(plan.Digest())))
}

func (o *office) wantPassword(kept bool) {
	o.T.Helper()
	_, sessionErr := o.Accounts.Resume(o.Ctx, o.session)
	_, passwordErr := o.Accounts.SignIn(o.Ctx, teacher, password, "")
	if kept {
		o.Must(sessionErr)
		o.Must(passwordErr)
		return
	}
	apptest.Refused(o.T, sessionErr, "signed_out")
	apptest.Refused(o.T, passwordErr, "wrong_password")
}

func TestARoleThatTheLinksMakerCouldNotGiveEndsThePassword(t *testing.T) {
	t.Parallel()
	operator := access.Operator()
	for name, grow := range map[string]func(*office){
		"administrator":               func(o *office) { o.given(o.promote(teacher)) },
		"coordinator":                 func(o *office) { o.given(o.invite(operator, o.campaign, o.school, teacher)) },
		"teacher in another campaign": func(o *office) { o.given(o.invite(operator, o.next, o.nextSchool, teacher, "1班")) },
		"editor": func(o *office) {
			o.given(o.Accounts.InviteToCampaign(o.Ctx, operator, o.next.ID, accounts.TeamInvitation{Email: teacher, Office: "editor"}))
		},
		"imported as a coordinator": func(o *office) { o.importFile(0, "school,email\n一小,"+teacher) },
		"imported as a teacher":     func(o *office) { o.importFile(o.nextSchool, "teacher,email,class\n周宁,"+teacher+",1班") },
		"a class after the maker has left": func(o *office) {
			o.Must(o.Accounts.Remove(o.Ctx, operator, o.head.ID))
			o.given(o.invite(operator, o.campaign, o.school, teacher, "2班"))
		},
		"a class after a merger of schools": func(o *office) {
			into := o.Enrol(o.campaign, "二小,2班,1,白露")
			merging := schools.Merging{CampaignID: o.campaign.ID, FromID: o.school}
			for _, student := range into {
				if student.SchoolID != o.school {
					merging.IntoID = student.SchoolID
				}
			}
			o.Must(o.Schools.CarryOut(o.Ctx, operator, merging, confirm.Anything()))
			o.given(o.invite(operator, o.campaign, merging.IntoID, teacher, "2班"))
		},
		"after a reset by the coordinator": func(o *office) {
			o.accept(o.Accounts.Reset(o.Ctx, operator, o.session.StaffID))
			o.session = o.accept(o.Accounts.ResetInSchool(o.Ctx, o.head, o.campaign.ID, o.school, o.session.StaffID))
			o.given(o.promote(teacher))
		},
		"after a reset by a former administrator": func(o *office) {
			former := o.actor(o.accept(o.promote("former@example.com")))
			o.session = o.accept(o.Accounts.Reset(o.Ctx, former, o.session.StaffID))
			o.Must(o.Accounts.Remove(o.Ctx, operator, former.ID))
			o.given(o.promote(teacher))
		},
		"through a coordinator's account that a former administrator held": func(o *office) {
			former := o.actor(o.accept(o.promote("former@example.com")))
			o.accept(o.Accounts.Reset(o.Ctx, former, o.head.ID))
			o.session = o.accept(o.Accounts.ResetInSchool(o.Ctx, o.head, o.campaign.ID, o.school, o.session.StaffID))
			o.Must(o.Accounts.Remove(o.Ctx, operator, former.ID))
			o.accept(o.promote(o.head.Email))
			o.given(o.promote(teacher))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := openOffice(apptest.Open(t, apptest.Stores{}))
			grow(o)
			o.wantPassword(false)
		})
	}
}

func TestARoleThatTheLinksMakerCouldGiveKeepsThePassword(t *testing.T) {
	t.Parallel()
	operator := access.Operator()
	for name, grow := range map[string]func(*office){
		"another class": func(o *office) { o.given(o.invite(o.head, o.campaign, o.school, teacher, "2班")) },
		"the maker's school in another campaign": func(o *office) {
			o.given(o.invite(operator, o.next, o.nextSchool, o.head.Email))
			o.given(o.invite(operator, o.next, o.nextSchool, teacher, "1班"))
		},
		"a copy of the campaign": func(o *office) { o.Copy(o.campaign, nil) },
		"after an administrator's reset": func(o *office) {
			o.session = o.accept(o.Accounts.Reset(o.Ctx, o.actor(o.accept(o.promote("admin@example.com"))), o.session.StaffID))
			o.given(o.promote(teacher))
		},
		"after a mailed reset": func(o *office) {
			o.QueueMail()
			o.Must(o.Accounts.MailReset(o.Ctx, teacher, ""))
			o.session = o.accept(o.mailedLink(0), nil)
			o.given(o.promote(teacher))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := openOffice(apptest.Open(t, apptest.Stores{}))
			grow(o)
			o.wantPassword(true)
		})
	}
}

// mailedLink returns the link of the last mail about a campaign.
func (o *office) mailedLink(campaignID int64) accounts.Handover {
	o.T.Helper()
	mails, err := o.DB.Mails(o.Ctx, campaignID)
	o.Must(err)
	return accounts.Handover{Token: o.Accounts.TokenOf(mails[len(mails)-1].Seed)}
}

func TestAnotherSchoolsCoordinatorNeitherGetsTheFreshLinkNorLocksTheOwnerOut(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		o := openOffice(app)
		other := o.actor(o.accept(o.invite(access.Operator(), o.next, o.nextSchool, "other@example.com")))
		_, err := o.invite(other, o.next, o.nextSchool, teacher, "1班")
		apptest.Refused(t, err, "fresh_link_needs_administrator")
		file := onboarding.Source{File: []byte("teacher,email,class\n周宁," + teacher + ",1班"), SchoolID: o.nextSchool}
		plan, err := o.Onboarding.Plan(o.Ctx, other, o.next.ID, file)
		o.Must(err)
		apptest.Refused(t, plan.Problems.Err(), "fresh_link_needs_administrator")
		o.wantPassword(true)

		o.QueueMail()
		handover, err := o.invite(other, o.next, o.nextSchool, teacher, "1班")
		if err != nil || handover.Token != "" || !handover.Voided {
			t.Errorf("got %+v, %v", handover, err)
		}
		o.wantPassword(false)
		if owner := o.actor(o.accept(o.mailedLink(o.next.ID), nil)); len(owner.Grants) != 2 {
			t.Errorf("the fresh link opens %+v", owner.Grants)
		}
	})
}
