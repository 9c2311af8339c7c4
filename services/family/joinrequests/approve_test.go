package joinrequests_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/family/joinrequests"
	"daka/services/platform/civil"
	"daka/services/platform/confirm"
	"daka/services/school/records"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

// classroom is a school on 10 December, with a teacher of 1班.
type classroom struct {
	*apptest.App
	campaign          *model.Campaign
	teacher           access.Actor
	zhang, li, nextOf model.Student // nextOf is in 2班
}

func newClassroom(app *apptest.App, settings campaigns.Form) classroom {
	r := classroom{App: app, campaign: app.Campaign(settings)}
	all := app.Enrol(r.campaign, "一小,1班,1,张三\n一小,1班,2,李四\n一小,2班,1,隔壁\n一小,1班,3,王伟\n一小,1班,4,王伟")
	r.zhang, r.li, r.nextOf = all[0], all[1], all[2]
	r.teacher = access.Actor{ID: 1, Grants: []model.Grant{{CampaignID: r.campaign.ID, SchoolID: r.zhang.SchoolID, Class: "1班"}}}
	return r
}

func onClassrooms(t *testing.T, settings campaigns.Form, test func(*testing.T, classroom)) {
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) { test(t, newClassroom(app, settings)) })
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// ask stores a consenting family's request, with a tap on each of some days before today.
func (r classroom) ask(class, name string, daysAgo ...int) (id int64) {
	now := r.Now()
	r.Must(r.DB.Write(r.Ctx, func(tx *store.Tx) (err error) {
		waiting, err := tx.WaitingRequests(r.Ctx, r.zhang.SchoolID, 0)
		r.Must(err)
		id, err = tx.AddJoinRequest(r.Ctx, model.JoinRequest{
			CampaignID: r.campaign.ID, SchoolID: r.zhang.SchoolID, Class: class, Name: name, Digits: strconv.Itoa(4826 + len(waiting)),
			AskedAt: now.UnixMilli(), ConsentedAt: now.UnixMilli(),
		})
		r.Must(err)
		for _, ago := range daysAgo {
			tap := model.WaitingTap{RequestID: id, Day: r.campaign.Today(now) - civil.Day(ago), MadeAt: now.AddDate(0, 0, -ago).UnixMilli()}
			_, err = tx.AddWaitingTap(r.Ctx, tap)
			r.Must(err)
		}
		return nil
	}))
	return id
}

func (r classroom) review(id int64, choice joinrequests.Choice) joinrequests.Review {
	r.T.Helper()
	review, err := r.JoinRequests.Review(r.Ctx, access.Operator(), r.campaign.ID, id, choice)
	r.Must(err)
	return review
}

func (r classroom) tick(id int64) joinrequests.Tick {
	return joinrequests.Tick{RequestID: id, Seen: r.review(id, joinrequests.Choice{}).Digest()}
}

func (r classroom) approveTicked(ticks ...joinrequests.Tick) int {
	r.T.Helper()
	approved, err := r.JoinRequests.ApproveTicked(r.Ctx, access.Operator(), r.campaign.ID, ticks)
	r.Must(err)
	return approved
}

// approve returns the student as the approved phone is signed in.
func (r classroom) approve(id int64, choice joinrequests.Choice) model.Student {
	r.T.Helper()
	r.Must(r.JoinRequests.Approve(r.Ctx, access.Operator(), r.campaign.ID, id, choice, confirm.To(r.review(id, choice).Digest())))
	return r.phoneOf(id)
}

func (r classroom) phoneOf(id int64) model.Student {
	r.T.Helper()
	request, err := r.DB.JoinRequest(r.Ctx, id)
	r.Must(err)
	student, err := r.Students.Resume(r.Ctx, request.SignIn.StudentID, request.SignIn.Version)
	r.Must(err)
	student.Phone, err = r.Students.Phone(r.Ctx, request.AdmissionID)
	r.Must(err)
	return student
}

func (r classroom) stored(student model.Student) model.Student {
	r.T.Helper()
	student, err := r.DB.Student(r.Ctx, student.ID)
	r.Must(err)
	return student
}

// counting lists the check-ins that count, as day of the month, source and score.
func (r classroom) counting(student model.Student) (lines []string) {
	entries, err := r.DB.Entries(r.Ctx, student.ID)
	r.Must(err)
	for _, entry := range entries {
		if entry.Kind == scoring.Attempt && !entry.VoidedIn(model.VoidEntries(entries)) {
			lines = append(lines, fmt.Sprint(entry.Day.Date().Day(), " ", entry.Source.Name(), " ", entry.Score))
		}
	}
	return lines
}

func (r classroom) correction(student model.Student, fields ...string) records.Correction {
	form := map[string]string{"reason": "a reason"}
	for pair := range slices.Chunk(fields, 2) {
		form[pair[0]] = pair[1]
	}
	return records.Correction{Actor: access.Operator(), Campaign: r.Latest(r.campaign), StudentID: student.ID, Form: form}
}

func (r classroom) checkIn(student model.Student) {
	r.T.Helper()
	_, err := r.Checkins.Tap(r.Ctx, r.Latest(r.campaign), student)
	r.Must(err)
}

func TestOnlyPlainRequestsAreApprovedTogether(t *testing.T) {
	t.Parallel()
	onClassrooms(t, nil, func(t *testing.T, r classroom) {
		r.Must(r.Students.RecordSignIn(r.Ctx, r.li))
		r.ask("2班", "隔壁")
		var ticks []joinrequests.Tick
		for _, test := range []struct{ class, name, cautions string }{
			{"1班", "张 三", "[]"},
			{"1班", "李四", "[has_phone]"},
			{"1班", "王伟", "[namesakes]"},
			{"1班", "新生", "[unlisted]"},
			{"2班", "隔壁", "[rivalled]"},
			{"2班", "李四", "[unlisted elsewhere]"},
			{"9班", "别人", "[no_class]"},
		} {
			id := r.ask(test.class, test.name)
			equal(t, test.class+test.name, fmt.Sprint(r.review(id, joinrequests.Choice{}).Cautions), test.cautions)
			ticks = append(ticks, r.tick(id))
		}
		equal(t, "the number approved", r.approveTicked(ticks...), 1)
		equal(t, "the number approved again", r.approveTicked(ticks...), 0)
		phone := r.phoneOf(ticks[0].RequestID)
		equal(t, "the child", phone.ID, r.zhang.ID)
		equal(t, "guard, consent and name", []bool{phone.Phone.Guarded(), phone.Consented(), phone.PublicName}, []bool{true, true, false})

		other := joinrequests.Choice{StudentID: r.li.ID}
		equal(t, "the cautions for a chosen child", fmt.Sprint(r.review(ticks[3].RequestID, other).Cautions), "[has_phone rivalled unlisted]")
		err := r.JoinRequests.Approve(r.Ctx, r.teacher, r.campaign.ID, ticks[2].RequestID, joinrequests.Choice{}, confirm.Anything())
		apptest.Refused(t, err, "request_choose_child")
	})
}

func TestATeacherAnswersOnlyForTheirOwnClass(t *testing.T) {
	t.Parallel()
	r := newClassroom(apptest.Open(t, apptest.Stores{}), nil)
	own, others := r.ask("1班", "隔壁"), r.ask("2班", "隔壁")
	apptest.Refused(t, r.JoinRequests.Decline(r.Ctx, r.teacher, r.campaign.ID, others), "forbidden")
	for id, choice := range map[int64]joinrequests.Choice{own: {StudentID: r.nextOf.ID}, others: {StudentID: r.zhang.ID}} {
		apptest.Refused(t, r.JoinRequests.Approve(r.Ctx, r.teacher, r.campaign.ID, id, choice, confirm.Anything()), "forbidden")
	}
	r.Must(r.JoinRequests.Decline(r.Ctx, r.teacher, r.campaign.ID, own))
	err := r.JoinRequests.Approve(r.Ctx, r.teacher, r.campaign.ID, own, joinrequests.Choice{New: true}, confirm.Anything())
	apptest.Refused(t, err, "request_not_waiting")

	r.Clock.Advance(model.RequestLifetime)
	err = r.JoinRequests.Approve(r.Ctx, access.Operator(), r.campaign.ID, others, joinrequests.Choice{}, confirm.Anything())
	apptest.Refused(t, err, "request_not_waiting")
}

func TestAFormerNameAndAPhoneInAnotherCampaignAreKnown(t *testing.T) {
	t.Parallel()
	r := newClassroom(apptest.Open(t, apptest.Stores{}), nil)
	renamed := r.zhang
	renamed.Name = "张珊"
	r.Must(r.DB.Write(r.Ctx, func(tx *store.Tx) error { return tx.CorrectStudent(r.Ctx, r.zhang, renamed) }))
	later := r.Roster(r.Copy(r.campaign, nil))
	r.Must(r.Students.RecordSignIn(r.Ctx, later[0]))
	r.ask("1班", "张珊")
	review := r.review(r.ask("1班", "张三"), joinrequests.Choice{})
	equal(t, "the child", review.Child.ID, r.zhang.ID)
	equal(t, "the cautions", fmt.Sprint(review.Cautions), "[has_phone rivalled]")

	// A record that is gone counts only if a phone was signed in to it.
	for _, student := range later[:2] {
		r.Must(r.Students.Delete(r.Ctx, student, true))
	}
	equal(t, "the cautions afterwards", r.review(review.ID, joinrequests.Choice{}).Cautions, review.Cautions)
	equal(t, "an unused child's being plain", r.review(r.ask("1班", "李四"), joinrequests.Choice{}).Plain(), true)
}

func TestAnOldTabApprovesNothingThatHasChanged(t *testing.T) {
	t.Parallel()
	r := newClassroom(apptest.Open(t, apptest.Stores{}), nil)
	ticks := []joinrequests.Tick{r.tick(r.ask("1班", "张三")), r.tick(r.ask("1班", "李四"))}
	r.ask("1班", "张三")
	r.Must(r.Students.RecordSignIn(r.Ctx, r.li))
	equal(t, "the number approved", r.approveTicked(ticks...), 0)
	err := r.JoinRequests.Approve(r.Ctx, r.teacher, r.campaign.ID, ticks[0].RequestID, joinrequests.Choice{}, confirm.To(ticks[0].Seen))
	apptest.Refused(t, err, "preview_changed")
}

func TestTwoTeachersRacingLetOneOfTwoParentsIn(t *testing.T) {
	t.Parallel()
	onClassrooms(t, nil, func(t *testing.T, r classroom) {
		for name, choice := range map[string]joinrequests.Choice{"张三": {}, "新生": {New: true}} {
			ids := []int64{r.ask("1班", name), r.ask("1班", name)}
			seen := []confirm.Digest{r.review(ids[0], choice).Digest(), r.review(ids[1], choice).Digest()}
			refusals := make([]error, 6)
			var racing sync.WaitGroup
			for i := range refusals {
				racing.Go(func() {
					refusals[i] = r.JoinRequests.Approve(r.Ctx, r.teacher, r.campaign.ID, ids[i%2], choice, confirm.To(seen[i%2]))
				})
			}
			racing.Wait()
			equal(t, name+"'s approvals", len(slices.DeleteFunc(refusals, func(err error) bool { return err != nil })), 1)
		}
		inbox, err := r.JoinRequests.Inbox(r.Ctx, r.teacher, r.campaign.ID, r.zhang.SchoolID, "1班")
		r.Must(err)
		equal(t, "students, approvals and requests", []int{len(r.Roster(r.campaign)), len(inbox.Approvals), len(inbox.Cases)}, []int{6, 2, 2})
		for _, c := range inbox.Cases {
			equal(t, "the loser's cautions", fmt.Sprint(c.Cautions), "[has_phone]")
		}
	})
}

func TestAClassWithoutARosterFillsByTicks(t *testing.T) {
	t.Parallel()
	onClassrooms(t, nil, func(t *testing.T, r classroom) {
		first := r.approve(r.ask("3班", "甲", 2), joinrequests.Choice{New: true})
		equal(t, "guard and joining", []bool{first.Phone.Guarded(), first.JoinedAt != 0}, []bool{false, true})
		equal(t, "the number approved", r.approveTicked(r.tick(r.ask("3班", "乙")), r.tick(r.ask("三班", "丙")), r.tick(r.ask("3班", "甲"))), 2)
		roster := r.Roster(r.campaign)
		from, err := r.DB.CountsFrom(r.Ctx, []int64{first.ID, roster[6].ID})
		r.Must(err)
		today := r.campaign.Today(r.Now())
		equal(t, "the first days", []civil.Day{from[first.ID], from[roster[6].ID]}, []civil.Day{today - 2, today})
	})
}

func TestApprovalEntersEachWaitingDayOnce(t *testing.T) {
	t.Parallel()
	onClassrooms(t, campaigns.Form{"base_credits": "7"}, func(t *testing.T, r classroom) {
		for _, day := range []string{"2026-12-07", "2026-12-08"} {
			r.Must(r.Records.Grant(r.Ctx, r.correction(r.zhang, "day", day)))
		}
		r.Must(r.Records.Void(r.Ctx, r.correction(r.zhang, "entry", "2026-12-08 #1", "faked", "on")))
		family := r.Consenting(r.zhang)
		r.Clock.Advance(time.Minute)
		phone := r.approve(r.ask("1班", "张三", 12, 3, 2, 1, 0), joinrequests.Choice{})
		equal(t, "the ledger", r.counting(phone), []string{"7 correction 7", "9 waiting 7", "10 waiting 7"})
		equal(t, "the consent", []any{phone.ConsentedAt, phone.PublicName}, []any{family.ConsentedAt, family.PublicName})
	})
}

func TestWaitingDaysObeyAFreezeAndFinalResults(t *testing.T) {
	t.Parallel()
	r := newClassroom(apptest.Open(t, apptest.Stores{}), campaigns.Form{"publishing": "frozen", "frozen_at": "2026-12-10T00:00"})
	ids := []int64{r.ask("1班", "张三", 2, 1), r.ask("1班", "李四", 1), r.ask("1班", "新生", 1)}
	r.approve(ids[0], joinrequests.Choice{})
	entries, err := r.DB.Entries(r.Ctx, r.zhang.ID)
	r.Must(err)
	frozen, _ := r.campaign.PublishedCutoff(r.Now())
	days := func(cutoff scoring.Cutoff) int {
		return scoring.Evaluate(r.campaign.Rules, model.ScoringEntries(entries), cutoff).CheckedDays
	}
	equal(t, "the frozen and the live days", []int{days(frozen), days(r.campaign.LiveCutoff(r.Now()))}, []int{0, 2})

	r.campaign = r.Change(r.campaign, campaigns.Form{"publishing": "live", "frozen_at": "", "end": "2026-12-10"})
	r.Clock.Advance(48 * time.Hour)
	r.Finalise(r.campaign)
	equal(t, "the ledger after final results", r.counting(r.approve(ids[1], joinrequests.Choice{})), nil)
	err = r.JoinRequests.Approve(r.Ctx, r.teacher, r.campaign.ID, ids[2], joinrequests.Choice{New: true}, confirm.Anything())
	apptest.Refused(t, err, "results_final")
}

func TestNeitherApprovingNorUndoingMovesAPublicClassBoardBeforeMidnight(t *testing.T) {
	t.Parallel()
	r := classroom{App: apptest.Open(t, apptest.Stores{})}
	r.campaign = r.Campaign(campaigns.Form{"class_boards": "public", "min_enrolment": "1", "missed_day": "keep"})
	var rows strings.Builder
	for number := range 20 {
		fmt.Fprintf(&rows, "一小,三年级1班,%d,学生%[1]d\n", number+1)
	}
	r.zhang = r.Enrol(r.campaign, rows.String())[0]
	r.teacher = access.Operator()
	r.History(r.campaign, "一小,2,2026-12-08,10\n")
	shown := func() string {
		r.Settle()
		return fmt.Sprintf("%+v", r.Board(r.Latest(r.campaign), rankings.Classes, "overall").Rows)
	}
	before := shown()
	phone := r.approve(r.ask(r.zhang.Class, r.zhang.Name, 2, 1), joinrequests.Choice{})
	r.approve(r.ask(r.zhang.Class, "新生", 2), joinrequests.Choice{New: true})
	equal(t, "the board after the approvals", shown(), before)
	r.Clock.Advance(24 * time.Hour)
	next := shown()
	if next == before {
		t.Errorf("midnight left the board at %s", next)
	}
	r.Must(r.undo(phone, false))
	equal(t, "the board after the undoing", shown(), next)
}

func TestRequestsGoToTheCoordinator(t *testing.T) {
	t.Parallel()
	onClassrooms(t, nil, func(t *testing.T, r classroom) {
		r.Must(r.DB.Write(r.Ctx, func(tx *store.Tx) error {
			staff, err := tx.SaveStaff(r.Ctx, "teacher@example.com", "a hash", false)
			r.Must(err)
			return tx.AddGrant(r.Ctx, staff.ID, r.teacher.Grants[0])
		}))
		coordinator := access.Actor{ID: 2, Grants: []model.Grant{{CampaignID: r.campaign.ID, SchoolID: r.zhang.SchoolID}}}
		counts := func() (counts []int64) {
			for _, actor := range []access.Actor{r.teacher, coordinator, access.Operator()} {
				summary, err := r.Today.Summary(r.Ctx, actor, r.Latest(r.campaign))
				r.Must(err)
				counts = append(counts, summary.Waiting.Requests)
			}
			return counts
		}
		r.Settle()
		r.ask("1班", "张三")
		r.ask("2班", "隔壁")
		lost := r.ask("9班", "李四")
		equal(t, "the counts at first", counts(), []int64{1, 2, 3})
		r.Must(r.JoinRequests.Redirect(r.Ctx, coordinator, r.campaign.ID, lost, "1班"))
		equal(t, "the counts after a move", counts(), []int64{2, 1, 3})
		r.Clock.Advance(model.TeacherTime)
		r.Settle()
		equal(t, "the counts after two days", counts(), []int64{2, 3, 3})
	})
}

func TestRequestsFollowTheirClass(t *testing.T) {
	t.Parallel()
	onClassrooms(t, nil, func(t *testing.T, r classroom) {
		id := r.ask("1班", "张三")
		all, err := r.DB.Classes(r.Ctx, r.zhang.SchoolID)
		r.Must(err)
		all[0].Label, all[1].Label = "向日葵班", "1班" // the old label now means another class
		for _, class := range all {
			r.Must(r.DB.Write(r.Ctx, func(tx *store.Tx) error { return tx.SaveClass(r.Ctx, class) }))
		}
		equal(t, "the renamed class", r.review(id, joinrequests.Choice{}).Class, "向日葵班")
		r.Must(r.DB.Write(r.Ctx, func(tx *store.Tx) error { return tx.MergeClasses(r.Ctx, all[0], all[1]) }))
		equal(t, "the child after a merger", r.approve(id, joinrequests.Choice{}).ID, r.zhang.ID)
	})
}

func TestDigitsThatTwoRequestsShareProveNothing(t *testing.T) {
	t.Parallel()
	onClassrooms(t, nil, func(t *testing.T, r classroom) {
		first := r.review(r.ask("1班", "张三"), joinrequests.Choice{})
		r.Must(r.DB.Write(r.Ctx, func(tx *store.Tx) error {
			_, err := tx.AddJoinRequest(r.Ctx, first.JoinRequest)
			return err
		}))
		seen := confirm.To(r.review(first.ID, joinrequests.Choice{}).Digest())
		err := r.JoinRequests.Approve(r.Ctx, r.teacher, r.campaign.ID, first.ID, joinrequests.Choice{}, seen)
		apptest.Refused(t, err, "request_same_digits")
	})
}

func TestAnApprovedRequestsDigitsStayTaken(t *testing.T) {
	t.Parallel()
	onClassrooms(t, nil, func(t *testing.T, r classroom) {
		r.approve(r.ask("1班", "张三"), joinrequests.Choice{})
		classes, err := r.DB.ClassesUsingDigits(r.Ctx, r.zhang.SchoolID, "4826")
		r.Must(err)
		equal(t, "the classes", classes, []string{"1班"})
	})
}

func TestAFamilyThatAskedTwiceKeepsBothRequestsDays(t *testing.T) {
	t.Parallel()
	r := newClassroom(apptest.Open(t, apptest.Stores{}), nil)
	lost, again := r.ask("1班", "张三", 3, 2), r.ask("1班", "张三", 2, 1)
	phone := r.approve(again, joinrequests.Choice{})
	r.approve(lost, joinrequests.Choice{})
	equal(t, "the ledger", r.counting(phone), []string{"7 waiting 10", "8 waiting 10", "9 waiting 10"})
}
