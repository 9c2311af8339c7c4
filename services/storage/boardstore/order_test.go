package boardstore

import "testing"

func TestEveryoneInATieIsAsOftenFirst(t *testing.T) {
	const tied, days = 10, 10_000
	firsts := map[int64]int{}
	for day := range int64(days) {
		var members []Member
		for id := range int64(tied) {
			members = append(members, Member{id + 1, 10})
		}
		firsts[TieBreaker{Salt: 1, Day: day}.Order("overall").Best(members, 1)[0].ID]++
	}
	for id := range int64(tied) {
		if times := firsts[id+1]; times < 900 || times > 1100 {
			t.Errorf("student %d came first on %d of %d days", id+1, times, days)
		}
	}
}
