package rankings_test

import (
	"fmt"
	"testing"
	"time"

	"daka/services/apptest"
	"daka/services/board"
	"daka/services/campaigns"
	"daka/services/rankings"
	"daka/services/scoring"
	"daka/services/store"
)

// secondDay is settled, after a midnight.
func secondDay(app *apptest.App) (*store.Campaign, []store.Student) {
	campaign, students := settled(app)
	app.Clock.Advance(24 * time.Hour)
	app.Settle()
	return campaign, students
}

// loseBoards reports whether they came back from the spares, and so with the same seals.
func loseBoards(app *apptest.App, campaign *store.Campaign) bool {
	before := boardState(app, campaign)
	app.Must(app.Boards.Drop(app.Ctx, campaign.ID))
	app.Settle()
	return boardState(app, campaign).Sealed == before.Sealed
}

// spares returns the one seal that holds them, and each student's.
func spares(app *apptest.App, campaign *store.Campaign) (store.Seal, map[int64][]byte) {
	seals, err := app.DB.Seals(app.Ctx, sealing(app, campaign), "spares", []int64{0})
	app.Must(err)
	byStudent := map[int64][]byte{}
	for u := (board.Unpacker{Rest: seals[0].Scores}); len(u.Rest) > 0; {
		id := u.Number()
		byStudent[id] = u.Bytes()
	}
	return seals[0], byStudent
}

func sealing(app *apptest.App, campaign *store.Campaign) store.Sealing {
	return store.Sealing{Campaign: campaign.ID, Generation: boardState(app, campaign).Sealed}
}

func replaceSpares(app *apptest.App, campaign *store.Campaign, packed []byte) {
	seal, _ := spares(app, campaign)
	of := sealing(app, campaign)
	seal.Scores = packed
	app.Must(app.DB.Write(app.Ctx, func(tx *store.Tx) error { return tx.SaveSeals(app.Ctx, of, []store.Seal{seal}) }))
}

func TestLostBoardsComeBackFromSparesWithAllThatHappenedSinceMidnight(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign, students := secondDay(app)
		yesterday := campaign.Today(app.Now()) - 1
		score(app, campaign, students[2], 50)
		appendEntry(app, campaign, students[1].ID, scoring.Entry{Day: yesterday, Kind: scoring.Adjustment, Score: 5})
		app.Settle()
		score(app, campaign, students[0], 1)
		if !loseBoards(app, campaign) {
			t.Error("the whole ledger was read")
		}
		expectOverall(app, campaign, rankings.Students, "[60 31 25]")
		expectRows(app, campaign, rankings.Students, yesterday.String(), "30 25 10")
		expectDifferences(app, campaign)
	})
}

func TestSparesThatDoNotFitAreNotUsed(t *testing.T) {
	t.Parallel()
	for name, outdate := range map[string]func(*apptest.App, *store.Campaign){
		"yesterday's": func(app *apptest.App, _ *store.Campaign) { app.Clock.Advance(24 * time.Hour) },
		"damaged":     func(app *apptest.App, campaign *store.Campaign) { replaceSpares(app, campaign, []byte{2, 100}) },
		"other rules": func(app *apptest.App, campaign *store.Campaign) {
			app.Change(campaign, campaigns.Form{"bonus_every": "5", "bonus_credits": "5"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.Open(t, apptest.Stores{})
			campaign, _ := secondDay(app)
			if outdate(app, campaign); loseBoards(app, campaign) {
				t.Error("they were used")
			}
			expectOverall(app, app.Latest(campaign), rankings.Students, "[30 20 10]")
			expectDifferences(app, campaign)
		})
	}
}

func TestADeletedChildLeavesNoSpare(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign, students := secondDay(app)
		app.Must(app.Students.Delete(app.Ctx, students[0], true))
		app.Settle()
		if _, left := spares(app, campaign); len(left) != 2 || left[students[0].ID] != nil {
			t.Errorf("the spares are %v", left)
		}
	})
}

func TestVerifyFindsAWrongSpareAndARebuildMendsIt(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign, students := secondDay(app)
	_, right := spares(app, campaign)
	others := right[students[0].ID]
	replaceSpares(app, campaign, append(board.Pack(nil, students[1].ID, int64(len(others))), others...))
	expectDifferences(app, campaign, fmt.Sprintf("student %d: scores differ from the ledger", students[1].ID))
	app.Must(app.Keeper.Rebuild(app.Ctx, campaign.ID, nil))
	expectDifferences(app, campaign)
}
