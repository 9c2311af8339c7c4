package boardstore

import (
	"context"
	"maps"
	"slices"
	"time"

	"daka/services/domain/scoring"
)

// Update atomically sets some students' scores, adjusts the tables to match, and returns the next version. It also stores
// head's Basis. If head isn't the generation's latest version, it changes nothing and returns ErrFenced.
func Update(ctx context.Context, store Store, head Head, students map[int64]StudentScores, asOf time.Time) (Head, error) {
	ids := slices.Sorted(maps.Keys(students))
	stored, err := store.StudentScores(ctx, head, ids...)
	if err != nil {
		return head, err
	}
	change, shifted := newPatch(), shifts{}
	for i, id := range ids {
		if before, after := stored[i], students[id]; !before.Equal(after) {
			change.students[id] = after.encode()
			for slot := range head.Slots {
				change.move(head.Layout, slot, id, before.Score(slot), after.Score(slot))
				shifted.add(slot, id, before, after)
			}
		}
	}
	short, err := shifted.apply(ctx, store, head, change)
	if err != nil {
		return head, err
	}
	next := head
	next.Sequence++
	next.AsOf = asOf
	next.NeedsRefill = head.NeedsRefill || short
	return next, store.write(ctx, head, next, change)
}

// Touch moves a version's AsOf forward when no score has changed. The sequence stays the same.
func Touch(ctx context.Context, store Store, head Head, asOf time.Time) (Head, error) {
	next := head
	next.AsOf = asOf
	return next, store.write(ctx, head, next, patch{})
}

// shift is a student leaving a part (sign -1) or entering one (sign 1). A changed score is one of each.
type shift struct {
	id, sign int64
	group    Group
	sum      scoring.Sum
}

type partOfSlot struct {
	slot int
	part string
}

type shifts map[partOfSlot][]shift

func (all shifts) add(slot int, id int64, before, after StudentScores) {
	if before.Sum(slot) == after.Sum(slot) && before.Group() == after.Group() && before.Part == after.Part {
		return
	}
	note := func(studentScores StudentScores, sign int64) {
		if sum, key := studentScores.Sum(slot), (partOfSlot{slot: slot, part: studentScores.Part}); sum != (scoring.Sum{}) {
			all[key] = append(all[key], shift{id: id, sign: sign, group: studentScores.Group(), sum: sum})
		}
	}
	note(before, -1)
	note(after, 1)
}

// apply reads the affected parts, and puts their new values into the patch. short reports that one has too few leaders left.
func (all shifts) apply(ctx context.Context, store Store, head Head, change patch) (short bool, err error) {
	names := map[int][]string{}
	for key := range all {
		names[key.slot] = append(names[key.slot], key.part)
	}
	tables, err := readParts(ctx, store, head, names)
	if err != nil {
		return false, err
	}
	for key, shifts := range all {
		part, keep := tables[key.slot][key.part], head.keep(key.slot)
		part.shift(shifts, head.TieBreak.Order(head.Slots[key.slot].Name), keep)
		short = short || int64(len(part.Leaders)) < min(int64(keep/2), part.Total())
		change.setPart(key.slot, key.part, part)
	}
	return short, nil
}

// shift applies shifts, keeping the leaders a true prefix of the full order. The part doesn't know who is behind its last
// leader, so a student who moves there is no longer listed.
func (p *Part) shift(shifts []shift, order TieOrder, keep int) {
	var last Member // the zero Member sorts behind everyone
	complete := int64(len(p.Leaders)) == p.Total()
	if !complete && len(p.Leaders) > 0 {
		last = p.Leaders[len(p.Leaders)-1]
	}
	var leaders []Member
	moved := make(map[int64]bool, len(shifts))
	for _, s := range shifts {
		p.count(s.group, s.sum, s.sign, last.Score)
		moved[s.id] = true
		member := Member{ID: s.id, Score: s.sum.Credits}
		if s.sign > 0 && member.Score > 0 && (complete || len(p.Leaders) > 0 && order.Compare(member, last) <= 0) {
			leaders = append(leaders, member)
		}
	}
	staying := slices.DeleteFunc(p.Leaders, func(leader Member) bool { return moved[leader.ID] })
	p.setLeaders(order.Best(append(staying, leaders...), keep))
}
