package boardstore

import (
	"maps"
	"math/rand/v2"
	"testing"
)

func TestUpdatesAgreeWithRecomputing(t *testing.T) {
	onEveryStore(t, func(f fixture) {
		f.layout.TieBreak = TieBreaker{Salt: 7, Day: 1}
		random := rand.New(rand.NewPCG(1, 2))
		students, head := roster{}, f.build(1, nil)
		for range 300 {
			changes := roster{}
			for range random.IntN(8) {
				id := 1 + random.Int64N(40)
				changes[id] = StudentScores{
					School: 1 + random.Int64N(3), Class: random.Int64N(2), Part: []string{"", "1 东湖区"}[random.IntN(2)],
					Scores: []int64{random.Int64N(5), random.Int64N(5)}, Days: []int64{random.Int64N(2)}, Extra: []byte{byte(random.Int())},
				}
				if random.IntN(5) == 0 {
					changes[id] = StudentScores{}
				}
			}
			maps.Copy(students, changes)
			maps.DeleteFunc(students, func(_ int64, studentScores StudentScores) bool { return studentScores.Scores == nil })
			head = f.update(head, changes)
			f.shows(head, students)
			if head.NeedsRefill {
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
			students[id] = holding(1)
			head = f.update(head, roster{id: students[id]})
			f.same("short", head.NeedsRefill, id > kept/2)
			f.shows(head, students)
		}
	})
}

func TestOneWriteMayHoldThousands(t *testing.T) {
	onEveryStore(t, func(f fixture) {
		f.shows(f.update(f.build(1, nil), descending(5001)), descending(5001))
	})
}
