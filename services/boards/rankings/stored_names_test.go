package rankings

import (
	"encoding/json"
	"testing"

	"daka/services/domain/scoring"
	"daka/services/storage/boardstore"
)

func TestStoredJSONKeepsItsFieldNames(t *testing.T) {
	t.Parallel()
	b := basis{
		rebuildKey: rebuildKey{Format: 3, Rules: "r", Divisions: "d", Requests: 1},
		Rows:       2, Cutoff: scoring.Cutoff{StoredBefore: 4, Current: 5, LastEnded: 6}, Midnight: 7, SnapshotGeneration: 8,
	}
	layout, err := json.Marshal(boardstore.Layout{
		Basis: "b", Slots: []boardstore.Slot{{Name: "n", Keep: 1}}, Leaders: 2, TieBreak: boardstore.TieBreaker{Salt: 3, Day: 4},
	})
	if err != nil {
		t.Fatal(err)
	}
	const key, cutoff = `"Format":3,"Rules":"r","Divisions":"d","Requests":1`, `{"StoredBefore":4,"Current":5,"LastEnded":6}`
	for name, c := range map[string]struct{ got, want string }{
		"the basis in Redis": {
			got:  b.encode(),
			want: `{` + key + `,"Rows":2,"Cutoff":` + cutoff + `,"Midnight":7,"Frozen":false,"Sealed":8,"Corrected":null,"Rewriting":false}`,
		},
		"the layout in Redis": {
			got:  string(layout),
			want: `{"Basis":"b","Slots":[{"Name":"n","Keep":1}],"Leaders":2,"Lots":{"Salt":3,"Day":4}}`,
		},
		"the checkpoints' label in SQL": {got: b.checkpointsLabel(), want: `[{` + key + `},` + cutoff + `,7,false]`},
	} {
		t.Run(name, func(t *testing.T) {
			if c.got != c.want {
				t.Errorf("got %s, want %s", c.got, c.want)
			}
		})
	}
}
