package joinrequests_test

import (
	"fmt"
	"strings"
	"testing"

	"daka/services/activity/rewards"
	"daka/services/activity/tasks"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/family/joinrequests"
	"daka/services/platform/confirm"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

func (r classroom) undoing(phone model.Student) joinrequests.Undoing {
	r.T.Helper()
	undoing, err := r.JoinRequests.PreviewUndo(r.Ctx, r.teacher, r.campaign.ID, phone.ID, phone.Phone.AdmissionID)
	r.Must(err)
	return undoing
}

func (r classroom) undo(phone model.Student, remove bool) error {
	seen := confirm.To(r.undoing(phone).Digest())
	return r.JoinRequests.Undo(r.Ctx, r.teacher, r.campaign.ID, phone.ID, phone.Phone.AdmissionID, remove, seen)
}

func TestUndoingTakesBackOnlyWhatThatPhoneDid(t *testing.T) {
	t.Parallel()
	onClassrooms(t, campaigns.Form{"reading_cap": "60"}, func(t *testing.T, r classroom) {
		family := r.Consenting(r.zhang)
		r.Must(r.Records.Grant(r.Ctx, r.correction(family, "day", "2026-12-07")))
		phone := r.approve(r.ask("1班", "张三", 2, 1), joinrequests.Choice{})
		r.checkIn(phone)
		r.Must(r.Students.NoteReading(r.Ctx, r.campaign, phone, map[string]string{"book": "A book", "minutes": "20"}))
		var reward rewards.Request
		r.Must(r.DB.Write(r.Ctx, func(tx *store.Tx) (err error) {
			reward.RewardID, err = tx.AddReward(r.Ctx, model.Reward{CampaignID: r.campaign.ID, Title: "书签", Stock: 9, PerStudent: 2})
			return err
		}))
		_, err := r.Rewards.Claim(r.Ctx, r.campaign, phone, reward)
		r.Must(err)
		r.Must(r.Records.Void(r.Ctx, r.correction(family, "entry", "2026-12-08 #1")))
		r.Must(r.Records.Restore(r.Ctx, r.correction(family, "entry", "2026-12-08 #1")))
		r.Must(r.Records.Void(r.Ctx, r.correction(family, "entry", "2026-12-09 #1")))

		r.Must(r.undo(phone, false))
		_, err = r.Students.Phone(r.Ctx, phone.Phone.AdmissionID)
		apptest.Refused(t, err, "signed_out")
		after, err := r.Students.Resume(r.Ctx, family.ID, family.SessionVersion)
		r.Must(err)
		equal(t, "the family's choices", []any{after.ConsentedAt, after.PublicName, r.Code(after)},
			[]any{family.ConsentedAt, family.PublicName, r.Code(family)})
		claims, err := r.DB.ClaimsOf(r.Ctx, family.ID)
		r.Must(err)
		equal(t, "the claim", claims[0].Status, model.ClaimCancelled)
		readings, err := r.DB.Readings(r.Ctx, []int64{family.ID})
		r.Must(err)
		for _, reading := range readings[family.ID] {
			equal(t, "the reading's being empty", reading.Empty(), true)
		}

		// Requests that had passed the cookie's check before the undoing, and staff who put a void back
		r.checkIn(phone)
		apptest.Refused(t, r.Records.Restore(r.Ctx, r.correction(family, "entry", "2026-12-09 #1")), "correction_not_restorable")
		equal(t, "the ledger", r.counting(family), []string{"7 correction 10"})
		r.checkIn(family)
		equal(t, "the ledger after the child's own tap", r.counting(family), []string{"7 correction 10", "10 student 10"})
		apptest.Refused(t, r.Students.NoteReading(r.Ctx, r.campaign, phone, map[string]string{"minutes": "5"}), "signed_out")
		_, err = r.Rewards.Claim(r.Ctx, r.campaign, phone, reward)
		apptest.Refused(t, err, "signed_out")
		apptest.Refused(t, r.Readers.Link(r.Ctx, model.Partner{}, "reader", phone, false), "signed_out")
	})
}

func TestAGuardedPhoneCantReplaceTheFamilysReading(t *testing.T) {
	t.Parallel()
	onClassrooms(t, campaigns.Form{"reading_cap": "60"}, func(t *testing.T, r classroom) {
		family := r.Consenting(r.zhang)
		phone := r.approve(r.ask("1班", "张三"), joinrequests.Choice{})
		note := func(by model.Student, minutes string) error {
			return r.Students.NoteReading(r.Ctx, r.campaign, by, map[string]string{"minutes": minutes})
		}
		r.checkIn(family)
		r.Must(note(phone, "5"))
		r.Must(note(phone, "10"))
		r.Must(note(family, "30"))
		apptest.Refused(t, note(phone, ""), "phone_guarded")
		r.Must(r.undo(phone, false))
		readings, err := r.DB.Readings(r.Ctx, []int64{family.ID})
		r.Must(err)
		equal(t, "the minutes", readings[family.ID][0].Minutes, 30)
	})
}

func TestUndoingAfterTheGuardReplacesTheCodeInEveryCampaign(t *testing.T) {
	t.Parallel()
	onClassrooms(t, nil, func(t *testing.T, r classroom) {
		next := r.Copy(r.campaign, campaigns.Form{"start": "2026-12-01", "end": "2026-12-31"})
		phone := r.approve(r.ask("1班", "张三", 0), joinrequests.Choice{})
		early := r.undoing(phone).Digest()
		r.Clock.Advance(model.GuardTime)
		phone.Phone.GuardedUntil = 0
		there := r.Roster(next)[0]
		there.Phone = phone.Phone
		r.Must(r.Students.Consent(r.Ctx, there, true, true))
		there.ConsentedAt = 1
		_, err := r.Checkins.Tap(r.Ctx, r.Latest(next), there)
		r.Must(err)
		r.Clock.Set("2027-01-02T12:00:00+08:00")
		r.Finalise(r.campaign)

		err = r.JoinRequests.Undo(r.Ctx, r.teacher, r.campaign.ID, phone.ID, phone.Phone.AdmissionID, false, confirm.To(early))
		apptest.Refused(t, err, "preview_changed")
		u := r.undoing(phone)
		equal(t, "the preview", []any{u.ReplacesCode, u.Checkins, u.Final, u.Removable}, []any{true, 1, 1, false})
		r.Must(r.undo(phone, false))
		equal(t, "the ledgers", [][]string{r.counting(phone), r.counting(there)}, [][]string{{"10 waiting 10"}, nil})
		for _, record := range []model.Student{r.stored(phone), r.stored(there)} {
			equal(t, "what is left", []bool{record.Consented(), record.PublicName, record.SignedInAt != 0, r.Code(record) == r.Code(phone)},
				make([]bool, 4))
		}
	})
}

func TestUndoingEntersTheTapsThatThePhoneHadDisplaced(t *testing.T) {
	t.Parallel()
	onClassrooms(t, nil, func(t *testing.T, r classroom) {
		wrong := r.approve(r.ask("1班", "张三", 3, 2), joinrequests.Choice{})
		right := r.approve(r.ask("1班", "张三", 2, 1), joinrequests.Choice{})
		r.Must(r.undo(wrong, false))
		equal(t, "the ledger", r.counting(right), []string{"8 waiting 10", "9 waiting 10"})
		equal(t, "the record's being in use", r.stored(right).SignedInAt != 0, true)
		r.Must(r.undo(right, false))
		equal(t, "the ledger after both are undone", r.counting(right), nil)
	})
}

func TestUndoingGivesATasksAttemptsBack(t *testing.T) {
	t.Parallel()
	r := newClassroom(apptest.Open(t, apptest.Stores{}), nil)
	r.Must(r.Tasks.Set(r.Ctx, access.Operator(), r.campaign, tasks.Slot{Date: "2026-12-10"}, tasks.Edit{Form: tasks.Form{
		"task_credits": "3", "task_attempts": "1", "task_question_1": "Tides?", "task_options_1": "Wind\r\nMoon", "task_right_1": "B",
	}, Answer: confirm.Anything()}))
	attempt := func(student model.Student, number, answer string) {
		t.Helper()
		offer, err := r.Tasks.Show(r.Ctx, r.Latest(r.campaign), student, "")
		r.Must(err)
		equal(t, "the attempts left", offer.Left(), 1)
		_, err = r.Tasks.Attempt(r.Ctx, r.Latest(r.campaign), student, tasks.Answers{
			"day": "2026-12-10", "version": offer.Version(), "attempt": number, "answer_1": answer,
		})
		r.Must(err)
	}
	family := r.Consenting(r.zhang)
	phone := r.approve(r.ask("1班", "张三"), joinrequests.Choice{})
	attempt(phone, "1", "A")
	r.Must(r.undo(phone, false))
	attempt(family, "2", "B")
	equal(t, "the ledger", r.counting(family), []string{"10 task 13"})
}

func TestUndoingRemovesOnlyAChildWhomNobodyElseUses(t *testing.T) {
	t.Parallel()
	onClassrooms(t, nil, func(t *testing.T, r classroom) {
		shared := r.approve(r.ask("1班", "共用"), joinrequests.Choice{New: true})
		r.Must(r.Students.RecordSignIn(r.Ctx, r.stored(shared)))
		apptest.Refused(t, r.undo(shared, true), "preview_changed")
		r.Must(r.undo(shared, false))
		equal(t, "the code's staying", r.Code(r.stored(shared)) == r.Code(shared), false)

		r.Must(r.undo(r.approve(r.ask("1班", "误加", 1), joinrequests.Choice{New: true}), true))
		equal(t, "the roster's size", len(r.Roster(r.campaign)), 6)
		log, err := r.DB.AuditLog(r.Ctx, store.AuditFilter{}, 1)
		r.Must(err)
		if text := fmt.Sprint(log.Items); strings.Contains(text, "误加") || !strings.Contains(text, "approval_undo") {
			t.Errorf("the audit log is %s", text)
		}
	})
}
