package store_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/storage/store"
	"daka/services/testkit/testenv"
)

func TestPackedLedgersEqualTheirRowsAtEveryExtreme(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, db *store.DB) {
		campaign, random := addCampaign(t, db), rand.New(rand.NewPCG(1, 1))
		id := addStudent(t, db, campaign.ID)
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
		testenv.Must(t, db.Write(t.Context(), func(tx *store.Tx) error { return tx.AddEntries(t.Context(), campaign.ID, entries) }))
		want, err := db.Entries(t.Context(), id)
		testenv.Must(t, err)
		for i := range want {
			want[i].Answers = ""
		}
		timed, err := db.TimedEntries(t.Context(), []int64{id})
		testenv.Must(t, err)
		ledgers, err := db.Ledgers(t.Context(), []int64{id})
		testenv.Must(t, err)
		if len(want) != 200 || !slices.Equal(timed[id], want) || !slices.Equal(ledgers[0].Entries, model.ScoringEntries(want)) {
			t.Errorf("packed, the ledger is\n%v\nand not\n%v", timed[id], want)
		}
	})
}
