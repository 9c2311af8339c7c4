package rankings

import (
	"context"
	"slices"
	"time"

	"daka/services/board"
	"daka/services/scoring"
)

// table is one slot of one version, ready to rank from.
type table struct {
	edition  edition
	asOf     time.Time
	leaders  []board.Member
	students scoring.Ladder
	sums     map[int64]int64
	schools  scoring.Ladder
	size     int
}

type tableKey struct {
	campaign int64
	slot     string
}

func (v View) table(ctx context.Context, slot string) (*table, error) {
	key := tableKey{v.campaign.ID, slot}
	if v.campaign.Final() {
		// No older table may stand in for final results, which are cached for good.
		return v.reader.tables.At(ctx, key, v.version.edition(), func(ctx context.Context) (*table, error) {
			return v.finalTable(ctx, slot)
		})
	}
	return v.reader.tables.AtOrBefore(ctx, key, v.version.edition(), func(ctx context.Context) (*table, error) {
		var read *table
		err := v.reader.ask(ctx, v.version, func(ctx context.Context, from *version) error {
			// A period that hasn't begun has no slot yet, and an empty table.
			stored := []board.Table{{}}
			if index, ok := from.Slot(slot); ok {
				var err error
				want := board.Want{Slot: index, Leaders: v.campaign.StudentRows}
				if stored, err = v.reader.boards.Tables(ctx, from.Head, want); err != nil {
					return err
				}
			}
			read = newTable(from, stored[0])
			return nil
		})
		return read, err
	})
}

func newTable(from *version, stored board.Table) *table {
	return &table{
		edition:  from.edition(),
		asOf:     from.AsOf,
		leaders:  stored.Leaders,
		students: scoring.NewLadder(stored.Holders),
		sums:     stored.Schools,
		schools:  ladderOf(membersOf(stored.Schools)),
		size:     10 + len(stored.Leaders) + len(stored.Holders) + len(stored.Schools),
	}
}

// membersOf returns those with a positive score, in order.
func membersOf(scores map[int64]int64) []board.Member {
	members := make([]board.Member, 0, len(scores))
	for id, score := range scores {
		if score > 0 {
			members = append(members, board.Member{ID: id, Score: score})
		}
	}
	slices.SortFunc(members, board.Compare)
	return members
}

func idsOf(members []board.Member) []int64 {
	ids := make([]int64, len(members))
	for i, member := range members {
		ids[i] = member.ID
	}
	return ids
}

func ladderOf(members []board.Member) scoring.Ladder {
	holders := map[int64]int64{}
	for _, member := range members {
		holders[member.Score]++
	}
	return scoring.NewLadder(holders)
}

// Totals counts a campaign up to its cut-off.
type Totals struct {
	Participants int64
	Schools      int64
	Checkins     int64
}

// Totals returns the campaign's totals.
func (v View) Totals(ctx context.Context) (Totals, error) {
	t, err := v.table(ctx, checkinsSlot)
	if err != nil {
		return Totals{}, err
	}
	return Totals{t.students.Total(), t.schools.Total(), t.students.Sum()}, nil
}
