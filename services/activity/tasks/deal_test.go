package tasks_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"daka/services/activity/tasks"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/platform/confirm"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

// stockBank adds questions whose prompts start with topic, and whose right option is 好.
func (q quiz) stockBank(division, topic string, count int) {
	q.T.Helper()
	encoded := make([]store.EncodedQuestion, count)
	for i := range encoded {
		question := model.Question{Prompt: fmt.Sprint(topic, i), Options: []string{"好", "坏"}, Right: "A", Explanation: "因为"}
		var err error
		encoded[i], err = store.EncodeQuestion(model.BankQuestion{Division: division, Question: question})
		q.Must(err)
	}
	q.Must(q.DB.Write(q.Ctx, func(tx *store.Tx) error { return tx.AddToBank(q.Ctx, q.campaign.ID, encoded) }))
}

func (q quiz) dealOut(draw string) tasks.Deal {
	q.T.Helper()
	deal, err := q.Tasks.Deal(q.Ctx, access.Operator(), q.Latest(q.campaign), tasks.DealForm{Draw: draw}, confirm.Anything())
	q.Must(err)
	return deal
}

func (q quiz) dealState() tasks.DealState {
	q.T.Helper()
	state, err := q.Tasks.DealState(q.Ctx, access.Operator(), q.Latest(q.campaign))
	q.Must(err)
	return state
}

// dealtTo returns the prompts that each day of the campaign asks of a division from the bank.
func (q quiz) dealtTo(division string) (days [][]string) {
	q.T.Helper()
	campaign := q.Latest(q.campaign)
	for day := campaign.First; day <= campaign.Last; day++ {
		task, err := q.Tasks.Asked(q.Ctx, access.Operator(), campaign, tasks.Slot{Date: day.String(), Division: division})
		q.Must(err)
		var prompts []string
		for _, question := range task.Questions {
			if task.Dealt {
				prompts = append(prompts, question.Prompt)
			}
		}
		days = append(days, prompts)
	}
	return days
}

func sizesOf(days [][]string) (sizes []int, different int) {
	for _, day := range days {
		sizes = append(sizes, len(day))
	}
	return sizes, len(slices.Compact(slices.Sorted(slices.Values(slices.Concat(days...)))))
}

func fiveDays(more campaigns.Form) campaigns.Form {
	more["start"], more["end"] = "2026-12-10", "2026-12-14"
	return more
}

func TestADealGivesEachDayWithoutQuestionsAMixedShare(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		q := newQuiz(app, fiveDays(campaigns.Form{"excused": "2026-12-13"}))
		_, err := q.Tasks.PlanDeal(q.Ctx, access.Operator(), q.campaign, tasks.DealForm{Draw: "2"})
		apptest.Refused(t, err, "deal_no_questions")
		q.Must(q.load("date,text,question,answer,A,B\n2026-12-10,读一读,,,,\n2026-12-11,,自己的题,A,好,坏\n", false))
		q.stockBank("", "火", 6)
		q.stockBank("", "水", 6)
		if deal := q.dealOut("2"); deal.Days != 3 || deal.Questions != 12 || len(deal.Warnings()) != 0 {
			t.Fatalf("%v, %v", deal.Summary(), deal.Warnings())
		}
		days := q.dealtTo("")
		if sizes, different := sizesOf(days); !slices.Equal(sizes, []int{4, 0, 4, 0, 4}) || different != 12 {
			t.Fatal(days)
		}
		if strings.Count(strings.Join(days[0], ""), "火") != 2 {
			t.Errorf("the first day has %v", days[0])
		}
		if offer := q.offer(0, ""); offer.Text != "读一读" || len(offer.Questions) != 2 {
			t.Fatalf("%+v", offer)
		}
		q.answer(0, "好")
		q.expectCredits(q.campaign.BaseCredits + 4)
		q.Must(q.Tasks.RegradeAll(q.Ctx, q.campaign.ID))
		if withTask, err := q.DB.TaskDays(q.Ctx, q.campaign.ID); err != nil || len(withTask) != 4 {
			t.Errorf("days with a task: %v, %v", withTask, err)
		}

		q.stockBank("", "风", 2)
		q.Change(q.campaign, campaigns.Form{"end": "2026-12-15"})
		if state := q.dealState(); state.Undealt != 2 || state.ThinDays != 1 {
			t.Errorf("%+v", state)
		}
		deal, again := q.dealOut("2"), q.dealtTo("")
		if _, different := sizesOf(again); !deal.KeepsToday || !slices.Equal(again[0], days[0]) || different != 14 || deal.Questions != 10 {
			t.Errorf("dealt again: %v", again)
		}
		if state := q.dealState(); state.Undealt+state.ThinDays != 0 || state.Days != 4 {
			t.Errorf("%+v", state)
		}
		q.Must(q.Tasks.StopDealing(q.Ctx, access.Operator(), q.campaign))
		if sizes, _ := sizesOf(q.dealtTo("")); !slices.Equal(sizes, []int{4, 0, 0, 0, 0, 0}) {
			t.Errorf("after stopping: %v", sizes)
		}
		if listed, err := q.DB.DaysListedAsDealt(q.Ctx, q.campaign.ID, 0); err != nil || !slices.Equal(listed, []civil.Day{q.campaign.First}) {
			t.Errorf("the days of the questions: %v, %v", listed, err)
		}
	})
}

func TestOneDivisionsShortageRepeatsNothingInAnother(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		q := newQuiz(app, fiveDays(campaigns.Form{"divisions": "低=1-3,高=4-6"}))
		q.stockBank("", "众", 5)
		q.stockBank("低", "低", 5)
		q.stockBank("高", "高", 2)
		want := []tasks.Shortage{{Division: "高", More: 3, Others: true}, {More: 5, Others: true}}
		if got := q.dealOut("2").Shortages; len(got) != 2 || got[0] != want[1] || got[1] != want[0] {
			t.Fatalf("shortages: %+v", got)
		}
		low := q.dealtTo("低")
		if sizes, different := sizesOf(low); slices.Max(sizes) != 2 || different != 10 || strings.Contains(fmt.Sprint(low), "高") {
			t.Errorf("%v", low)
		}
		q.answer(0, "好")
		q.Change(q.campaign, campaigns.Form{"divisions": "龙=1-3,高=4-6"})
		q.Clock.Advance(24 * time.Hour)
		if review := q.offer(0, "2026-12-10").Review; len(review) != 2 || review[0].Chosen+review[1].Chosen != "AA" {
			t.Errorf("the review after renaming: %+v", review)
		}
		if renamed := q.dealtTo("龙"); fmt.Sprint(renamed) != fmt.Sprint(low) {
			t.Errorf("after renaming: %v", renamed)
		}
		q.stockBank("高", "更高", 3)
		if got := q.dealOut("2").Shortages; len(got) != 1 || got[0].Division != "" {
			t.Errorf("shortages: %+v", got)
		}
		q.Change(q.campaign, campaigns.Form{"divisions": "龙=1-3,中=4-5"})
		aside, err := q.Tasks.BankSetAside(q.Ctx, access.Operator(), q.Latest(q.campaign))
		if err != nil || len(aside) != 1 || aside["高"] != 5 {
			t.Errorf("set aside: %v, %v", aside, err)
		}
		copied := q.Copy(q.Latest(q.campaign), campaigns.Form{"slug": "next", "with_bank": "on"})
		if bank, err := q.DB.Bank(q.Ctx, copied.ID); err != nil || len(bank) != 15 || bank[5].Division != "龙" {
			t.Errorf("the copy's bank: %v, %v", bank, err)
		}
	})
}

func TestNoDivisionRepeatsAQuestionOfABankThatIsLargeEnough(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		fill func(quiz)
		want int
	}{
		"it needs the bank on fewer days": {want: 4, fill: func(q quiz) {
			q.Must(q.load("date,division,question,answer\n2026-12-10,低,一,对\n2026-12-11,低,二,对\n2026-12-12,低,三,对\n", false))
			q.stockBank("", "众", 4)
			q.stockBank("高", "高", 6)
		}},
		"its questions are for everyone too": {want: 12, fill: func(q quiz) {
			q.stockBank("", "众", 12)
			q.stockBank("低", "众", 7)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			q := newQuiz(apptest.Open(t, apptest.Stores{}), fiveDays(campaigns.Form{"divisions": "低=1-3,高=4-6"}))
			c.fill(q)
			for _, shortage := range q.dealOut("2").Shortages {
				if shortage.Division != "" {
					t.Errorf("%+v", shortage)
				}
			}
			days := q.dealtTo("低")
			if _, different := sizesOf(days); different != c.want || len(slices.Concat(days...)) != c.want {
				t.Errorf("%v", days)
			}
		})
	}
}

func TestAnswersSurviveTheReuseOfTheirDivisionsName(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		q := newQuiz(app, fiveDays(campaigns.Form{"divisions": "低=1-3,高=4-12"}))
		q.Must(q.load("date,question,answer\n2026-12-10,一,对\n", false))
		q.Must(q.load("date,division,text\n2026-12-10,低,读一读\n", false))
		q.stockBank("", "众", 10)
		q.dealOut("2")
		q.answer(0, "坏")
		q.Must(q.Tasks.Clear(q.Ctx, access.Operator(), q.Latest(q.campaign), tasks.Slot{Date: "2026-12-10", Division: "低"}))
		q.Change(q.campaign, campaigns.Form{"divisions": "高=4-12,幼=1-2"})
		q.Change(q.campaign, campaigns.Form{"divisions": "低=4-12,幼=1-2"})
		q.Clock.Advance(24 * time.Hour)
		if review := q.offer(0, "2026-12-10").Review; len(review) != 2 || review[0].Chosen+review[1].Chosen != "BB" {
			t.Errorf("%+v", review)
		}
	})
}

func TestAnAnswerStaysHiddenUntilItsQuestionsLastDay(t *testing.T) {
	t.Parallel()
	for name, fill := range map[string]func(quiz){
		"a small bank": func(q quiz) {
			q.stockBank("", "题", 1)
			q.dealOut("1")
		},
		"a pasted pool": func(q quiz) {
			q.Must(q.load("date,question,answer,explanation,A,B\n2026-12-10,题0,A,因为,好,坏\n2026-12-14,题0,B,因为,坏,好\n", false))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			q := newQuiz(apptest.Open(t, apptest.Stores{}), fiveDays(campaigns.Form{}))
			fill(q)
			for _, student := range q.Enrol(q.campaign, "二小,1班,1,甲一\n二小,1班,2,甲二\n二小,1班,3,甲三\n二小,1班,4,甲四\n二小,1班,5,甲五\n二小,1班,6,甲六") {
				if student.School == "二小" {
					q.students = append(q.students, q.Consenting(student))
				}
			}
			for i := range q.students {
				q.answer(i, "坏")
			}
			for day := 11; day <= 15; day++ {
				q.Clock.Advance(24 * time.Hour)
				hidden, offer := day <= 14, q.offer(0, "2026-12-10")
				if given := offer.Review[0]; given.Hidden != hidden || (offer.Questions[0].Right+given.Right+given.Explanation == "") != hidden {
					t.Errorf("the review on day %d: %+v", day, given)
				}
				if mistakes, err := q.Tasks.Mistakes(q.Ctx, q.campaign, q.students[0]); err != nil || (len(mistakes) == 0) != hidden {
					t.Errorf("the mistakes on day %d: %v, %v", day, mistakes, err)
				}
			}
			for last, want := range map[civil.Day]int{q.campaign.First: 0, q.campaign.Last: 10} {
				if hardest, err := q.Tasks.Hardest(q.Ctx, q.campaign, q.campaign.First, last); err != nil || hardest.Answers != want {
					t.Errorf("the hardest until %s: %+v, %v", last, hardest, err)
				}
			}
		})
	}
}

func TestStaffWhoAreNotEditorsRehearseNoQuestionThatComesAgain(t *testing.T) {
	t.Parallel()
	q := newQuiz(apptest.Open(t, apptest.Stores{}), fiveDays(campaigns.Form{}))
	q.Must(q.load("date,question,answer,A,B\n2026-12-10,一次,A,好,坏\n2026-12-10,两次,A,好,坏\n2026-12-11,两次,A,好,坏\n", false))
	q.Clock.Advance(24 * time.Hour)
	afterTheEnd := &ledger.Memory{Now: func() time.Time { return q.Clock.Now().AddDate(0, 1, 0) }}
	rehearsing := q.Tasks.Rehearsing(tasks.Rehearsal{Ledger: afterTheEnd, HiddenFrom: q.campaign.First + 1})
	offer, err := rehearsing.Show(q.Ctx, q.campaign, q.students[0], "2026-12-10")
	if err != nil || len(offer.Review) != 1 || offer.Review[0].Prompt != "一次" || offer.Review[0].Right != "A" {
		t.Errorf("%+v, %v", offer.Review, err)
	}
}

func TestAQuestionWhoseAnswerWasShownComesBackLast(t *testing.T) {
	t.Parallel()
	q := newQuiz(apptest.Open(t, apptest.Stores{}), fiveDays(campaigns.Form{}))
	q.stockBank("", "题", 5)
	q.dealOut("1")
	q.Clock.Advance(3 * 24 * time.Hour)
	q.Change(q.campaign, campaigns.Form{"end": "2026-12-16"})
	if deal := q.dealOut("1"); deal.Shown != 0 || deal.Questions != 2 || deal.Shortages[0].More != 2 {
		t.Errorf("%v, %v", deal.Summary(), deal.Warnings())
	}
	if deal := q.dealOut("3"); deal.Shown != 3 {
		t.Errorf("%v, %v", deal.Summary(), deal.Warnings())
	}
}

func TestAPaperFromAHugeShareStaysTheSame(t *testing.T) {
	t.Parallel()
	q := newQuiz(apptest.Open(t, apptest.Stores{}), campaigns.Form{"start": "2026-12-10", "end": "2026-12-10"})
	q.stockBank("", "题", 1000)
	q.dealOut("5")
	if first := q.offer(0, ""); len(first.Questions) != 5 || first.Version() != q.offer(0, "").Version() {
		t.Fatalf("%+v", first)
	}
	q.answer(0, "好")
	q.expectCredits(q.campaign.BaseCredits + 10)
}
