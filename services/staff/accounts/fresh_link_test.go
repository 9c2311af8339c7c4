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

// fixture has a school whose coordinator has invited a teacher, and opened the link themselves.
type fixture struct {
	*apptest.App
	campaign, next     *model.Campaign
	school, nextSchool int64
	head               access.Actor
	session            accounts.Session // the teacher's
}

func newFixture(app *apptest.App) *fixture {
	f := &fixture{App: app, campaign: app.Campaign(nil), next: app.Campaign(campaigns.Form{"slug": "run"})}
	f.school, f.nextSchool = f.Enrol(f.campaign, "一小,1班,1,林小满")[0].SchoolID, f.Enrol(f.next, "一小,1班,1,苏念")[0].SchoolID
	f.accept(f.promote("first@example.com"))
	f.head = f.actor(f.accept(f.invite(access.Operator(), f.campaign, f.school, "head@example.com")))
	f.session = f.accept(f.invite(f.head, f.campaign, f.school, teacher, "1班"))
	return f
}

func (f *fixture) invite(by access.Actor, in *model.Campaign, school int64, email string, classes ...string) (accounts.Handover, error) {
	return f.Accounts.InviteToSchool(f.Ctx, by, accounts.Invitation{
		CampaignID: in.ID, SchoolID: school, Login: email, Coordinator: classes == nil, Classes: classes,
	})
}

func (f *fixture) accept(handover accounts.Handover, err error) accounts.Session {
	f.T.Helper()
	f.Must(err)
	session, err := f.Accounts.Redeem(f.Ctx, handover.Token, "", password)
	f.Must(err)
	return session
}

func (f *fixture) actor(session accounts.Session) access.Actor {
	f.T.Helper()
	actor, err := f.Accounts.Resume(f.Ctx, session)
	f.Must(err)
	return actor
}

func (f *fixture) given(_ accounts.Handover, err error) {
	f.T.Helper()
	f.Must(err)
}

func (f *fixture) promote(email string) (accounts.Handover, error) {
	return f.Accounts.InviteAdministrator(f.Ctx, access.Operator(), email, "")
}

func (f *fixture) importFile(schoolID int64, file string) {
	f.T.Helper()
	source := onboarding.Source{File: []byte(file), SchoolID: schoolID}
	plan, err := f.Onboarding.Plan(f.Ctx, access.Operator(), f.next.ID, source)
	f.Must(err)
	if line := plan.Lines[0]; line.Outcome != onboarding.Invited || !line.Voids {
		f.Must(fmt.Errorf("the preview says %+v", line))
	}
	f.Must(f.Onboarding.Import(f.Ctx, access.Operator(), f.next.ID, source, confirm.To(plan.Digest())))
}

func (f *fixture) wantPassword(kept bool) {
	f.T.Helper()
	_, sessionErr := f.Accounts.Resume(f.Ctx, f.session)
	_, passwordErr := f.Accounts.SignIn(f.Ctx, teacher, password, "")
	if kept {
		f.Must(sessionErr)
		f.Must(passwordErr)
		return
	}
	apptest.Refused(f.T, sessionErr, "signed_out")
	apptest.Refused(f.T, passwordErr, "wrong_password")
}

func TestARoleThatTheLinksMakerCouldNotGiveEndsThePassword(t *testing.T) {
	t.Parallel()
	operator := access.Operator()
	for name, grow := range map[string]func(*fixture){
		"administrator":               func(f *fixture) { f.given(f.promote(teacher)) },
		"coordinator":                 func(f *fixture) { f.given(f.invite(operator, f.campaign, f.school, teacher)) },
		"teacher in another campaign": func(f *fixture) { f.given(f.invite(operator, f.next, f.nextSchool, teacher, "1班")) },
		"editor": func(f *fixture) {
			f.given(f.Accounts.InviteToCampaign(f.Ctx, operator, f.next.ID, accounts.TeamInvitation{Login: teacher, Role: "editor"}))
		},
		"imported as a coordinator": func(f *fixture) { f.importFile(0, "school,email\n一小,"+teacher) },
		"imported as a teacher":     func(f *fixture) { f.importFile(f.nextSchool, "teacher,email,class\n周宁,"+teacher+",1班") },
		"a class after the maker has left": func(f *fixture) {
			f.Must(f.Accounts.Remove(f.Ctx, operator, f.head.ID))
			f.given(f.invite(operator, f.campaign, f.school, teacher, "2班"))
		},
		"a class after a merger of schools": func(f *fixture) {
			into := f.Enrol(f.campaign, "二小,2班,1,白露")
			merging := schools.MergeRequest{CampaignID: f.campaign.ID, FromID: f.school}
			for _, student := range into {
				if student.SchoolID != f.school {
					merging.IntoID = student.SchoolID
				}
			}
			f.Must(f.Schools.Merge(f.Ctx, operator, merging, confirm.Anything()))
			f.given(f.invite(operator, f.campaign, merging.IntoID, teacher, "2班"))
		},
		"after a reset by the coordinator": func(f *fixture) {
			f.accept(f.Accounts.Reset(f.Ctx, operator, f.session.StaffID))
			f.session = f.accept(f.Accounts.ResetInSchool(f.Ctx, f.head, f.campaign.ID, f.school, f.session.StaffID))
			f.given(f.promote(teacher))
		},
		"after a reset by a former administrator": func(f *fixture) {
			former := f.actor(f.accept(f.promote("former@example.com")))
			f.session = f.accept(f.Accounts.Reset(f.Ctx, former, f.session.StaffID))
			f.Must(f.Accounts.Remove(f.Ctx, operator, former.ID))
			f.given(f.promote(teacher))
		},
		"through a coordinator's account that a former administrator held": func(f *fixture) {
			former := f.actor(f.accept(f.promote("former@example.com")))
			f.accept(f.Accounts.Reset(f.Ctx, former, f.head.ID))
			f.session = f.accept(f.Accounts.ResetInSchool(f.Ctx, f.head, f.campaign.ID, f.school, f.session.StaffID))
			f.Must(f.Accounts.Remove(f.Ctx, operator, former.ID))
			f.accept(f.promote(f.head.Login))
			f.given(f.promote(teacher))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(apptest.Open(t, apptest.Stores{}))
			grow(f)
			f.wantPassword(false)
		})
	}
}

func TestARoleThatTheLinksMakerCouldGiveKeepsThePassword(t *testing.T) {
	t.Parallel()
	operator := access.Operator()
	for name, grow := range map[string]func(*fixture){
		"another class": func(f *fixture) { f.given(f.invite(f.head, f.campaign, f.school, teacher, "2班")) },
		"the maker's school in another campaign": func(f *fixture) {
			f.given(f.invite(operator, f.next, f.nextSchool, f.head.Login))
			f.given(f.invite(operator, f.next, f.nextSchool, teacher, "1班"))
		},
		"a copy of the campaign": func(f *fixture) { f.Copy(f.campaign, nil) },
		"after an administrator's reset": func(f *fixture) {
			f.session = f.accept(f.Accounts.Reset(f.Ctx, f.actor(f.accept(f.promote("admin@example.com"))), f.session.StaffID))
			f.given(f.promote(teacher))
		},
		"after a mailed reset": func(f *fixture) {
			f.QueueMail()
			f.Must(f.Accounts.MailReset(f.Ctx, teacher, ""))
			f.session = f.accept(f.mailedLink(0), nil)
			f.given(f.promote(teacher))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(apptest.Open(t, apptest.Stores{}))
			grow(f)
			f.wantPassword(true)
		})
	}
}

// mailedLink returns the link of the last mail about a campaign.
func (f *fixture) mailedLink(campaignID int64) accounts.Handover {
	f.T.Helper()
	mails, err := f.DB.Mails(f.Ctx, campaignID)
	f.Must(err)
	return accounts.Handover{Token: f.Accounts.TokenOf(mails[len(mails)-1].Seed)}
}

func TestAnotherSchoolsCoordinatorNeitherGetsTheFreshLinkNorLocksTheOwnerOut(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := newFixture(app)
		other := f.actor(f.accept(f.invite(access.Operator(), f.next, f.nextSchool, "other@example.com")))
		app.Case(t, "without mail, the invitation is refused", func(t *testing.T) {
			_, err := f.invite(other, f.next, f.nextSchool, teacher, "1班")
			apptest.Refused(t, err, "fresh_link_needs_administrator")
			file := onboarding.Source{File: []byte("teacher,email,class\n周宁," + teacher + ",1班"), SchoolID: f.nextSchool}
			plan, err := f.Onboarding.Plan(f.Ctx, other, f.next.ID, file)
			f.Must(err)
			apptest.Refused(t, plan.Problems.Err(), "fresh_link_needs_administrator")
			f.wantPassword(true)
		})
		f.QueueMail()
		app.Case(t, "with mail, only the owner gets the link", func(t *testing.T) {
			handover, err := f.invite(other, f.next, f.nextSchool, teacher, "1班")
			if err != nil || handover.Token != "" || !handover.Voided {
				t.Errorf("got %+v, %v", handover, err)
			}
			f.wantPassword(false)
			if owner := f.actor(f.accept(f.mailedLink(f.next.ID), nil)); len(owner.Grants) != 2 {
				t.Errorf("the fresh link opens %+v", owner.Grants)
			}
		})
	})
}
