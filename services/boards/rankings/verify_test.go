package rankings_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

func expectDifferences(app *apptest.App, campaign *model.Campaign, want ...string) {
	app.T.Helper()
	if got := verify(app, campaign); !slices.Equal(got, want) {
		app.T.Fatalf("verify found %q, want %q", got, want)
	}
}

// ownKeys finds keys of this installation only, since other tests share the server.
func ownKeys(t *testing.T, app *apptest.App, pattern string) (*redis.Client, []string) {
	options, err := redis.ParseURL(app.Config.RedisURL)
	app.Must(err)
	client := redis.NewClient(options)
	t.Cleanup(func() { app.Must(client.Close()) })
	keys, err := client.Keys(app.Ctx, "daka:{"+app.Installation.ID+":"+pattern).Result()
	if err != nil || len(keys) == 0 {
		t.Fatalf("found no key like %s: %v", pattern, err)
	}
	return client, keys
}

func TestKeysThatRedisLostAreNoticedAndRebuilt(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{Redis: true})
	campaign, students := settled(app)
	expectOverall(app, campaign, rankings.Students, "[30 20 10]")
	client, keys := ownKeys(t, app, "*")
	app.Must(client.Del(app.Ctx, keys...).Err())
	expectDifferences(app, campaign, "Redis has lost boards that it once held")

	score(app, campaign, students[2], 50)
	app.Must(app.BoardUpdater.Refresh(app.Ctx))
	app.Must(app.Rankings.Watch(app.Ctx))
	expectOverall(app, campaign, rankings.Students, "[30 20 10]")
	app.Settle()
	expectOverall(app, campaign, rankings.Students, "[50 30 20]")
	expectDifferences(app, campaign)
}

func TestVerifyReportsWhatWasTamperedWithInRedis(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{Redis: true})
	campaign, _ := settled(app)
	client, sets := ownKeys(t, app, "*:students:overall")
	_, tables := ownKeys(t, app, "*:parts:2026-12")
	app.Must(client.ZIncrBy(app.Ctx, sets[0], 1, client.ZRange(app.Ctx, sets[0], 0, 0).Val()[0]).Err())
	app.Must(client.HSet(app.Ctx, tables[0], client.HKeys(app.Ctx, tables[0]).Val()[0], boardstore.Pack(nil, 0, 0, 0, 0)).Err())
	expectDifferences(app, campaign, "overall: wrong students' order",
		"2026-12: wrong classes' sums", "2026-12: wrong counts of scores", "2026-12: wrong leaders")
	app.Must(app.BoardUpdater.Rebuild(app.Ctx, campaign.ID, nil))
	expectDifferences(app, campaign)
}

func TestVerifyReportsAWrongSnapshot(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(_ *testing.T, app *apptest.App) {
		campaign, students := settled(app)
		app.Clock.Advance(24 * time.Hour)
		app.Settle()
		of := store.SnapshotSet{Campaign: campaign.ID, Generation: boardState(app, campaign).Snapshots}
		stray := store.PeriodSnapshot{Period: "2026-12-09", Scores: boardstore.Pack(nil, 2, students[0].ID, 1, 1, 10, 1, 900, 0, 0, 10, 1)}
		app.Must(app.DB.Write(app.Ctx, func(tx *store.Tx) error { return tx.SaveSnapshots(app.Ctx, of, []store.PeriodSnapshot{stray}) }))
		expectDifferences(app, campaign, "student 1: scores differ from the ledger", "student 901: scores differ from the ledger")
	})
}

func TestVerifyExcusesAChangeOnlyWhileItWaits(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(_ *testing.T, app *apptest.App) {
		campaign, students := settled(app)
		score(app, campaign, students[2], 50)
		expectDifferences(app, campaign)

		changes, err := app.DB.ChangeMarkers(app.Ctx, campaign.ID, 10)
		app.Must(err)
		app.Must(app.DB.Write(app.Ctx, func(tx *store.Tx) error { return tx.DeleteChangeMarkers(app.Ctx, changes) }))
		expectDifferences(app, campaign, fmt.Sprintf("student %d: scores differ from the ledger", students[2].ID))
	})
}

func TestVerifySaysWhenARebuildCutsItShort(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign, students := settled(app)
	score(app, campaign, students[2], 50)
	report, err := app.BoardUpdater.VerifyBoards(app.Ctx, campaign.ID, func(int, int) {
		if err := app.BoardUpdater.RequestRebuild(app.Ctx, access.Operator(), campaign.ID); err != nil {
			t.Error(err)
		}
	})
	app.Must(err)
	if last := report.Compared[len(report.Compared)-1]; !strings.Contains(last, "run verify again") {
		t.Errorf("the report ends with %q", last)
	}
}
