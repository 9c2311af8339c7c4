package ledger_test

import (
	"fmt"
	"slices"
	"testing"

	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

func TestDraftsOfOneBatchSeeEachOther(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign := app.Campaign(nil)
		students := app.Enrol(campaign, "东湖小学,1,001,张三\n东湖小学,1,002,李四\n")
		first, second := students[0].ID, students[1].ID
		attempt := func(id int64, admit func([]model.Entry) ledger.Outcome) ledger.Draft {
			entry := scoring.Entry{Day: campaign.First, Kind: scoring.Attempt, Score: 10}
			return ledger.Draft{Entry: model.Entry{Entry: entry, StudentID: id}, Admit: admit}
		}
		var outcomes []ledger.Outcome
		app.Must(app.DB.Write(app.Ctx, func(tx *store.Tx) (err error) {
			outcomes, err = ledger.Append(app.Ctx, tx, campaign.ID, app.Now(), attempt(first, ledger.Once),
				attempt(second+1, nil), attempt(first, ledger.Once), attempt(first, nil), attempt(second, ledger.Once))
			return err
		}))
		want := []ledger.Outcome{ledger.Accepted, ledger.UnknownStudent, ledger.Already, ledger.Accepted, ledger.Accepted}
		if !slices.Equal(outcomes, want) {
			t.Errorf("got %v, want %v", outcomes, want)
		}
		entries, err := app.DB.Entries(app.Ctx, first, second)
		app.Must(err)
		var places [][2]int
		for _, entry := range entries {
			places = append(places, [2]int{entry.Seq, entry.Arrival})
		}
		if got := fmt.Sprint(places); got != "[[0 1] [1 0] [0 2]]" {
			t.Errorf("got sequence and arrival numbers %s", got)
		}
	})
}
