package rankings_test

import (
	"fmt"
	"strings"

	"daka/services/boards/rankings"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

// settled returns a campaign whose three students hold 30, 20 and 10 credits from today.
func settled(app *apptest.App) (*model.Campaign, []model.Student) {
	campaign := app.Campaign(campaigns.Form{"missed_day": "keep"})
	students := app.Enrol(campaign, "东湖小学,1,001,张三\n东湖小学,1,002,李四\n南沙小学,1,003,王五\n")
	for i, student := range students {
		score(app, campaign, student, int64(30-10*i))
	}
	app.Settle()
	return app.Latest(campaign), students
}

func score(app *apptest.App, campaign *model.Campaign, student model.Student, credits int64) {
	appendEntry(app, campaign, student.ID, scoring.Entry{Day: campaign.Today(app.Now()), Kind: scoring.Attempt, Score: credits})
}

func appendEntry(app *apptest.App, campaign *model.Campaign, studentID int64, entry scoring.Entry) {
	appendFrom(app, campaign, studentID, entry, model.FromImport)
}

func appendFrom(app *apptest.App, campaign *model.Campaign, studentID int64, entry scoring.Entry, source model.EntrySource) {
	draft := ledger.Draft{Entry: model.Entry{Entry: entry, StudentID: studentID, Source: source}}
	app.Must(app.DB.Write(app.Ctx, func(tx *store.Tx) error {
		_, err := ledger.Append(app.Ctx, tx, campaign.ID, app.Now(), draft)
		return err
	}))
}

func verify(app *apptest.App, campaign *model.Campaign) []string {
	report, err := app.BoardUpdater.VerifyBoards(app.Ctx, campaign.ID, nil)
	app.Must(err)
	if compared := strings.Join(report.Compared, "; "); strings.Contains(compared, "a rebuild is due") {
		app.T.Fatalf("verify compared %s", compared)
	}
	return report.Differences
}

// overall returns the scores that a reader sees now, without running any job.
func overall(app *apptest.App, campaign *model.Campaign, kind rankings.Kind) string {
	view, err := app.Rankings.View(app.Ctx, campaign)
	if err != nil {
		return err.Error()
	}
	board, err := view.Board(app.Ctx, rankings.Query{Kind: kind, Period: scoring.Period{Span: scoring.Overall}})
	if err != nil {
		return err.Error()
	}
	var scores []int64
	for _, row := range board.Rows {
		scores = append(scores, row.Score)
	}
	return fmt.Sprint(scores)
}

func expectOverall(app *apptest.App, campaign *model.Campaign, kind rankings.Kind, want string) {
	app.T.Helper()
	if got := overall(app, campaign, kind); got != want {
		app.T.Fatalf("the %s board shows %s, want %s", kind, got, want)
	}
}

func boardState(app *apptest.App, campaign *model.Campaign) store.BoardState {
	state, err := app.DB.BoardState(app.Ctx, campaign.ID)
	app.Must(err)
	return state
}

// rows settles, and gives a board as its scores and names.
func rows(app *apptest.App, campaign *model.Campaign, kind rankings.Kind, period string) string {
	var texts []string
	for _, row := range app.Board(campaign, kind, period).Rows {
		texts = append(texts, fmt.Sprint(row.Name, row.Score))
	}
	return strings.Join(texts, " ")
}

func expectRows(app *apptest.App, campaign *model.Campaign, kind rankings.Kind, period, want string) {
	app.T.Helper()
	if got := rows(app, campaign, kind, period); got != want {
		app.T.Fatalf("%s of %s: got %q, want %q", kind, period, got, want)
	}
}
