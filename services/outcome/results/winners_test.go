package results_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/outcome/results"
	"daka/services/outcome/review"
	"daka/services/platform/confirm"
	"daka/services/platform/sheet"
	"daka/services/school/records"
	"daka/services/school/schools"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

// provisional returns "award name" for each provisional winner, sorted, with a ? for those who are still tied.
func (e ended) provisional() string {
	e.Settle()
	page, err := e.Results.ProvisionalWinners(e.Ctx, operator, e.campaign(), 0, 1)
	e.Must(err)
	var lines []string
	for _, w := range page.Items {
		lines = append(lines, holderLine(w.Cut.Title, w.School, w.Class, w.Name)+map[bool]string{true: "?"}[w.Tied])
	}
	slices.Sort(lines)
	return strings.Join(lines, " ")
}

// final is like provisional, for the final results.
func (e ended) final() string {
	var lines []string
	for _, line := range strings.Split(strings.TrimSpace(e.winners(operator)), "\n")[1:] {
		if cells := strings.Split(line, ","); cells[5] != "" {
			lines = append(lines, holderLine(cells[5], cells[0], cells[1], cells[3]))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, " ")
}

func holderLine(award, school, class, name string) string {
	if name == "" {
		return award + ":" + school + class
	}
	return award + ":" + strings.TrimPrefix(name, "学生")
}

func (e ended) judged(title, board string, picked ...int64) model.Tier {
	e.tier(title, board, "judges", "", model.TiesUndecided)
	tiers := e.awards().Tiers
	tier := tiers[slices.IndexFunc(tiers, func(tier model.Tier) bool { return tier.Title == title })]
	for _, id := range picked {
		e.Must(e.Results.AddPick(e.Ctx, operator, e.id, tier.ID, id))
	}
	return tier
}

func (e ended) classID(student model.Student) int64 {
	classes, err := e.DB.Classes(e.Ctx, student.SchoolID)
	e.Must(err)
	class, _ := classes.Find(student.Class)
	return class.ID
}

func (e ended) appeal(student model.Student, form ...string) records.Correction {
	c := records.Correction{Actor: operator, Campaign: e.campaign(), StudentID: student.ID, Form: map[string]string{"reason": "申诉"}}
	for pair := range slices.Chunk(form, 2) {
		c.Form[pair[0]] = pair[1]
	}
	return c
}

func (e ended) wantVerified(t *testing.T) {
	t.Helper()
	report, err := e.BoardUpdater.VerifyResults(e.Ctx, e.id)
	e.Must(err)
	equal(t, fmt.Sprint(report.Differences), "[]")
}

func TestProvisionalWinnersAreThoseWhoAreConfirmed(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		e := newEnded(app)
		e.announce()
		e.tier("金", "students", "rank", "3", model.TiesDrawLots)
		e.tier("银", "students", "score", "10", model.TiesUndecided)
		e.tier("校", "schools", "rank", "1", model.TiesUndecided)
		equal(t, e.provisional(), "校:一小 金:丁? 金:丙? 金:乙? 金:己? 金:戊? 金:甲 银:庚")
		e.Must(e.Results.FixDraw(e.Ctx, operator, e.campaign(), map[string]string{"source": "指数", "known_at": "2026-12-11T15:00"}))
		e.Clock.Advance(48 * time.Hour)
		e.Must(e.Results.SeedDraw(e.Ctx, operator, e.id, "3412.07"))
		drawn := e.provisional()
		equal(t, fmt.Sprint(strings.Count(drawn, "金"), strings.Count(drawn, "银"), strings.Count(drawn, "?")), "3 4 0")
		e.Must(e.confirm())
		equal(t, e.final(), drawn)
	})
}

func TestAnOutdatedDrawSaysSoAndRefusesItsValue(t *testing.T) {
	t.Parallel()
	e := newEnded(apptest.Open(t, apptest.Stores{}))
	e.announce()
	e.tier("金", "students", "rank", "3", model.TiesDrawLots)
	e.Must(e.Results.FixDraw(e.Ctx, operator, e.campaign(), map[string]string{"source": "指数", "known_at": "2026-12-11T15:00"}))
	outdated := func() bool {
		e.Settle()
		summary, err := e.Today.Summary(e.Ctx, operator, e.campaign())
		e.Must(err)
		return summary.Waiting.DrawOutdated
	}
	e.Must(e.Students.Delete(e.Ctx, e.students[0], true)) // one more place, but not by staff's doing
	e.Must(e.Catalog.Reload(e.Ctx))
	equal(t, outdated(), false)
	e.Must(e.Records.Adjust(e.Ctx, e.appeal(e.students[6], "day", "2026-12-01", "credits", "10")))
	e.Clock.Advance(48 * time.Hour)
	apptest.Refused(t, e.Results.SeedDraw(e.Ctx, operator, e.id, "3412.07"), "draw_outdated")
	equal(t, outdated(), true)
	equal(t, e.awards().Draw().Seed, "")
	e.Must(e.Results.WithdrawDraw(e.Ctx, operator, e.id))
	equal(t, outdated(), false)
}

func TestAwardsByDaysAndByJudges(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		e := newEnded(app)
		absent := e.students[7]
		e.tier("参与", "students", "days", "1", model.TiesUndecided)
		e.tier("全勤", "students", "days", "2", model.TiesUndecided)
		e.judged("朗读", "students", absent.ID, e.students[0].ID)
		e.judged("绘画", "students", absent.ID)
		e.judged("班", "classes", e.classID(absent))
		e.judged("校", "schools", absent.SchoolID)
		e.announce()
		const want = "全勤:丁 全勤:丙 全勤:乙 全勤:戊 全勤:甲 参与:己 参与:庚 朗读:甲 朗读:辛 校:二小 班:二小2班 绘画:辛"
		equal(t, e.provisional(), want)
		own, err := e.Results.Own(e.Ctx, e.campaign(), absent, scoring.History{})
		e.Must(err)
		equal(t, len(own.Prospects), 2)
		file := e.CSV(func(out sheet.Writer) error {
			return e.Results.ExportProvisional(e.Ctx, operator, e.campaign(), absent.SchoolID, out)
		})
		equal(t, strings.Contains(file, "二小,2班,6,学生己,students,参与,,20,1,\n") && !strings.Contains(file, "一小"), true)
		before := e.awards().Cuts
		e.Must(e.confirm())
		equal(t, e.final(), want)
		equal(t, fmt.Sprint(e.awards().Cuts), fmt.Sprint(before))
		equal(t, strings.Contains(e.winners(operator), "二小,2班,8,学生辛,students,绘画,,,,\n"), true)
		e.wantVerified(t)

		certificates, err := e.Results.OwnCertificates(e.Ctx, e.campaign(), absent)
		e.Must(err)
		equal(t, len(certificates), 2)
		e.Must(e.Results.Reopen(e.Ctx, operator, e.id, "申诉"))
		equal(t, e.provisional(), want)
		e.Must(e.confirm())
		for _, certificate := range certificates {
			verified, err := e.Results.Verify(e.Ctx, e.campaign(), certificate.Token)
			e.Must(err)
			equal(t, fmt.Sprint(verified.Award, verified.Rank), fmt.Sprint(certificate.Award, 0))
		}
		download, err := e.Students.WholeJSON(e.Ctx, absent)
		e.Must(err)
		equal(t, strings.Count(string(download), "绘画"), 2) // as a pick, and as an award

		e.Must(e.Students.Delete(e.Ctx, absent, true))
		e.wantVerified(t)
		e.Must(e.Results.Purge(e.Ctx, operator, e.id, "read"))
		e.wantVerified(t)
		e.Must(e.Results.FinishPurges(e.Ctx))
		e.wantVerified(t)
		equal(t, e.final(), "校:二小 班:二小2班")
		picks, err := e.DB.PicksOf(e.Ctx, e.students[0].ID)
		e.Must(err)
		equal(t, len(picks), 0)
	})
}

func TestABarredSchoolWinsNothingByDaysOrByJudges(t *testing.T) {
	t.Parallel()
	e := newEnded(apptest.Open(t, apptest.Stores{}))
	barred := e.students[1]
	e.announce()
	e.tier("全勤", "students", "days", "2", model.TiesUndecided)
	tier := e.judged("朗读", "students", e.students[0].ID, barred.ID)
	stakes, err := e.Results.StakesOf(e.Ctx, e.campaign(), barred.SchoolID)
	e.Must(err)
	equal(t, fmt.Sprint(len(stakes), len(stakes[0].Classes), len(stakes[1].Classes)), "2 2 1")
	ruling := review.Proposal{SchoolID: barred.SchoolID, Form: map[string]string{"kind": "bar", "reason": "代打卡"}, Answer: confirm.Anything()}
	e.Must(e.Review.Rule(e.Ctx, operator, e.campaign(), ruling))
	apptest.Refused(t, e.Results.AddPick(e.Ctx, operator, e.id, tier.ID, e.students[3].ID), "pick_barred")
	const want = "全勤:丙 全勤:戊 全勤:甲 朗读:甲"
	equal(t, e.provisional(), want)
	e.Must(e.confirm())
	equal(t, e.final(), want)
	e.wantVerified(t)
}

func TestVerifyFindsAWinnerWhomTheJudgesDidNotPick(t *testing.T) {
	t.Parallel()
	e := newEnded(apptest.Open(t, apptest.Stores{}))
	e.announce()
	tier := e.judged("朗读", "students", e.students[0].ID)
	e.Must(e.confirm())
	e.Must(e.DB.Write(e.Ctx, func(tx *store.Tx) error {
		e.Must(tx.DeletePick(e.Ctx, 1))
		return tx.AddPick(e.Ctx, tier.ID, store.PickedStudent, e.students[1].ID, 1)
	}))
	report, err := e.BoardUpdater.VerifyResults(e.Ctx, e.id)
	e.Must(err)
	equal(t, len(report.Differences), 2)
}

func TestPicksFollowMergersAndDisqualifications(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		e := newEnded(app)
		s := e.students
		e.announce()
		tier := e.judged("朗读", "students", s[0].ID, s[1].ID, s[2].ID, s[3].ID)
		e.judged("班", "classes", e.classID(s[1]))
		e.judged("校", "schools", s[1].SchoolID)
		apptest.Refused(t, e.Results.AddPick(e.Ctx, operator, e.id, tier.ID, s[0].ID), "pick_twice")
		e.Must(e.Records.Merge(e.Ctx, operator, e.id, s[0].ID, s[2].ID, confirm.Anything()))
		e.Must(e.Records.Merge(e.Ctx, operator, e.id, s[1].ID, s[5].ID, confirm.Anything()))
		e.Must(e.Records.Disqualify(e.Ctx, e.appeal(s[3])))
		apptest.Refused(t, e.Results.AddPick(e.Ctx, operator, e.id, tier.ID, s[3].ID), "pick_disqualified")
		merger := schools.MergeRequest{CampaignID: e.id, FromID: s[1].SchoolID, IntoID: s[0].SchoolID}
		e.Must(e.Schools.Merge(e.Ctx, operator, merger, confirm.Anything()))
		equal(t, e.provisional(), "朗读:丙 朗读:己 校:一小 班:一小1班")

		// One pick for another leaves every count as it was.
		seen := results.Confirmation{Answer: confirm.To(e.awards().Digest()), Early: true}
		judging, err := e.Results.Judging(e.Ctx, operator, e.id, tier.ID)
		e.Must(err)
		e.Must(e.Results.RemovePick(e.Ctx, operator, e.id, tier.ID, judging.Picks[1].ID))
		e.Must(e.Results.AddPick(e.Ctx, operator, e.id, tier.ID, s[7].ID))
		apptest.Refused(t, e.Results.Confirm(e.Ctx, operator, e.id, seen), "preview_changed")
		e.Must(e.confirm())
		equal(t, e.final(), "朗读:己 朗读:辛 校:一小 班:一小1班")
		apptest.Refused(t, e.Results.AddPick(e.Ctx, operator, e.id, tier.ID, s[4].ID), "results_final")
		e.wantVerified(t)
	})
}

func TestAnAwardThatNobodyCouldReachIsRefused(t *testing.T) {
	t.Parallel()
	e := newEnded(apptest.Open(t, apptest.Stores{}))
	e.Settle()
	for _, c := range []struct{ board, measure, most, beyond, refusal string }{
		{"participation", "score", "100", "100.01", "tier_percent"},
		{"students", "days", "2", "3", "number_range"},
		{"students", "score", "40", "41", "tier_unreachable"}, // the rules pay 20, but one student has 40
		{"schools", "score", "90", "91", "tier_unreachable"},
		{"classes", "score", "20", "20.01", "tier_unreachable"},
	} {
		e.Case(t, c.board+" "+c.measure, func(t *testing.T) {
			form := map[string]string{"title": "奖", "board": c.board, "measure": c.measure, "bound": c.beyond}
			apptest.Refused(t, e.Results.AddTier(e.Ctx, operator, e.id, form), c.refusal)
			form["bound"] = c.most
			e.Must(e.Results.AddTier(e.Ctx, operator, e.id, form))
		})
	}
	coming := e.Campaign(campaigns.Form{"slug": "next", "start": "2027-01-01", "end": "2027-01-10", "bonus_every": "5", "bonus_credits": "7"})
	e.Settle()
	form := map[string]string{"title": "奖", "board": "students", "measure": "score", "bound": "115"}
	apptest.Refused(t, e.Results.AddTier(e.Ctx, operator, coming.ID, form), "tier_unreachable")
	form["bound"] = "114"
	e.Must(e.Results.AddTier(e.Ctx, operator, coming.ID, form))
}

func TestARemovedAwardsSerialNumberIsNeverGivenAgain(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		e := newEnded(app)
		absent, printed := e.students[7], map[string]string{} // tokens, by serial number
		e.announce()
		for _, title := range []string{"朗读", "绘画", "书法"} {
			tier := e.judged(title, "students", absent.ID)
			e.Must(e.confirm())
			for _, token := range printed {
				_, err := e.Results.Verify(e.Ctx, e.campaign(), token)
				apptest.Refused(t, err, "certificate_gone")
			}
			certificates, err := e.Results.OwnCertificates(e.Ctx, e.campaign(), absent)
			e.Must(err)
			printed[certificates[0].Serial] = certificates[0].Token
			e.Must(e.Results.Reopen(e.Ctx, operator, e.id, "申诉"))
			e.Must(e.Results.RemoveTier(e.Ctx, operator, e.id, tier.ID))
		}
		equal(t, len(printed), 3)
	})
}
