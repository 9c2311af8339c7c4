package boardstore

import (
	"testing"

	"daka/services/testkit/testenv"
)

func (f fixture) neighbours(head Head, member Member, want ...int64) {
	f.Helper()
	// Each of a batch gets their own answer.
	around, err := Neighbours(f.Context(), f.store, head, wholeSlot, []Member{{99, 1}, member}, 5)
	testenv.Must(f, err)
	var ids []int64
	for _, other := range around[1] {
		if ids = append(ids, other.ID); other.ID == member.ID {
			f.same("own row", other, member)
		}
	}
	f.same("neighbours", ids, want)
}

func TestNeighboursFillTheirRowsAtEitherEnd(t *testing.T) {
	onEveryStore(t, func(f fixture) {
		head := f.build(1, descending(10))
		f.step("near the top", func(f fixture) { f.neighbours(head, Member{2, 90}, 1, 2, 3, 4, 5) })
		f.step("in the middle", func(f fixture) { f.neighbours(head, Member{5, 60}, 3, 4, 5, 6, 7) })
		f.step("last", func(f fixture) { f.neighbours(head, Member{10, 10}, 6, 7, 8, 9, 10) })
		f.step("on a short board", func(f fixture) { f.neighbours(f.build(2, descending(2)), Member{2, 10}, 1, 2) })
		f.step("on an empty board", func(f fixture) { f.neighbours(f.build(3, nil), Member{2, 10}, 2) })
	})
}

func TestNeighboursOfAScoreNewerThanTheStoredOne(t *testing.T) {
	onEveryStore(t, func(f fixture) {
		head := f.build(1, descending(10))
		f.step("one place up", func(f fixture) { f.neighbours(head, Member{5, 75}, 2, 3, 5, 4, 6) })
		f.step("up to the top", func(f fixture) { f.neighbours(head, Member{9, 500}, 9, 1, 2, 3, 4) })
		f.step("down to the end", func(f fixture) { f.neighbours(head, Member{8, 1}, 6, 7, 9, 10, 8) })
		f.step("new to the board", func(f fixture) { f.neighbours(head, Member{11, 60}, 4, 5, 11, 6, 7) })
	})
}

func TestNeighboursInATieOfTenThousand(t *testing.T) {
	onEveryStore(t, func(f fixture) {
		students := roster{}
		for i := range int64(10_000) {
			students[2*i+2] = holding(10)
		}
		head := f.build(1, students)
		f.neighbours(head, Member{10_000, 10}, 9996, 9998, 10_000, 10_002, 10_004)
		f.neighbours(head, Member{999, 10}, 996, 998, 999, 1000, 1002)
	})
}
