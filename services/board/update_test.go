package board

import (
	"maps"
	"math/rand/v2"
	"testing"

	"daka/services/testenv"
)

func TestUpdatesAgreeWithRecomputing(t *testing.T) {
	onEveryStore(t, func(f fixture) {
		random := rand.New(rand.NewPCG(1, 2))
		students, head := roster{}, f.build(1, nil)
		for range 300 {
			changes := roster{}
			for range random.IntN(8) {
				id := 1 + random.Int64N(25)
				changes[id] = Standing{1 + random.Int64N(3), []int64{random.Int64N(5), random.Int64N(5)}, []byte{byte(random.Int())}}
				if random.IntN(5) == 0 {
					changes[id] = Standing{}
				}
			}
			maps.Copy(students, changes)
			maps.DeleteFunc(students, func(_ int64, standing Standing) bool { return standing.Scores == nil })
			head = f.update(head, changes)
			f.shows(head, students)
			if head.Short {
				head = f.build(head.Generation+1, students)
				f.shows(head, students)
			}
		}
	})
}

func TestATrimmedSlotIsShortOnceHalfItsLeadersLeave(t *testing.T) {
	onEveryStore(t, func(f fixture) {
		students := descending(20)
		head := f.build(1, students)
		for id := int64(1); id <= kept; id++ {
			students[id] = scoring(1)
			head = f.update(head, roster{id: students[id]})
			f.same("short", head.Short, id > kept/2)
			f.shows(head, students)
		}
	})
}

func TestOneWriteMayHoldThousands(t *testing.T) {
	onEveryStore(t, func(f fixture) {
		f.shows(f.update(f.build(1, nil), descending(5001)), descending(5001))
	})
}

func TestTablesListOnlyTheLeadersAskedFor(t *testing.T) {
	onEveryStore(t, func(f fixture) {
		head := f.build(1, descending(3))
		for _, count := range []int{0, 1, 3, 4} {
			tables, err := f.store.Tables(f.Context(), head, Want{wholeSlot, count})
			testenv.Must(f, err)
			f.same("leaders", tables[0].Leaders, []Member{{1, 30}, {2, 20}, {3, 10}}[:min(count, 3)])
			f.same("total", tables[0].Total(), 3)
		}
	})
}
