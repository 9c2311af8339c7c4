package board

import (
	"testing"

	"daka/services/testenv"
)

func TestTablesListOnlyTheLeadersAskedFor(t *testing.T) {
	onEveryStore(t, func(f fixture) {
		head := f.build(1, descending(3))
		for _, count := range []int{0, 1, 3, 4} {
			tables, err := f.store.Tables(f.Context(), head, Want{wholeSlot, count})
			testenv.Must(f, err)
			f.same("leaders", tables[0].Leaders, []Member{{1, 30}, {2, 20}, {3, 10}}[:min(count, 3)])
			f.same("total", tables[0].Total(), 3)
			f.same("schools", tables[0].Schools, map[int64]int64{1: 60})
		}
		tally := NewTally(layout.Slots, func(slot Slot) int { return slot.Keep })
		for id, standing := range descending(2) {
			tally.Add(id, standing)
		}
		f.same("tally", tally.Table(wholeSlot), Table{[]Member{{1, 20}, {2, 10}}, map[int64]int64{20: 1, 10: 1}, map[int64]int64{1: 30}})
	})
}
