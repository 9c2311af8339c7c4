package rewards_test

import (
	"fmt"
	"strings"
	"testing"

	"daka/services/activity/rewards"
	"daka/services/boards/rankings"
	"daka/services/platform/confirm"
	"daka/services/platform/sheet"
	"daka/services/school/schools"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

func TestAClaimAfterTheLastDayLowersTheBalanceAndKeepsTheRank(t *testing.T) {
	t.Parallel()
	s := newShop(apptest.Open(t, apptest.Stores{}), 2)
	s.adjust(s.students[0], 1)
	s.Clock.Set("2027-01-05T12:00:00+08:00")
	board := func() string {
		return s.CSV(func(out sheet.Writer) error {
			return s.BoardExports.Export(s.Ctx, operator, s.campaign, rankings.Students, "2026-12", out, nil)
		})
	}
	before := board()
	s.claim(s.students[0], s.offer(nil))
	s.wantBalance(s.students[0], 71) // though missed days have reset the overall score
	if after := board(); after != before || !strings.Contains(after, "1,学校0,1班,0,学生0,101") {
		t.Errorf("the board went from %q to %q", before, after)
	}
}

func TestEveryConditionHoldsUntilItIsMet(t *testing.T) {
	t.Parallel()
	s := newShop(apptest.Open(t, apptest.Stores{}), 1)
	student := s.students[0]
	id := s.offer(rewards.Form{"cost": "103", "min_days": "2", "min_run": "2", "opens_at": "2026-12-10 19:00"})
	for _, condition := range []struct{ refusal, checkIn string }{
		{"reward_needs_days", "2026-12-03"}, {"reward_needs_run", "2026-12-04"}, {"reward_needs_credits", "2026-12-08"},
	} {
		s.Case(t, condition.refusal, func(t *testing.T) {
			apptest.Refused(t, s.try(student, id, ""), condition.refusal)
			s.History(s.campaign, "学校0,0,"+condition.checkIn+" 08:00,1")
		})
	}
	t.Run("before it opens", func(t *testing.T) {
		s.Clock.Set("2026-12-10T18:59:59+08:00")
		apptest.Refused(t, s.try(student, id, ""), "reward_not_open")
	})
	s.Clock.Set("2026-12-10T19:00:00+08:00")
	s.Case(t, "while it is withdrawn", func(t *testing.T) {
		s.Must(s.Rewards.SetWithdrawn(s.Ctx, operator, s.campaign, id, true))
		apptest.Refused(t, s.try(student, id, ""), "reward_withdrawn")
		s.Must(s.Rewards.SetWithdrawn(s.Ctx, operator, s.campaign, id, false))
	})
	t.Run("with a wrong count of earlier claims", func(t *testing.T) {
		for _, seen := range []string{"1", "-1", "x"} {
			apptest.Refused(t, s.try(student, id, seen), "bad_request")
		}
	})
	s.Case(t, "with all met, up to the limit", func(t *testing.T) {
		s.claim(student, id)
		s.wantBalance(student, 0)
		apptest.Refused(t, s.try(student, id, "1"), "reward_limit")
	})
}

func TestANegativeBalanceBlocksOnlySpending(t *testing.T) {
	t.Parallel()
	s := newShop(apptest.Open(t, apptest.Stores{}), 1)
	student := s.students[0]
	s.claim(student, s.offer(nil))
	s.adjust(student, -90)
	apptest.Refused(t, s.try(student, s.offer(rewards.Form{"cost": "1"}), ""), "reward_needs_credits")
	s.claim(student, s.offer(rewards.Form{"cost": "0"}))
	s.wantBalance(student, -20)
}

func TestAnOldFormDoesntClaimAgainAfterACancellation(t *testing.T) {
	t.Parallel()
	s := newShop(apptest.Open(t, apptest.Stores{}), 1)
	id := s.offer(nil)
	s.Must(s.cancel(s.claim(s.students[0], id)))
	s.Must(s.try(s.students[0], id, "0"))
	s.wantLeft(id, 2)
	s.claim(s.students[0], id)
	s.wantLeft(id, 1)
}

func TestOnlyConsentingQualifiedStudentsOfTheCampaignClaim(t *testing.T) {
	t.Parallel()
	s := newShop(apptest.Open(t, apptest.Stores{}), 1)
	id, student := s.offer(rewards.Form{"cost": "0", "per_student": "2"}), s.students[0]
	s.Case(t, "not one without consent", func(t *testing.T) {
		apptest.Refused(t, s.try(s.Enrol(s.campaign, "学校0,1班,9,新同学")[1], id, ""), "consent_first")
	})
	other := newShop(s.App, 1)
	t.Run("not another campaign's student", func(t *testing.T) {
		apptest.Refused(t, other.try(other.students[0], id, ""), "no_reward")
	})
	claim := s.claim(student, id)
	t.Run("another campaign can't cancel a claim", func(t *testing.T) {
		apptest.Refused(t, other.cancel(claim), "no_claim")
	})
	s.Case(t, "a disqualified student's claim can only be cancelled", func(t *testing.T) {
		s.Must(s.Records.Disqualify(s.Ctx, s.correction(student, nil)))
		apptest.Refused(t, s.try(student, id, "1"), "disqualified") // though the caller's copy of the student is older
		apptest.Refused(t, s.handOver(claim), "claim_of_disqualified")
		s.Must(s.cancel(claim))
		s.wantLeft(id, 2)
	})
}

func TestDeletingAStudentReturnsOnlyWhatTheyHaventPickedUp(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s := newShop(app, 2)
		id, student := s.offer(rewards.Form{"stock": "5", "per_student": "2"}), s.students[0]
		app.Case(t, "a waiting claim is cancelled", func(t *testing.T) {
			s.Must(s.handOver(s.claim(student, id)))
			waiting := s.claim(student, id)
			s.Must(s.Students.Delete(s.Ctx, student, true))
			s.wantLeft(id, 4)
			apptest.Refused(t, s.cancel(waiting), "no_claim")
		})
		app.Case(t, "a bare deletion keeps the totals", func(*testing.T) {
			s.claim(s.students[1], id)
			s.Must(s.DB.Write(s.Ctx, func(tx *store.Tx) error { return tx.DeleteStudent(s.Ctx, s.students[1], 1) }))
			s.wantLeft(id, 3)
			s.Must(s.DB.Write(s.Ctx, func(tx *store.Tx) error { return tx.DeleteCampaign(s.Ctx, s.campaign.ID) }))
		})
	})
}

func TestAPurgeCancelsWhatWasntPickedUp(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(_ *testing.T, app *apptest.App) {
		s := newShop(app, 2)
		id := s.offer(nil)
		s.Must(s.handOver(s.claim(s.students[0], id)))
		s.claim(s.students[1], id)
		s.Clock.Set("2027-03-01T12:00:00+08:00")
		s.Finalise(s.campaign)
		s.Must(s.Results.Purge(s.Ctx, operator, s.campaign.ID, s.campaign.Slug))
		s.Must(s.Results.FinishPurges(s.Ctx))
		s.wantLeft(id, 1)
	})
}

func TestClaimsFollowTheirStudentToAnotherSchool(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s := newShop(app, 2)
		from, into := s.students[0].SchoolID, s.students[1].SchoolID
		s.claim(s.students[0], s.offer(nil))
		query := map[string]string{"school": fmt.Sprint(into), "status": "claimed", "q": "学生0"}
		list := func() string {
			return s.CSV(func(out sheet.Writer) error {
				return s.Rewards.ExportForPickUp(s.Ctx, operator, s.campaign, query, out)
			})
		}
		before := list()
		request := schools.MergeRequest{CampaignID: s.campaign.ID, FromID: from, IntoID: into}
		s.Must(s.Schools.Merge(s.Ctx, operator, request, confirm.Anything()))
		found, err := s.Rewards.Claims(s.Ctx, operator, s.campaign.ID, query, 1)
		s.Must(err)
		if after := list(); strings.Contains(before, "学生0") || !strings.Contains(after, "书签,学校1,1班,0,学生0,claimed") || len(found.Items) != 1 {
			t.Errorf("the list went from %q to %q, and the search found %v", before, after, found.Items)
		}
	})
}

func TestClaimsAndTheAuditLogAreFoundByANationalID(t *testing.T) {
	t.Parallel()
	const invented = "11010120180101123X"
	s := newShop(apptest.Open(t, apptest.Stores{}), 1)
	enrolled := s.Enrol(s.campaign, "学校0,1班,"+invented+",周宁\n")
	student, reward := s.Consenting(enrolled[len(enrolled)-1]), s.offer(rewards.Form{"cost": "0"})
	s.Must(s.handOver(s.claim(s.students[0], reward)))
	s.Must(s.handOver(s.claim(student, reward)))
	s.Case(t, "claims", func(t *testing.T) {
		claims, err := s.Rewards.Claims(s.Ctx, operator, s.campaign.ID, map[string]string{"q": invented}, 1)
		s.Must(err)
		if len(claims.Items) != 1 || claims.Items[0].Name != "周宁" {
			t.Errorf("found the claims %v", claims.Items)
		}
	})
	s.Case(t, "the audit log", func(t *testing.T) {
		log, err := s.Audit.Read(s.Ctx, operator, map[string]string{"student": invented}, 1)
		s.Must(err)
		if len(log.Items) != 1 || log.Items[0].StudentName != "周宁" {
			t.Errorf("found the lines %v", log.Items)
		}
	})
}

func TestVerifyFindsAWrongCountAndRecountRepairsIt(t *testing.T) {
	t.Parallel()
	s := newShop(apptest.Open(t, apptest.Stores{}), 1)
	id := s.offer(nil)
	s.claim(s.students[0], id)
	s.Must(s.DB.Write(s.Ctx, func(tx *store.Tx) error { return tx.AddClaimed(s.Ctx, id, 1) }))
	if differences, err := s.Rewards.Verify(s.Ctx, s.campaign.ID); err != nil || len(differences) != 1 {
		t.Errorf("got %v, %v", differences, err)
	}
	s.Must(s.Rewards.Recount(s.Ctx, s.campaign.ID))
	s.wantLeft(id, 1)
}
