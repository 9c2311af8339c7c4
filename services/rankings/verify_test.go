package rankings_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"daka/services/access"
	"daka/services/apptest"
	"daka/services/rankings"
	"daka/services/store"
)

func expectDifferences(app *apptest.App, campaign *store.Campaign, want ...string) {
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
	app.Must(app.Keeper.Refresh(app.Ctx))
	app.Must(app.Rankings.Watch(app.Ctx))
	expectOverall(app, campaign, rankings.Students, "[30 20 10]")
	app.Settle()
	expectOverall(app, campaign, rankings.Students, "[50 30 20]")
	expectDifferences(app, campaign)
}

func TestVerifyReportsATamperedSortedSet(t *testing.T) {
	t.Parallel()
	for set, want := range map[string]string{"students": "students' order", "schools": "schools' sums"} {
		t.Run(set, func(t *testing.T) {
			app := apptest.Open(t, apptest.Stores{Redis: true})
			campaign, _ := settled(app)
			client, keys := ownKeys(t, app, "*:"+set+":overall")
			members, err := client.ZRange(app.Ctx, keys[0], 0, 0).Result()
			app.Must(err)
			app.Must(client.ZIncrBy(app.Ctx, keys[0], 1, members[0]).Err())
			expectDifferences(app, campaign, "overall: wrong "+want)
			app.Must(app.Keeper.Rebuild(app.Ctx, campaign.ID, nil))
			expectDifferences(app, campaign)
		})
	}
}

func TestVerifyExcusesAChangeOnlyWhileItWaits(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(_ *testing.T, app *apptest.App) {
		campaign, students := settled(app)
		score(app, campaign, students[2], 50)
		expectDifferences(app, campaign)

		changes, err := app.DB.Changes(app.Ctx, campaign.ID, 10)
		app.Must(err)
		app.Must(app.DB.Write(app.Ctx, func(tx *store.Tx) error { return tx.ClearChanges(app.Ctx, changes) }))
		expectDifferences(app, campaign, fmt.Sprintf("student %d: scores differ from the ledger", students[2].ID))
	})
}

func TestVerifySaysWhenARebuildCutsItShort(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign, students := settled(app)
	score(app, campaign, students[2], 50)
	report, err := app.Keeper.VerifyBoards(app.Ctx, campaign.ID, func(int, int) {
		if err := app.Keeper.RequestRebuild(app.Ctx, access.Operator(), campaign.ID); err != nil {
			t.Error(err)
		}
	})
	app.Must(err)
	if last := report.Compared[len(report.Compared)-1]; !strings.Contains(last, "run verify again") {
		t.Errorf("the report ends with %q", last)
	}
}
