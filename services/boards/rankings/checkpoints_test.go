package rankings_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"daka/services/boards/rankings"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/lock"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

// secondDay is settled, after a midnight.
func secondDay(app *apptest.App) (*model.Campaign, []model.Student) {
	campaign, students := settled(app)
	app.Clock.Advance(24 * time.Hour)
	app.Settle()
	return campaign, students
}

// loseBoards reports whether they came back from the checkpoints, and so with the same snapshots.
func loseBoards(app *apptest.App, campaign *model.Campaign) bool {
	before := boardState(app, campaign)
	app.Must(app.Boards.Drop(app.Ctx, campaign.ID))
	app.Settle()
	return boardState(app, campaign).Snapshots == before.Snapshots
}

// checkpoints returns the one snapshot row that holds them, and each student's.
func checkpoints(app *apptest.App, campaign *model.Campaign) (store.PeriodSnapshot, map[int64][]byte) {
	snapshots, err := app.DB.Snapshots(app.Ctx, snapshotSet(app, campaign), "reserves", []int64{0})
	app.Must(err)
	byStudent := map[int64][]byte{}
	for u := (boardstore.Unpacker{Rest: snapshots[0].Scores}); len(u.Rest) > 0; {
		id := u.Number()
		byStudent[id] = u.Bytes()
	}
	return snapshots[0], byStudent
}

func snapshotSet(app *apptest.App, campaign *model.Campaign) store.SnapshotSet {
	return store.SnapshotSet{Campaign: campaign.ID, Generation: boardState(app, campaign).Snapshots}
}

func replaceCheckpoints(app *apptest.App, campaign *model.Campaign, packed []byte) {
	snapshot, _ := checkpoints(app, campaign)
	of := snapshotSet(app, campaign)
	snapshot.Scores = packed
	app.Must(app.DB.Write(app.Ctx, func(tx *store.Tx) error { return tx.SaveSnapshots(app.Ctx, of, []store.PeriodSnapshot{snapshot}) }))
}

// misfileCheckpoint leaves only one student's checkpoint, under another id.
func misfileCheckpoint(app *apptest.App, campaign *model.Campaign, of, under int64) {
	_, right := checkpoints(app, campaign)
	replaceCheckpoints(app, campaign, append(boardstore.Pack(nil, under, int64(len(right[of]))), right[of]...))
}

func TestLostBoardsComeBackFromCheckpointsWithAllThatHappenedSinceMidnight(t *testing.T) {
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

func TestCheckpointsThatDoNotFitAreNotUsed(t *testing.T) {
	t.Parallel()
	for name, outdate := range map[string]func(*apptest.App, *model.Campaign){
		"yesterday's": func(app *apptest.App, _ *model.Campaign) { app.Clock.Advance(24 * time.Hour) },
		"damaged":     func(app *apptest.App, campaign *model.Campaign) { replaceCheckpoints(app, campaign, []byte{2, 100}) },
		"other rules": func(app *apptest.App, campaign *model.Campaign) {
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

func TestADeletedChildLeavesNoCheckpoint(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign, students := secondDay(app)
		app.Must(app.Students.Delete(app.Ctx, students[0], true))
		app.Settle()
		if _, left := checkpoints(app, campaign); len(left) != 2 || left[students[0].ID] != nil {
			t.Errorf("the checkpoints are %v", left)
		}
	})
}

func TestVerifyFindsAWrongCheckpointAndARebuildRepairsIt(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign, students := secondDay(app)
	misfileCheckpoint(app, campaign, students[0].ID, students[1].ID)
	expectDifferences(app, campaign, fmt.Sprintf("student %d: scores differ from the ledger", students[1].ID))
	app.Must(app.BoardUpdater.Rebuild(app.Ctx, campaign.ID, nil))
	expectDifferences(app, campaign)
}

func TestVerifyFindsACheckpointOfNobodyAndADamagedOne(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign, students := secondDay(app)
	misfileCheckpoint(app, campaign, students[0].ID, 99)
	expectDifferences(app, campaign, "student 99: scores differ from the ledger")
	replaceCheckpoints(app, campaign, []byte{2, 100})
	expectDifferences(app, campaign, "the checkpoints from student 0 on are damaged")
}

// overtaken is a board store whose answer of "lost" is outdated by the time that a writer, holding the lock, hears it.
type overtaken struct {
	boardstore.Store
	looks     int
	meanwhile func()
}

func (o *overtaken) Head(ctx context.Context, campaign int64) (boardstore.Head, error) {
	head, err := o.Store.Head(ctx, campaign)
	if o.looks++; o.looks == 2 {
		o.meanwhile()
	}
	return head, err
}

func TestAWriterWhoWasPausedOverMidnightLeavesTheNewCheckpointsAlone(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{Redis: true})
	campaign, students := secondDay(app)
	day := campaign.Today(app.Now())
	score(app, campaign, students[2], 50)
	app.Settle()
	app.Must(app.Boards.Drop(app.Ctx, campaign.ID))

	paused := app.Another(t)
	paused.BoardUpdater.Locks = lock.NewLocal() // as if its lease had run out
	paused.BoardUpdater.Boards = &overtaken{Store: paused.Boards, meanwhile: func() {
		app.Settle()
		app.Clock.Advance(24 * time.Hour)
		app.Settle()
	}}
	if err := paused.BoardUpdater.Repair(app.Ctx); !errors.Is(err, boardstore.ErrFenced) {
		t.Errorf("got %v, want it to be fenced", err)
	}
	expectRows(app, campaign, rankings.Students, day.String(), "50")
	expectDifferences(app, campaign)
}

func TestSnapshotsThatARebuildLeftBehindGoAtALossOrAtMidnight(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign, _ := secondDay(app)
	snapshot, _ := checkpoints(app, campaign)
	older := store.SnapshotSet{Campaign: campaign.ID, Generation: snapshotSet(app, campaign).Generation - 1}
	for name, event := range map[string]func(){
		"a loss": func() { loseBoards(app, campaign) },
		"midnight": func() {
			app.Clock.Advance(24 * time.Hour)
			app.Settle()
		},
	} {
		app.Must(app.DB.Write(app.Ctx, func(tx *store.Tx) error { return tx.SaveSnapshots(app.Ctx, older, []store.PeriodSnapshot{snapshot}) }))
		event()
		if left, err := app.DB.Snapshots(app.Ctx, older, snapshot.Period, []int64{0}); len(left) > 0 || err != nil {
			t.Errorf("%s left %d, %v", name, len(left), err)
		}
	}
}
