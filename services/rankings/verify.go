package rankings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"daka/services/board"
	"daka/services/ledger"
	"daka/services/store"
)

const lostBoards = " has lost boards that it once held"

// Report is what a check compared, and what it found, in words for an operator.
type Report struct {
	Compared    []string
	Differences []string
}

func (r *Report) compared(format string, values ...any) {
	r.Compared = append(r.Compared, fmt.Sprintf(format, values...))
}

func (r *Report) differs(format string, values ...any) {
	r.Differences = append(r.Differences, fmt.Sprintf(format, values...))
}

// compareParts checks a stored table against one that was just counted. Each part must list least leaders, if it has so many.
func (r *Report) compareParts(slot string, stored, counted board.Parts, least int) {
	var wrong []string
	for _, name := range slices.Concat(slices.Collect(maps.Keys(stored)), slices.Collect(maps.Keys(counted))) {
		wrong = append(wrong, stored[name].Differences(counted[name], least)...)
	}
	slices.Sort(wrong)
	for _, what := range slices.Compact(wrong) {
		r.differs("%s: wrong %s", slot, what)
	}
}

// VerifyLedger checks what SQL holds beside one campaign's ledger.
func (k *Keeper) VerifyLedger(ctx context.Context, campaignID int64) (Report, error) {
	report := Report{Compared: []string{"each day's arrival counter with the ledger"}}
	days, err := k.DB.DaysWithBadArrivals(ctx, campaignID)
	for _, day := range days {
		report.differs("the arrival numbers of %s are wrong", day)
	}
	return report, err
}

// VerifyBoards recomputes one campaign's stored boards from the ledger.
// It holds the refresh job up only while it copies them, and while it looks again at suspects.
func (k *Keeper) VerifyBoards(ctx context.Context, campaignID int64, progress ledger.Progress) (Report, error) {
	var report Report
	var first inspection
	stored := map[int64]board.Standing{}
	err := k.exclusively(ctx, campaignID, commandWait, func(ctx context.Context, s inspection) error {
		first = s
		if made := basisOf(s.head); made.Format != standingFormat || made.Rewriting || s.condition == retired {
			return nil
		}
		return k.verifyTables(ctx, s.head, stored, &report)
	})
	switch {
	case err != nil:
		return report, err
	case first.condition == lost:
		report.Differences = append(report.Differences, k.Boards.Name()+lostBoards)
		return report, nil
	case first.condition == retired:
		report.compared("no boards: final results keep none in %s", k.Boards.Name())
		return report, nil
	case first.condition != current:
		report.compared("no scores with the ledger, because a rebuild is due (%s)", first.condition)
		return report, nil
	}
	suspects, err := k.suspects(ctx, first, stored, progress, &report)
	if err != nil {
		return report, err
	}
	err = k.exclusively(ctx, campaignID, commandWait, func(ctx context.Context, s inspection) error {
		return k.verifySuspects(ctx, s, suspects, &report)
	})
	return report, err
}

// suspects lists the students whose standing or seals differ from the ledger, which may be only for the moment.
func (k *Keeper) suspects(
	ctx context.Context, s inspection, stored map[int64]board.Standing, progress ledger.Progress, report *Report,
) ([]int64, error) {
	suspects, present := map[int64]bool{}, map[int64]bool{}
	err := ledger.Scan(ctx, k.DB.Queries, s.campaign.ID, progress, func(ledgers []store.Ledger) error {
		ids := make([]int64, len(ledgers))
		for i, student := range ledgers {
			ids[i], present[student.StudentID] = student.StudentID, true
		}
		return k.compareStudents(ctx, s, ids, ledgers, stored, suspects)
	})
	stray := func(id int64) {
		if !present[id] {
			suspects[id] = true
		}
	}
	for id := range stored {
		stray(id)
	}
	for i := 0; i < len(s.closed) && err == nil; i++ {
		err = k.DB.EachSeal(ctx, s.sealing(), s.closed[i].String(), func(seal store.Seal) error {
			cells, err := decodeCells(seal.Scores)
			for _, cell := range cells {
				stray(cell.id)
			}
			return err
		})
	}
	if err == nil {
		err = k.DB.EachSeal(ctx, s.sealing(), reservesPeriod, func(seal store.Seal) error {
			held := reserves{}
			if held.unpack(seal) != nil {
				report.differs("the reserves from student %d on are damaged", seal.Shard*shardStudents)
			}
			for id := range held {
				stray(id)
			}
			return nil
		})
	}
	if errors.Is(err, store.ErrNotFound) {
		err = nil // a rebuild has replaced the seals, and the second look is at its own
	}
	report.compared("%d students' scores in %d periods with the ledger", len(present), len(s.open)+len(s.closed))
	return slices.Sorted(maps.Keys(suspects)), err
}

func (k *Keeper) compareStudents(
	ctx context.Context, s inspection, ids []int64, ledgers []store.Ledger, stored map[int64]board.Standing, differing map[int64]bool,
) error {
	students := make(map[int64]correction, len(ids))
	for _, id := range ids {
		students[id] = correction{}
	}
	for _, student := range ledgers {
		students[student.StudentID] = correction{scored: s.fromLedger(student)}
	}
	for id, student := range students {
		if !student.Equal(stored[id]) {
			differing[id] = true
		}
	}
	if s.hasReserves() {
		if err := k.compareReserves(ctx, s.plan, ledgers, students, differing); err != nil {
			return err
		}
	}
	return k.checkSeals(ctx, s.plan, students, func(_ store.Seal, wrong []int64) {
		for _, id := range wrong {
			differing[id] = true
		}
	})
}

// verifyTables copies the standings into stored, and checks that every table is their sum.
func (k *Keeper) verifyTables(ctx context.Context, head board.Head, stored map[int64]board.Standing, report *Report) error {
	tally := head.Tally()
	err := k.Boards.EachStanding(ctx, head, func(id int64, standing board.Standing) {
		stored[id] = standing
		tally.Add(id, standing)
	})
	if err != nil {
		return err
	}
	least := head.Leaders / 2 // corrections may have used up the spare ones
	if head.Short {
		least = 0
	}
	for index, slot := range head.Slots {
		parts, err := board.Read(ctx, k.Boards, head, index)
		if errors.Is(err, board.ErrDamaged) {
			report.differs("%s: %v", slot.Name, err)
			continue
		}
		if err != nil {
			return err
		}
		counted := tally.Parts(index)
		if report.compareParts(slot.Name, parts, counted, least); slot.Keep != board.Whole {
			continue
		}
		members, err := board.Sorted(ctx, k.Boards, head, index, board.Whole)
		if err != nil {
			return err
		}
		misplaced := func(member board.Member) bool { return stored[member.ID].Score(index) != member.Score }
		if int64(len(members)) != counted.Merged().Total() || slices.ContainsFunc(members, misplaced) {
			report.differs("%s: wrong students' order", slot.Name)
		}
	}
	report.compared("the order, rank counts and class sums of %d tables in %s", len(head.Slots), k.Boards.Name())
	return nil
}

// verifySuspects reports those who still differ, and have no change waiting.
func (k *Keeper) verifySuspects(ctx context.Context, s inspection, suspects []int64, report *Report) error {
	giveUp := func() {
		report.compared("%d students only once, because a rebuild became due meanwhile: run verify again", len(suspects))
	}
	switch {
	case s.condition == lost:
		report.Differences = append(report.Differences, k.Boards.Name()+lostBoards)
		return nil
	case len(suspects) == 0:
		return nil
	case s.condition != current:
		giveUp()
		return nil
	}
	differing := map[int64]bool{}
	for ids := range slices.Chunk(suspects, refreshBatch) {
		standings, standingsErr := k.Boards.Standings(ctx, s.head, ids...)
		ledgers, err := k.DB.Ledgers(ctx, ids)
		if err := cmp.Or(standingsErr, err); err != nil {
			return err
		}
		stored := make(map[int64]board.Standing, len(ids))
		for i, id := range ids {
			stored[id] = standings[i]
		}
		if err := k.compareStudents(ctx, s, ids, ledgers, stored, differing); err != nil {
			return err
		}
	}
	// Read last, the markers cover every change that the ledgers showed.
	changes, err := k.DB.Changes(ctx, s.campaign.ID, math.MaxInt32)
	if err != nil {
		return err
	}
	if state, err := k.DB.BoardState(ctx, s.campaign.ID); err != nil || state.Requests != s.Requests {
		giveUp()
		return err
	}
	waiting := slices.Sorted(slices.Values(studentsOf(changes)))
	for _, id := range slices.Sorted(maps.Keys(differing)) {
		if _, excused := slices.BinarySearch(waiting, id); !excused {
			report.differs("student %d: scores differ from the ledger", id)
		}
	}
	return nil
}
