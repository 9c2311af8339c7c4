package rewards_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"strconv"
	"strings"
	"testing"

	"daka/services/activity/rewards"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/picture"
	"daka/services/school/records"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

// TestMain sets defaults that the command line overrides, as in -rapid.seed=0 -rapid.checks=500.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "15", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

var operator = access.Operator()

// earned is what each of a shop's students starts with, from one check-in on the first day.
const earned = 100

// shop is a campaign of consenting students in two schools.
type shop struct {
	*apptest.App
	campaign *model.Campaign
	students []model.Student
}

func newShop(app *apptest.App, size int) shop {
	s := shop{App: app, campaign: app.Campaign(campaigns.Form{"slug": fmt.Sprint("shop-", len(app.Catalog.All()))})}
	var roster, history strings.Builder
	for i := range size {
		fmt.Fprintf(&roster, "学校%d,1班,%d,学生%d\n", i%2, i, i)
		fmt.Fprintf(&history, "学校%d,%d,2026-12-01 08:00,%d\n", i%2, i, earned)
	}
	s.students = app.Enrol(s.campaign, roster.String())
	app.History(s.campaign, history.String())
	app.Must(app.DB.Write(app.Ctx, func(tx *store.Tx) error {
		for i := range s.students {
			s.students[i].ConsentedAt = 1
			if err := tx.Consent(app.Ctx, s.students[i].ID, 1, true, 0); err != nil {
				return err
			}
		}
		return nil
	}))
	return s
}

func terms(changes rewards.Form) rewards.Form {
	form := rewards.NewForm()
	maps.Copy(form, rewards.Form{"title": "书签", "cost": "30", "stock": "2"})
	maps.Copy(form, changes)
	return form
}

func (s shop) offer(changes rewards.Form) int64 {
	s.T.Helper()
	id, err := s.Rewards.Add(s.Ctx, operator, s.campaign, terms(changes), picture.Change{})
	s.Must(err)
	return id
}

func (s shop) edit(id int64, changes rewards.Form) error {
	return s.Rewards.Update(s.Ctx, operator, s.campaign, id, terms(changes), picture.Change{})
}

func (s shop) try(student model.Student, id int64, seen string) error {
	_, err := s.Rewards.Claim(s.Ctx, s.campaign, student, rewards.Request{RewardID: id, Seen: seen})
	return err
}

// claim makes a new claim, and returns its id.
func (s shop) claim(student model.Student, id int64) int64 {
	s.T.Helper()
	made, _ := s.account(student).ClaimsOf(id)
	s.Must(s.try(student, id, strconv.Itoa(made)))
	return s.account(student).Claims[0].ID
}

func (s shop) cancel(id int64) error   { return s.Rewards.Cancel(s.Ctx, operator, s.campaign.ID, id) }
func (s shop) handOver(id int64) error { return s.Rewards.HandOver(s.Ctx, operator, s.campaign.ID, id) }

func (s shop) account(student model.Student) rewards.Account {
	s.T.Helper()
	shelf, err := s.Rewards.Shelf(s.Ctx, s.campaign, student)
	s.Must(err)
	return shelf.Account
}

func (s shop) correction(student model.Student, form map[string]string) records.Correction {
	all := map[string]string{"reason": "A test"}
	maps.Copy(all, form)
	return records.Correction{Actor: operator, Campaign: s.campaign, StudentID: student.ID, Form: all}
}

func (s shop) adjust(student model.Student, credits int64) {
	s.T.Helper()
	s.Must(s.Records.Adjust(s.Ctx, s.correction(student, map[string]string{"day": "2026-12-01", "credits": fmt.Sprint(credits)})))
}

func (s shop) wantBalance(student model.Student, want int64) {
	if s.T.Helper(); s.account(student).Balance() != want {
		s.T.Fatalf("%s has a balance of %d, want %d", student.Name, s.account(student).Balance(), want)
	}
}

// wantLeft also checks every counter against its claims.
func (s shop) wantLeft(id int64, want int) {
	s.T.Helper()
	reward, err := s.Rewards.Find(s.Ctx, s.campaign.ID, id)
	s.Must(err)
	differences, err := s.Rewards.Verify(s.Ctx, s.campaign.ID)
	s.Must(err)
	if reward.Left() != want || len(differences) > 0 {
		s.T.Fatalf("%d are left, want %d; differences: %v", reward.Left(), want, differences)
	}
}
