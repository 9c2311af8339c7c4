package rankings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

const lostBoards = " has lost boards that it once held"

// Verification is what a check compared, and what it found, in words for an operator.
type Verification struct {
	Compared    []string
	Differences []string
}

func (r *Verification) compared(format string, values ...any) {
	r.Compared = append(r.Compared, fmt.Sprintf(format, values...))
}

func (r *Verification) differs(format string, values ...any) {
	r.Differences = append(r.Differences, fmt.Sprintf(format, values...))
}

// compareParts checks a stored table against one that was just counted. Each part must list least leaders, if it has so many.
func (r *Verification) compareParts(slot string, stored, counted boardstore.Parts, least int) {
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
func (k *Updater) VerifyLedger(ctx context.Context, campaignID int64) (Verification, error) {
	report := Verification{Compared: []string{"each day's arrival counter with the ledger"}}
	days, err := k.DB.DaysWithBadArrivals(ctx, campaignID)
	for _, day := range days {
		report.differs("the arrival numbers of %s are wrong", day)
	}
	return report, err
}

// VerifyBoards recomputes one campaign's stored boards from the ledger.
// It holds the refresh job up only while it copies them, and while it looks again at suspects.
func (k *Updater) VerifyBoards(ctx context.Context, campaignID int64, progress ledger.Progress) (Verification, error) {
	var report Verification
	var first inspection
	stored := map[int64]boardstore.StudentScores{}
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
func (k *Updater) suspects(
	ctx context.Context, s inspection, stored map[int64]boardstore.StudentScores, progress ledger.Progress, report *Verification,
) ([]int64, error) {
	suspects, present := map[int64]bool{}, map[int64]bool{}
	err := ledger.Scan(ctx, k.DB.Queries, s.campaign.ID, progress, func(ledgers []model.Ledger) error {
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
		err = k.DB.EachSnapshot(ctx, s.snapshotSet(), s.closed[i].String(), func(snapshot store.PeriodSnapshot) error {
			cells, err := decodeCells(snapshot.Scores)
			for _, cell := range cells {
				stray(cell.id)
			}
			return err
		})
	}
	if err == nil {
		err = k.DB.EachSnapshot(ctx, s.snapshotSet(), checkpointsPeriod, func(snapshot store.PeriodSnapshot) error {
			held := checkpoints{}
			if held.unpack(snapshot) != nil {
				report.differs("the reserves from student %d on are damaged", snapshot.Shard*shardStudents)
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

func (k *Updater) compareStudents(
	ctx context.Context, s inspection, ids []int64, ledgers []model.Ledger, stored map[int64]boardstore.StudentScores, differing map[int64]bool,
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
	if s.hasCheckpoints() {
		if err := k.compareCheckpoints(ctx, s.plan, ledgers, students, differing); err != nil {
			return err
		}
	}
	return k.checkSnapshots(ctx, s.plan, students, func(_ store.PeriodSnapshot, wrong []int64) {
		for _, id := range wrong {
			differing[id] = true
		}
	})
}

// verifyTables copies the standings into stored, and checks that every table is their sum.
func (k *Updater) verifyTables(ctx context.Context, head boardstore.Head, stored map[int64]boardstore.StudentScores, report *Verification) error {
	tally := head.Tally()
	err := k.Boards.EachStudent(ctx, head, func(id int64, standing boardstore.StudentScores) {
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
		parts, err := boardstore.Read(ctx, k.Boards, head, index)
		if errors.Is(err, boardstore.ErrDamaged) {
			report.differs("%s: %v", slot.Name, err)
			continue
		}
		if err != nil {
			return err
		}
		counted := tally.Parts(index)
		if report.compareParts(slot.Name, parts, counted, least); slot.Keep != boardstore.AllMembers {
			continue
		}
		members, err := boardstore.Sorted(ctx, k.Boards, head, index, boardstore.AllMembers)
		if err != nil {
			return err
		}
		misplaced := func(member boardstore.Member) bool { return stored[member.ID].Score(index) != member.Score }
		if int64(len(members)) != counted.Merged().Total() || slices.ContainsFunc(members, misplaced) {
			report.differs("%s: wrong students' order", slot.Name)
		}
	}
	report.compared("the order, rank counts and class sums of %d tables in %s", len(head.Slots), k.Boards.Name())
	return nil
}

// verifySuspects reports those who still differ, and have no change waiting.
func (k *Updater) verifySuspects(ctx context.Context, s inspection, suspects []int64, report *Verification) error {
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
		standings, standingsErr := k.Boards.StudentScores(ctx, s.head, ids...)
		ledgers, err := k.DB.Ledgers(ctx, ids)
		if err := cmp.Or(standingsErr, err); err != nil {
			return err
		}
		stored := make(map[int64]boardstore.StudentScores, len(ids))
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
