package rollover_test

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"strings"
	"sync"
	"testing"

	"daka/services/core/access"
	"daka/services/core/bulk"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/staff/accounts"
	"daka/services/testkit/apptest"
)

const roster = `一小,五年级1班,1,林小满
一小,五年级1班,2,苏念
一小,六年级1班,3,唐一诺
一小,向日葵班,4,白露
二中,初二(1)班,5,韩子墨
二中,初三(1)班,6,周宁
`

type city struct {
	*apptest.App
	first    *model.Campaign
	students []model.Student
}

func newCity(app *apptest.App) city {
	first := app.Campaign(campaigns.Form{
		"base_credits": "7", "divisions": "小学=1-6", "excused": "2026-12-05", "missed_day": "keep", "accent": "#112233",
	})
	app.Launch(first, "一小,东区,周老师,zhou@example.com\n二中,西区,,\n")
	c := city{App: app, first: first, students: app.Enrol(first, roster)}
	for email, class := range map[string]string{"five@example.com": "五年级1班", "six@example.com": "六年级1班"} {
		asked := accounts.Invitation{CampaignID: first.ID, SchoolID: c.students[0].SchoolID, Login: email, Classes: []string{class}}
		_, err := app.Accounts.InviteToSchool(app.Ctx, access.Operator(), asked)
		app.Must(err)
	}
	app.Consenting(c.students[0])
	app.History(first, "一小,1,2026-12-09 08:00,10\n")
	return c
}

func (c city) expectRoster(campaign *model.Campaign, want string) {
	c.T.Helper()
	var got string
	for _, s := range c.Roster(campaign) {
		got += fmt.Sprintf("%s,%s,%s,%s\n", s.School, s.Class, s.Number, s.Name)
	}
	if got != want {
		c.T.Fatalf("%s has\n%s", campaign.Slug, got)
	}
}

func (c city) expectStaff(campaign *model.Campaign, want string) {
	c.T.Helper()
	people, err := accounts.SchoolStaff(c.Ctx, c.DB.Queries, model.Scope{CampaignID: campaign.ID})
	c.Must(err)
	var got []any
	for _, person := range people {
		role, _ := person.SchoolRoleIn(campaign.ID)
		got = append(got, strings.TrimSuffix(person.Login, "@example.com"), role.Classes)
	}
	if fmt.Sprint(got) != want {
		c.T.Fatalf("%s has the staff %v", campaign.Slug, got)
	}
}

func (c city) leadsTo(student model.Student) (model.Student, error) {
	return c.Students.Identify(c.Ctx, c.Code(student), "")
}

func TestACopyCarriesEverythingButCreditsAndConsent(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		c := newCity(app)
		c.Change(c.first, campaigns.Form{"publishing": "frozen", "frozen_at": "2026-12-10T08:00"})
		next := c.Copy(c.first, nil)
		app.Case(t, "the roster and the staff", func(*testing.T) {
			c.expectRoster(next, roster)
			c.expectStaff(next, "[five [五年级1班] six [六年级1班] zhou []]")
		})
		app.Case(t, "the settings, without the freeze and the excused days", func(t *testing.T) {
			want := campaigns.FormOf(c.Latest(c.first))
			maps.Copy(want, campaigns.Form{
				"slug": "next", "title": "寒假阅读", "start": "2027-01-01", "end": "2027-01-31", "excused": "", "publishing": "live", "frozen_at": "",
			})
			if got := campaigns.FormOf(next); !maps.Equal(got, want) {
				t.Errorf("got the settings %v, want %v", got, want)
			}
		})
		app.Case(t, "the codes, without credits or consent", func(t *testing.T) {
			for i, student := range c.Roster(next) {
				entries, err := c.DB.Entries(c.Ctx, student.ID)
				if err != nil || len(entries) > 0 || student.Consented() || student.PublicName || c.Code(student) != c.Code(c.students[i]) {
					t.Errorf("got %+v with %v, %v", student, entries, err)
				}
			}
		})
		app.Case(t, "the same file doubles nobody", func(*testing.T) {
			c.Enrol(next, roster)
			c.expectRoster(next, roster)
		})
	})
}

func TestAnotherKindTakesThePeopleAndTheirSettingsButNoContent(t *testing.T) {
	t.Parallel()
	c := newCity(apptest.Open(t, apptest.Stores{}))
	ofPeople := campaigns.Form{
		"divisions": "小学=1-6", "zone": "Asia/Urumqi", "joining": "link", "class_boards": "off", "min_named_school": "9",
		"publishing": "daily", "closes": "21:00", "excused": "2027-01-02",
	}
	c.Change(c.first, campaigns.Form{"end": "2027-01-02"})
	c.Change(c.first, ofPeople)
	c.Change(c.first, campaigns.Form{"reading_cap": "60", "goal": "minutes", "goal_city": "9000", "make_ups": "5"})
	front := campaigns.Form{"title": "读书", "accent": "#112233", "introduction": "每天读一本书", "backer_name_1": "虚构书店"}
	c.Must(c.Campaigns.SetFront(c.Ctx, access.Operator(), c.first.ID, front, nil))
	badge := campaigns.Form{"badge_name_1": "书虫", "badge_motif_1": "book", "badge_measure_1": "minutes", "badge_need_1": "30"}
	c.Must(c.Campaigns.SetBadges(c.Ctx, access.Operator(), c.first.ID, badge))
	c.Must(c.Results.SetFinishDays(c.Ctx, access.Operator(), c.first.ID, "12"))

	quiz := c.Copy(c.first, campaigns.Form{"kind": "quiz"})
	c.expectRoster(quiz, roster)
	fresh, err := c.Catalog.FreshForm(campaigns.Form{"kind": "quiz", "title": quiz.Title, "start": "2027-01-01", "end": "2027-01-31"})
	c.Must(err)
	maps.Copy(fresh, ofPeople)
	want := campaigns.FormOf(c.Campaign(fresh))
	want["slug"] = "next"
	if got := campaigns.FormOf(quiz); !maps.Equal(got, want) {
		t.Errorf("got the settings %v, want %v", got, want)
	}
	if quiz.Kind != model.QuizKind || quiz.Badges != nil || quiz.FinishDays != 0 || quiz.Branding.Introduction != "" ||
		quiz.Branding.Backers != nil {
		t.Errorf("the quiz is %+v", quiz)
	}

	same := c.Copy(c.first, campaigns.Form{"kind": "reading", "slug": "same"})
	if same.ReadingCap != 60 || same.MakeUps != 5 || len(same.Badges) != 1 || same.FinishDays != 12 || len(same.Branding.Backers) != 1 {
		t.Errorf("the copy of the same kind is %+v", same)
	}
}

func TestTheNextYearMovesUpAndLeavesOutEachSchoolsTopGrade(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		c := newCity(app)
		app.Case(t, "the preview", func(t *testing.T) {
			plan, err := c.Rollover.Plan(c.Ctx, access.Operator(), c.first, campaigns.SuccessorForm(c.first, c.Now()), true)
			c.Must(err)
			got := fmt.Sprint(plan.Children, plan.Staff, plan.Tops, plan.Ungraded)
			if got != "4 2 [{6 [{1 一小 1 false}]} {9 [{2 二中 1 false}]}] [{一小 向日葵班 向日葵班}]" {
				t.Errorf("the preview is %s", got)
			}
		})
		next := c.Copy(c.first, campaigns.Form{"next_year": "on"})
		app.Case(t, "the roster and the staff", func(*testing.T) {
			c.expectRoster(next, "一小,六年级1班,1,林小满\n一小,六年级1班,2,苏念\n一小,向日葵班,4,白露\n二中,初三(1)班,5,韩子墨\n")
			c.expectStaff(next, "[five [六年级1班] zhou []]")
		})
		app.Case(t, "the new year's file finds the children", func(t *testing.T) {
			// The new year's file has other seats, another spelling and a new first grade.
			after := c.Enrol(next, "一小,六(1)班,1,苏念\n一小,六(1)班,2,林小满\n一小,一年级1班,1,吴桐\n")
			if len(after) != 5 || after[0].Number != "2" || c.Code(after[0]) != c.Code(c.students[0]) {
				t.Errorf("after the import: %+v", after)
			}
		})
	})
}

func TestACopyThatDiesHalfwayIsFinishedByAnotherProcess(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		first := app.Campaign(nil)
		var rows string
		for i := range bulk.ChunkRows + 10 {
			rows += fmt.Sprintf("一小,%d班,%d,学生%[2]d\n", i/50+1, i)
		}
		students := app.Enrol(first, rows)
		form := campaigns.SuccessorForm(first, app.Now())
		form["slug"] = "read-2"
		plan, err := app.Rollover.Plan(app.Ctx, access.Operator(), first, form, false)
		app.Must(err)
		var dying sync.WaitGroup
		dying.Go(func() {
			err := app.Rollover.Copy(app.Ctx, access.Operator(), plan, confirm.Anything(), func(int, int) { runtime.Goexit() })
			t.Errorf("the copy survived, with %v", err)
		})
		dying.Wait()

		other := app.Another(t)
		next, err := other.Catalog.BySlug(app.Ctx, "read-2")
		app.Must(err)
		if carried := len(other.Roster(next)); carried == 0 || carried == len(students) {
			t.Fatalf("the copy died with %d students", carried)
		}
		app.Must(other.Students.Delete(app.Ctx, students[len(students)-1], true))
		app.Must(other.Bulk.Finish(app.Ctx))
		apptest.Refused(t, other.Rollover.Copy(app.Ctx, access.Operator(), plan, confirm.Anything(), nil), "slug_taken")
		if carried := len(other.Roster(next)); carried != len(students)-1 {
			t.Errorf("%d of %d were carried, one having been deleted", carried, len(students))
		}
	})
}

func TestAPurgeRemovesOnlyTheChildrenWhoAreInNoOtherCampaign(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		c := newCity(app)
		next := c.Copy(c.first, campaigns.Form{"next_year": "on"})
		c.Clock.Set("2027-01-05T12:00:00+08:00")
		c.Finalise(c.first)
		c.Must(c.Results.Purge(c.Ctx, access.Operator(), c.first.ID, "read"))
		c.Must(c.Results.FinishPurges(c.Ctx))

		stays, leaver := c.students[0], c.students[2]
		app.Case(t, "who stays keeps slip and cookie", func(t *testing.T) {
			bySlip, slipErr := c.leadsTo(stays)
			byCookie, err := c.Students.Resume(c.Ctx, stays.ID, stays.SessionVersion)
			if errors.Join(slipErr, err) != nil || bySlip.CampaignID != next.ID || byCookie.ID != bySlip.ID {
				t.Errorf("the slip gives %+v, %v; and the cookie %+v, %v", bySlip, slipErr, byCookie, err)
			}
		})
		t.Run("the leaver is gone", func(t *testing.T) {
			if child, err := c.DB.ChildByCode(c.Ctx, leaver.EncryptedCode); err != nil || child != 0 {
				t.Errorf("the leaver is still child %d, %v", child, err)
			}
		})
		app.Case(t, "a new code ends the old cookie", func(t *testing.T) {
			bySlip, err := c.leadsTo(stays)
			c.Must(err)
			c.Must(c.Classes.ReissueCode(c.Ctx, access.Operator(), next.ID, bySlip.ID))
			_, err = c.Students.Resume(c.Ctx, stays.ID, stays.SessionVersion)
			apptest.Refused(t, err, "signed_out")
		})
		app.Case(t, "a copy of the purged campaign is empty", func(*testing.T) {
			c.expectRoster(c.Copy(c.first, campaigns.Form{"slug": "empty"}), "")
		})
	})
}

func TestAMergerKeepsBothSlipsAndTheEarlierCampaign(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		for name, keepsCarried := range map[string]bool{"into the carried record": true, "into the new record": false} {
			app.Case(t, name, func(t *testing.T) {
				first := app.Campaign(campaigns.Form{"slug": fmt.Sprint("first-", keepsCarried)})
				was := app.Enrol(first, "一小,五年级1班,1,林小满")[0]
				next := app.Copy(first, campaigns.Form{"slug": fmt.Sprint("next-", keepsCarried)})
				both := app.Enrol(next, "一小,五年级2班,9,林小曼")
				into, from := both[0], both[1]
				if !keepsCarried {
					into, from = from, into
				}
				app.Must(app.Records.Merge(app.Ctx, access.Operator(), next.ID, from.ID, into.ID, confirm.Anything()))
				for _, known := range []model.Student{was, from, into} {
					bySlip, slipErr := app.Students.Identify(app.Ctx, app.Code(known), "")
					byCookie, cookieErr := app.Students.Resume(app.Ctx, known.ID, known.SessionVersion)
					places, err := app.Students.Places(app.Ctx, bySlip.ChildID)
					if err := errors.Join(slipErr, cookieErr, err); err != nil || len(places) != 2 || byCookie.ChildID != bySlip.ChildID {
						t.Errorf("record %d leads to %+v, %v", known.ID, places, err)
					}
				}
			})
		}
	})
}

func TestDeletingEverywhereCoversRecordsThatOnlyOneCampaignMerged(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		first := app.Campaign(nil)
		twice := app.Enrol(first, "一小,五年级1班,1,林小满\n一小,五年级2班,9,林小曼")
		next := app.Copy(first, nil)
		app.Must(app.Records.Merge(app.Ctx, access.Operator(), next.ID, app.Roster(next)[1].ID, app.Roster(next)[0].ID, confirm.Anything()))
		app.Must(app.Students.DeleteEverywhere(app.Ctx, twice[1], true))
		for _, record := range twice {
			_, err := app.Students.Identify(app.Ctx, app.Code(record), "")
			apptest.Refused(t, err, "code_unknown")
		}
		if left := append(app.Roster(first), app.Roster(next)...); len(left) > 0 {
			t.Errorf("left: %+v", left)
		}
	})
}

func TestACopyDoesNothingThatItsPreviewDidNotShow(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		change  func(city)
		refusal string // of the plan made before the change; "" if it still does what it showed
	}{
		"a new school":      {change: func(c city) { c.Launch(c.first, "三小,东区,,\n") }, refusal: "copy_changed"},
		"a new coordinator": {change: func(c city) { c.Launch(c.first, "二中,西区,吴桐,wu@example.com\n") }, refusal: "copy_changed"},
		"a new class":       {change: func(c city) { c.Enrol(c.first, "一小,一年级1班,1,吴桐\n") }, refusal: "copy_changed"},
		"a new setting":     {change: func(c city) { c.Change(c.first, campaigns.Form{"accent": "#223344"}) }, refusal: "copy_changed"},
		"a new student":     {change: func(c city) { c.Enrol(c.first, "一小,五年级1班,9,吴桐\n") }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCity(apptest.Open(t, apptest.Stores{}))
			form := campaigns.SuccessorForm(c.first, c.Now())
			seen, err := c.Rollover.Plan(c.Ctx, access.Operator(), c.first, form, false)
			c.Must(err)
			test.change(c)
			err = c.Rollover.Copy(c.Ctx, access.Operator(), seen, confirm.To(seen.Digest()), nil)
			if test.refusal != "" {
				apptest.Refused(t, err, test.refusal)
				current, err := c.Rollover.Plan(c.Ctx, access.Operator(), c.first, form, false)
				c.Must(err)
				apptest.Refused(t, c.Rollover.Copy(c.Ctx, access.Operator(), current, confirm.To(seen.Digest()), nil), "preview_changed")
				return
			}
			c.Must(err)
			next, err := c.Catalog.BySlug(c.Ctx, seen.Campaign.Slug)
			c.Must(err)
			c.expectRoster(next, roster)
		})
	}
}
