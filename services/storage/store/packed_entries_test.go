package store_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

func TestPackedLedgersEqualTheirRowsAtEveryExtreme(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign, random := app.Campaign(nil), rand.New(rand.NewPCG(1, 1))
		id := app.Enrol(campaign, "一小,1班,1,张三")[0].ID
		anyOf := func(values ...int64) int64 { return values[random.IntN(len(values))] }
		var entries []model.Entry
		for _, seq := range random.Perm(200) {
			e := model.Entry{
				StudentID: id, MadeAt: anyOf(0, 1_800_000_000_123), Source: model.EntrySource(1 + random.IntN(9)),
				Arrival: int(anyOf(0, 1, 10_000_000)), RightAnswers: int(anyOf(0, 200)), Answers: "a",
			}
			e.Day, e.Seq, e.StoredAt = civil.Day(anyOf(10_957, 20_800, 47_481)), seq*5000, anyOf(0, 4_102_444_799_999)
			if e.Kind = scoring.EntryKind(1 + random.IntN(3)); e.Kind == scoring.Void {
				e.Voids = int(anyOf(0, 999_999))
			} else {
				e.Score = anyOf(-scoring.MaxScore, -1, 0, 1, 2_000_000_000)
			}
			entries = append(entries, e)
		}
		app.Must(app.DB.Write(app.Ctx, func(tx *store.Tx) error { return tx.AddEntries(app.Ctx, campaign.ID, entries) }))
		want, err := app.DB.Entries(app.Ctx, id)
		app.Must(err)
		for i := range want {
			want[i].Answers = ""
		}
		timed, err := app.DB.TimedEntries(app.Ctx, []int64{id})
		app.Must(err)
		ledgers, err := app.DB.Ledgers(app.Ctx, []int64{id})
		if app.Must(err); len(want) != 200 || !slices.Equal(timed[id], want) || !slices.Equal(ledgers[0].Entries, model.ScoringEntries(want)) {
			t.Errorf("packed, the ledger is\n%v\nand not\n%v", timed[id], want)
		}
	})
}
