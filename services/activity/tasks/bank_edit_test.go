package tasks_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"
	"time"

	"daka/services/activity/tasks"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/platform/input"
	"daka/services/platform/picture"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

// desk is a quiz whose bank is edited by hand.
type desk struct{ quiz }

func (d desk) add(prompt string, fields ...string) int64 {
	d.T.Helper()
	form := tasks.Form{"task_question_1": prompt, "task_options_1": "海风\n月亮", "task_right_1": "A"}
	for pair := range slices.Chunk(fields, 2) {
		form[pair[0]] = pair[1]
	}
	number, err := d.Tasks.AddBankQuestion(d.Ctx, access.Operator(), d.Latest(d.campaign), tasks.Edit{Form: form})
	d.Must(err)
	return number
}

func (d desk) open(number int64) tasks.BankEntry {
	d.T.Helper()
	entry, _, err := d.Tasks.OpenBankQuestion(d.Ctx, access.Operator(), d.Latest(d.campaign), number)
	d.Must(err)
	return entry
}

func (d desk) save(number int64, answer confirm.Answer, fields ...string) (int64, error) {
	d.T.Helper()
	form := tasks.BankFormOf(d.open(number).BankQuestion)
	for pair := range slices.Chunk(fields, 2) {
		form[pair[0]] = pair[1]
	}
	return d.Tasks.SaveBankQuestion(d.Ctx, access.Operator(), d.Latest(d.campaign), number, tasks.Edit{Form: form, Answer: answer})
}

func (d desk) search(search tasks.BankSearch) tasks.BankList {
	d.T.Helper()
	list, err := d.Tasks.SearchBank(d.Ctx, access.Operator(), d.Latest(d.campaign), search)
	d.Must(err)
	return list
}

func (d desk) expectShare(number int64, answers, correct int) {
	d.T.Helper()
	if share := d.open(number).Share; share.Answers != answers || share.Correct != correct {
		d.T.Fatalf("%d of %d are right; want %d of %d", share.Correct, share.Answers, correct, answers)
	}
}

// askedTwice has one wrongly keyed question on every day. For two days, one child knew better than the key, and one agreed with it.
func askedTwice(app *apptest.App) (d desk, number int64) {
	d = desk{newQuiz(app, nil)}
	number = d.add("潮汐因何而起")
	_, err := d.Tasks.Deal(d.Ctx, access.Operator(), d.Latest(d.campaign), tasks.DealForm{Draw: "1", Credits: "5"}, confirm.Anything())
	d.Must(err)
	for _, wait := range []time.Duration{0, 24 * time.Hour} {
		d.Clock.Advance(wait)
		d.answer(0, "月亮")
		d.answer(1, "海风")
	}
	return d, number
}

func (d desk) rightAnswers(student int) (count int) {
	d.T.Helper()
	for _, date := range []string{"2026-12-10", "2026-12-11"} {
		count += d.offer(student, date).Made[0].RightAnswers
	}
	return count
}

func (d desk) expectRight(first, second int) {
	d.T.Helper()
	differences, err := d.Tasks.Verify(d.Ctx, d.campaign.ID)
	if a, b := d.rightAnswers(0), d.rightAnswers(1); a != first || b != second || err != nil || len(differences) > 0 {
		d.T.Fatalf("the children have %d and %d right, want %d and %d; verify says %v, %v", a, b, first, second, differences, err)
	}
}

func TestABanksKeyIsCorrectedOnceForAllItsDays(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		d, number := askedTwice(app)
		d.answer(2, "月亮")
		d.expectShare(number, 5, 2)
		_, err := d.save(number, confirm.Answer{}, "task_right_1", "B")
		preview, ok := errors.AsType[*tasks.Unconfirmed](err)
		if !ok || preview.Effect != (tasks.Effect{Attempts: 5, Gain: 3, Lose: 2}) || preview.Tasks != 2 {
			t.Fatalf("got %+v, %v", preview, err)
		}
		d.expectRight(0, 2)
		_, err = d.save(number, confirm.To(preview.Digest), "task_struck_1", "on")
		apptest.Refused(t, err, "preview_changed")
		_, err = d.save(number, confirm.To(preview.Digest), "task_right_1", "B")
		d.Must(err)
		d.expectRight(2, 0)
		d.expectShare(number, 5, 3)
	})
}

func TestAStrikeInTheBankReachesEveryoneWhateverElseChanges(t *testing.T) {
	t.Parallel()
	d, number := askedTwice(apptest.Open(t, apptest.Stores{}))
	saved, err := d.save(number, confirm.Anything(),
		"task_struck_1", "on", "task_question_1", "（作废）", "task_options_1", "月亮\n海风", "task_change", "new")
	if err != nil || saved != number {
		t.Fatalf("got %d, %v", saved, err)
	}
	d.expectRight(2, 2)
}

func TestAnEditOfAnAskedQuestionIsACorrectionOrANewQuestion(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		d, number := askedTwice(app)
		_, err := d.save(number, confirm.Anything(), "task_question_1", "什么吹动帆船")
		apptest.Refused(t, err, "task_change_unsaid")
		_, err = d.save(number, confirm.Anything(), "task_options_1", "月亮\n海风", "task_change", "correction")
		apptest.Refused(t, err, "task_change_moved")
		apptest.Refused(t, d.Tasks.DeleteBankQuestion(d.Ctx, access.Operator(), d.Latest(d.campaign), number), "bank_asked")

		successor, err := d.save(number, confirm.Answer{}, "task_question_1", "什么有圆缺", "task_right_1", "B", "task_change", "new")
		d.Must(err)
		d.expectRight(0, 2)
		d.expectShare(successor, 0, 0)
		if old := d.open(number); old.ReplacedBy != successor || len(old.Days) != 2 {
			t.Errorf("the old question is %+v", old)
		}
		if bank, err := d.DB.Bank(d.Ctx, d.campaign.ID); err != nil || len(bank) != 1 || bank[0].Number != successor {
			t.Errorf("a deal or an export would get %+v, %v", bank, err)
		}
		if count, err := d.DB.CountUnstruck(d.Ctx, d.campaign.ID); err != nil || count != 1 {
			t.Errorf("a copy would get %d questions, %v", count, err)
		}
		_, err = d.save(number, confirm.Answer{}, "task_question_1", "再换一道", "task_change", "new")
		apptest.Refused(t, err, "bank_replaced")
		d.Clock.Advance(24 * time.Hour)
		if today, past := d.offer(0, ""), d.offer(0, "2026-12-11"); today.Questions[0].Prompt != "什么有圆缺" || past.Review[0].Prompt != "潮汐因何而起" {
			t.Errorf("today asks %+v, and yesterday %+v", today.Questions, past.Review)
		}
	})
}

func TestTheBankIsSearchedInPagesAndClearedOfUnaskedQuestions(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		d, asked := askedTwice(app)
		d.campaign = d.Change(d.campaign, campaigns.Form{"divisions": "低年级=1-3"})
		d.add("ＣＯ２ 是什么", "bank_division", "低年级")
		d.add("100% 的氧", "task_struck_1", "on", "task_options_1", "Oxygen\nCO2")
		stale := d.search(tasks.BankSearch{}).UnaskedDigest
		for i := range model.PageSize {
			d.add(fmt.Sprint("第", i, "题"))
		}
		for search, want := range map[tasks.BankSearch]int{
			{Words: "co2"}: 2, {Words: "ｏｘｙｇｅｎ　氧"}: 1, {Words: "%"}: 1, {Division: "低年级"}: 1, {Division: tasks.ForEveryone}: 52,
			{State: tasks.StruckOut}: 1, {State: tasks.Asked}: 1, {State: tasks.NotAsked}: 52,
		} {
			if got := d.search(search).Found; got != want {
				t.Errorf("%+v finds %d, want %d", search, got, want)
			}
		}
		first, second := d.search(tasks.BankSearch{}), d.search(tasks.BankSearch{Page: 2})
		if len(first.Items) != model.PageSize || !first.More || len(second.Items) != 3 || second.More || first.Items[0].Share.Answers != 4 {
			t.Errorf("the pages have %d and %d questions, the first %+v", len(first.Items), len(second.Items), first.Items[0])
		}
		_, err := d.save(asked, confirm.Anything(), "bank_division", "低年级")
		apptest.Refused(t, err, "bank_division_asked")
		_, err = d.save(second.Items[0].Number, confirm.Anything(), "task_question_1", "潮汐因何而起")
		apptest.Refused(t, err, "bank_twin")

		apptest.Refused(t, d.Tasks.DeleteUnasked(d.Ctx, access.Operator(), d.Latest(d.campaign), confirm.To(stale)), "bank_unasked_changed")
		d.Must(d.Tasks.DeleteUnasked(d.Ctx, access.Operator(), d.Latest(d.campaign), confirm.To(first.UnaskedDigest)))
		if left := d.search(tasks.BankSearch{}); left.Total != 1 || left.Items[0].Number != asked {
			t.Errorf("%+v is left", left)
		}
	})
}

func TestALargeCampaignsSharesComeFromTheJob(t *testing.T) {
	t.Parallel()
	d, number := askedTwice(apptest.Open(t, apptest.Stores{}))
	d.Tasks.Precompute.Large = 1
	if list := d.search(tasks.BankSearch{}); !list.Age.Coming || list.Items[0].Share.Answers != 0 {
		t.Fatalf("before the job, got %+v", list)
	}
	d.Must(d.Tasks.PrepareShares(d.Ctx))
	d.expectShare(number, 4, 2)
	for student, wait := range map[int]time.Duration{2: time.Hour, 3: 24 * time.Hour} {
		before := d.open(number).Share.Answers
		d.answer(student, "月亮")
		d.Clock.Advance(wait)
		d.expectShare(number, before, 2)
		d.Must(d.Tasks.PrepareShares(d.Ctx))
		d.expectShare(number, before+1, 2)
	}
}

func TestAPurgeKeepsTheBanksShares(t *testing.T) {
	t.Parallel()
	d, number := askedTwice(apptest.Open(t, apptest.Stores{}))
	d.Clock.Advance(60 * 24 * time.Hour)
	d.Finalise(d.Latest(d.campaign))
	_, err := d.save(number, confirm.Anything(), "task_right_1", "B")
	apptest.Refused(t, err, "results_final")
	d.Must(d.Results.Purge(d.Ctx, access.Operator(), d.campaign.ID, d.campaign.Slug))
	d.Must(d.Results.FinishPurges(d.Ctx))
	if left, err := d.DB.HasStudents(d.Ctx, d.campaign.ID); left || err != nil {
		t.Fatalf("students are left: %v", err)
	}
	d.expectShare(number, 4, 2)
}

func TestAQuestionsPictureLastsAsLongAsTheQuestionShowsIt(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		d := desk{newQuiz(app, nil)}
		number, other := d.add("这是什么"), d.add("那是什么")
		var file bytes.Buffer
		d.Must(png.Encode(&file, image.NewGray(image.Rect(0, 0, 40, 40))))
		edit := tasks.Edit{Form: tasks.BankFormOf(d.open(number).BankQuestion), Picture: picture.Change{File: file.Bytes()}}
		_, err := d.Tasks.SaveBankQuestion(d.Ctx, access.Operator(), d.Latest(d.campaign), number, edit)
		d.Must(err)
		tag := d.open(number).Picture
		d.Must(d.Tasks.DeleteBankQuestion(d.Ctx, access.Operator(), d.Latest(d.campaign), other))
		if _, err := d.DB.Picture(d.Ctx, d.campaign.ID, tag); err != nil {
			t.Fatalf("the picture went with another question: %v", err)
		}
		if guess := edit.Picture.Fit(new(input.Checker), "", picture.Wide).Tag; strings.Contains(tag, guess) {
			t.Errorf("the tag %q follows from the file", tag)
		}
		d.Must(d.Tasks.DeleteBankQuestion(d.Ctx, access.Operator(), d.Latest(d.campaign), number))
		if _, err := d.DB.Picture(d.Ctx, d.campaign.ID, tag); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("the picture outlived its question: %v", err)
		}
	})
}
