package board

import (
	"context"
	"maps"
	"slices"
	"time"
)

// Update sets some students' standings in one step, and returns the next version.
// It returns ErrFenced, and changes nothing, unless head is the generation's latest version.
func Update(ctx context.Context, store Store, head Head, standings map[int64]Standing, asOf time.Time) (Head, error) {
	ids := slices.Sorted(maps.Keys(standings))
	stored, err := store.Standings(ctx, head, ids...)
	if err != nil {
		return head, err
	}
	change := newPatch()
	for i, id := range ids {
		if !stored[i].Equal(standings[id]) {
			change.standings[id] = standings[id].encode()
			change.addDifferences(id, stored[i], standings[id], len(head.Slots))
		}
	}
	next := head
	next.Sequence, next.AsOf = head.Sequence+1, asOf
	short, err := change.makeAbsolute(ctx, store, head)
	if err != nil {
		return head, err
	}
	next.Short = next.Short || short
	return next, store.write(ctx, head, next, change)
}

// Touch records that a version is still right at asOf.
func Touch(ctx context.Context, store Store, head Head, asOf time.Time) (Head, error) {
	next := head
	next.AsOf = asOf
	return next, store.write(ctx, head, next, patch{})
}

func (p patch) addDifferences(id int64, before, after Standing, slots int) {
	for slot := range slots {
		from, to := before.Score(slot), after.Score(slot)
		if from == to && (to == 0 || before.School == after.School) {
			continue
		}
		table, ok := p.tables[slot]
		if !ok {
			table = tablePatch{holders: map[int64]int64{}, schools: map[int64]int64{}}
		}
		if from > 0 {
			table.holders[from]--
			table.schools[before.School] -= from
		}
		if to > 0 {
			table.holders[to]++
			table.schools[after.School] += to
		}
		table.moves = append(table.moves, move{id, from, to})
		p.tables[slot] = table
	}
}

// makeAbsolute adds the stored values to the differences, so that the store never increments.
func (p patch) makeAbsolute(ctx context.Context, store Store, head Head) (short bool, err error) {
	var wants []Want
	for slot := range p.tables {
		wants = append(wants, Want{slot, max(head.Slots[slot].Keep, 0)})
	}
	stored, err := store.Tables(ctx, head, wants...)
	if err != nil {
		return false, err
	}
	for i, want := range wants {
		table, total := p.tables[want.Slot], stored[i].Total()
		newTotal := total
		for score, difference := range table.holders {
			newTotal += difference
			table.holders[score] += stored[i].Holders[score]
		}
		for school := range table.schools {
			table.schools[school] += stored[i].Schools[school]
		}
		if keep := head.Slots[want.Slot].Keep; keep != Whole {
			leaders := nextLeaders(stored[i].Leaders, total, table.moves, keep)
			table.moves = movesBetween(stored[i].Leaders, leaders)
			short = short || int64(len(leaders)) < min(int64(keep/2), newTotal)
		}
		p.tables[want.Slot] = table
	}
	return short, nil
}

// nextLeaders keeps leaders a true prefix of the full order. Nothing is known of the students
// behind the last leader, so one who moves to a place behind that leader can't be listed.
func nextLeaders(leaders []Member, total int64, moves []move, keep int) []Member {
	complete := int64(len(leaders)) == total
	moved := make(map[int64]bool, len(moves))
	var next []Member
	for _, m := range moves {
		moved[m.id] = true
		member := Member{m.id, m.to}
		if m.to > 0 && (complete || len(leaders) > 0 && Compare(member, leaders[len(leaders)-1]) <= 0) {
			next = append(next, member)
		}
	}
	for _, leader := range leaders {
		if !moved[leader.ID] {
			next = append(next, leader)
		}
	}
	return best(next, keep)
}

func best(members []Member, count int) []Member {
	slices.SortFunc(members, Compare)
	return members[:min(count, len(members))]
}

func movesBetween(before, after []Member) []move {
	left := make(map[int64]int64, len(before))
	for _, member := range before {
		left[member.ID] = member.Score
	}
	var moves []move
	for _, member := range after {
		if from := left[member.ID]; from != member.Score {
			moves = append(moves, move{member.ID, from, member.Score})
		}
		delete(left, member.ID)
	}
	for id, from := range left {
		moves = append(moves, move{id, from, 0})
	}
	return moves
}
