package model_test

import (
	"reflect"
	"testing"
	"time"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

var firstDay = civil.DayOn(2026, time.March, 1)

func tenDays() model.Campaign {
	return model.Campaign{Rules: scoring.Rules{Zone: time.UTC, First: firstDay, Last: firstDay + 9}}
}

func TestStageAt(t *testing.T) {
	t.Parallel()
	end := (firstDay + 10).Start(time.UTC)
	for name, c := range map[string]struct {
		ending model.Ending
		now    time.Time
		want   model.CampaignStage
	}{
		"the last instant": {now: end.Add(-time.Millisecond), want: model.StageRunning},
		"midnight":         {now: end, want: model.StageOver},
		"announced":        {ending: model.Ending{AppealUntil: firstDay + 12}, now: end, want: model.StageProvisional},
		"confirmed":        {ending: model.Ending{AppealUntil: firstDay + 12, ResultsID: 1}, now: end, want: model.StageFinal},
	} {
		t.Run(name, func(t *testing.T) {
			campaign := tenDays()
			campaign.Ending = c.ending
			if got := campaign.StageAt(c.now); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestFinisherDays(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		kind       model.CampaignKind
		excused    []civil.Day
		set, want  int
		roundsDown bool
	}{
		"every day by default":             {want: 10},
		"excused days aren't needed":       {excused: []civil.Day{firstDay}, want: 9},
		"four in five with a kind":         {kind: model.DailyKind, want: 8},
		"four in five of nine, rounded up": {kind: model.DailyKind, excused: []civil.Day{firstDay}, want: 8},
		"confirmed by an earlier release":  {kind: model.DailyKind, excused: []civil.Day{firstDay}, roundsDown: true, want: 7},
		"the number that staff set":        {set: 3, want: 3},
		"more than the campaign's days":    {set: 11, want: 10},
	} {
		t.Run(name, func(t *testing.T) {
			campaign := tenDays()
			campaign.Kind, campaign.Excused, campaign.FinishDays = c.kind, c.excused, c.set
			campaign.RoundsDown = c.roundsDown
			if got := campaign.FinisherDays(); got != c.want {
				t.Errorf("got %d, want %d", got, c.want)
			}
		})
	}
}

func TestFollowFindsAClassByAnyLabel(t *testing.T) {
	t.Parallel()
	classes := model.Classes{
		{ID: 1, Label: "三(2)班", Grade: 3, Number: 2, Parsed: normalize.ParseClass("三(2)班"), Former: []string{"Oak"}},
		{ID: 2, Label: "401", Grade: 4, Number: 1, Parsed: normalize.ParseClass("401")},
	}
	for label, want := range map[string]int64{"三(2)班": 1, "三年级二班": 1, "302": 1, "oak": 1, "四年级1班": 2, "三(3)班": 0} {
		t.Run(label, func(t *testing.T) {
			if got, found := classes.Follow(label); got.ID != want || found != (want != 0) {
				t.Errorf("got class %d, %t; want %d", got.ID, found, want)
			}
		})
	}
}

func TestAnsweredReplacesTheSheetAndItsCredits(t *testing.T) {
	t.Parallel()
	sheet := model.AnswerSheet{Number: 1, Credits: 2, Answers: []model.Answer{
		{Question: "9f2c01", Chosen: "AC", Right: true}, {Question: "77ab3e", Chosen: "B"},
	}}
	entry := model.Entry{Entry: scoring.Entry{Score: 10}}.Answered(sheet)
	if entry.Answers != "1 0 2; 9f2c01:AC+ 77ab3e:B" || entry.Score != 12 || !reflect.DeepEqual(entry.Sheet(), sheet) {
		t.Errorf("got %+v, which decodes to %+v", entry, entry.Sheet())
	}
	sheet.Answers[1].Right = true
	if regraded := entry.Answered(sheet); regraded.Score != 14 || regraded.RightAnswers != 2 {
		t.Errorf("regraded to %+v, want a score of 14 with 2 right answers", regraded)
	}
}
