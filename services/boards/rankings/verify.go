package rankings

import (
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

func (v *Verification) compared(format string, values ...any) {
	v.Compared = append(v.Compared, fmt.Sprintf(format, values...))
}

func (v *Verification) differs(format string, values ...any) {
	v.Differences = append(v.Differences, fmt.Sprintf(format, values...))
}

// compareParts checks a stored table against a freshly counted one. Each part must list least leaders, if it has that many
// students.
func (v *Verification) compareParts(slot string, stored, counted boardstore.Parts, least int) {
	var wrong []string
	for _, name := range slices.Concat(slices.Collect(maps.Keys(stored)), slices.Collect(maps.Keys(counted))) {
		wrong = append(wrong, stored[name].Differences(counted[name], least)...)
	}
	slices.Sort(wrong)
	for _, what := range slices.Compact(wrong) {
		v.differs("%s: wrong %s", slot, what)
	}
}

// VerifyLedger checks one campaign's daily arrival counters against its ledger.
func (u *Updater) VerifyLedger(ctx context.Context, campaignID int64) (Verification, error) {
	report := Verification{Compared: []string{"each day's arrival counter with the ledger"}}
	days, err := u.DB.DaysWithBadArrivals(ctx, campaignID)
	if err != nil {
		return report, err
	}
	for _, day := range days {
		report.differs("the arrival numbers of %s are wrong", day)
	}
	return report, nil
}

// VerifyBoards checks one campaign's stored boards against the ledger. It blocks the refresh job only while it copies the
// scores, and while it rechecks the students who differed.
func (u *Updater) VerifyBoards(ctx context.Context, campaignID int64, progress ledger.Progress) (Verification, error) {
	var report Verification
	var first inspection
	stored := map[int64]boardstore.StudentScores{}
	err := u.withLock(ctx, campaignID, commandWait, func(ctx context.Context, s inspection) error {
		first = s
		if made := basisOf(s.head); made.Format != scoresFormat || made.Rewriting || s.condition == retired {
			return nil
		}
		return u.verifyTables(ctx, s.head, stored, &report)
	})
	switch {
	case err != nil:
		return report, err
	case first.condition == lost:
		report.Differences = append(report.Differences, u.Boards.Name()+lostBoards)
		return report, nil
	case first.condition == retired:
		report.compared("no boards: final results keep none in %s", u.Boards.Name())
		return report, nil
	case first.condition != current:
		report.compared("no scores with the ledger, because a rebuild is due (%s)", first.condition)
		return report, nil
	}
	suspects, err := u.findSuspects(ctx, first, stored, progress, &report)
	if err != nil {
		return report, err
	}
	err = u.withLock(ctx, campaignID, commandWait, func(ctx context.Context, s inspection) error {
		return u.verifySuspects(ctx, s, suspects, &report)
	})
	return report, err
}

// findSuspects lists the students whose stored scores, snapshots or checkpoint differ from the ledger. It runs without the
// lock, so a difference may only be a change that is still on its way.
func (u *Updater) findSuspects(
	ctx context.Context, s inspection, stored map[int64]boardstore.StudentScores, progress ledger.Progress, report *Verification,
) ([]int64, error) {
	suspects, present := map[int64]bool{}, map[int64]bool{}
	err := ledger.Scan(ctx, u.DB.Queries, s.campaign.ID, progress, func(ledgers []model.Ledger) error {
		ids := make([]int64, len(ledgers))
		for i, student := range ledgers {
			ids[i] = student.StudentID
			present[student.StudentID] = true
		}
		return u.compareStudents(ctx, s, ids, ledgers, stored, suspects)
	})
	// A stray is a student who is stored somewhere, but has no ledger.
	stray := func(id int64) {
		if !present[id] {
			suspects[id] = true
		}
	}
	for id := range stored {
		stray(id)
	}
	if err == nil {
		err = u.eachSnapshottedStudent(ctx, s.plan, report, stray)
	}
	// ErrNotFound means that a rebuild has replaced the snapshots. The recheck reads the new ones.
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	report.compared("%d students' scores in %d periods with the ledger", len(present), len(s.open)+len(s.closed))
	return slices.Sorted(maps.Keys(suspects)), nil
}

// eachSnapshottedStudent visits the student of every snapshot cell and every checkpoint. It reports damaged checkpoints.
func (u *Updater) eachSnapshottedStudent(ctx context.Context, p plan, report *Verification, visit func(id int64)) error {
	for _, period := range p.closed {
		err := u.DB.EachSnapshot(ctx, p.snapshotSet(), period.String(), func(snapshot store.PeriodSnapshot) error {
			cells, err := decodeCells(snapshot.Scores)
			if err != nil {
				return err
			}
			for _, cell := range cells {
				visit(cell.id)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return u.DB.EachSnapshot(ctx, p.snapshotSet(), checkpointsPeriod, func(snapshot store.PeriodSnapshot) error {
		held := checkpoints{}
		if held.unpack(snapshot) != nil {
			report.differs("the checkpoints from student %d on are damaged", snapshot.Shard*shardStudents)
		}
		for id := range held {
			visit(id)
		}
		return nil
	})
}

// compareStudents adds to differing each of ids whose stored scores, snapshots or checkpoint don't match their ledger.
func (u *Updater) compareStudents(
	ctx context.Context, s inspection, ids []int64, ledgers []model.Ledger,
	stored map[int64]boardstore.StudentScores, differing map[int64]bool,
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
		if err := u.compareCheckpoints(ctx, s.plan, ledgers, students, differing); err != nil {
			return err
		}
	}
	return u.checkSnapshots(ctx, s.plan, students, func(_ store.PeriodSnapshot, wrong []int64) {
		for _, id := range wrong {
			differing[id] = true
		}
	})
}

// verifyTables copies the student scores into stored, and checks that every table is their sum.
func (u *Updater) verifyTables(
	ctx context.Context, head boardstore.Head, stored map[int64]boardstore.StudentScores, report *Verification,
) error {
	tally := head.Tally()
	err := u.Boards.EachStudent(ctx, head, func(id int64, studentScores boardstore.StudentScores) {
		stored[id] = studentScores
		tally.Add(id, studentScores)
	})
	if err != nil {
		return err
	}
	least := head.Leaders / 2 // corrections may have used up the spare leaders
	if head.NeedsRefill {
		least = 0
	}
	for index, slot := range head.Slots {
		parts, err := boardstore.Read(ctx, u.Boards, head, index)
		if errors.Is(err, boardstore.ErrDamaged) {
			report.differs("%s: %v", slot.Name, err)
			continue
		}
		if err != nil {
			return err
		}
		counted := tally.Parts(index)
		report.compareParts(slot.Name, parts, counted, least)
		if slot.Keep != boardstore.AllMembers {
			continue
		}
		members, err := boardstore.Sorted(ctx, u.Boards, head, index, boardstore.AllMembers)
		if err != nil {
			return err
		}
		misplaced := func(member boardstore.Member) bool { return stored[member.ID].Score(index) != member.Score }
		if int64(len(members)) != counted.Merged().Total() || slices.ContainsFunc(members, misplaced) {
			report.differs("%s: wrong students' order", slot.Name)
		}
	}
	report.compared("the order, rank counts and class sums of %d tables in %s", len(head.Slots), u.Boards.Name())
	return nil
}

// verifySuspects rechecks the suspects under the lock, and reports those who still differ and have no change marker.
func (u *Updater) verifySuspects(ctx context.Context, s inspection, suspects []int64, report *Verification) error {
	giveUp := func() {
		report.compared("%d students only once, because a rebuild became due meanwhile: run verify again", len(suspects))
	}
	switch {
	case s.condition == lost:
		report.Differences = append(report.Differences, u.Boards.Name()+lostBoards)
		return nil
	case len(suspects) == 0:
		return nil
	case s.condition != current:
		giveUp()
		return nil
	}
	differing := map[int64]bool{}
	for ids := range slices.Chunk(suspects, refreshBatch) {
		allScores, err := u.Boards.StudentScores(ctx, s.head, ids...)
		if err != nil {
			return err
		}
		ledgers, err := u.DB.Ledgers(ctx, ids)
		if err != nil {
			return err
		}
		stored := make(map[int64]boardstore.StudentScores, len(ids))
		for i, id := range ids {
			stored[id] = allScores[i]
		}
		if err := u.compareStudents(ctx, s, ids, ledgers, stored, differing); err != nil {
			return err
		}
	}
	// Read the markers last, so that they cover every change that the ledgers showed.
	changes, err := u.DB.ChangeMarkers(ctx, s.campaign.ID, math.MaxInt32)
	if err != nil {
		return err
	}
	state, err := u.DB.BoardState(ctx, s.campaign.ID)
	if err != nil {
		return err
	}
	if state.Requests != s.Requests {
		giveUp()
		return nil
	}
	waiting := slices.Sorted(slices.Values(studentsOf(changes)))
	for _, id := range slices.Sorted(maps.Keys(differing)) {
		if _, excused := slices.BinarySearch(waiting, id); !excused {
			report.differs("student %d: scores differ from the ledger", id)
		}
	}
	return nil
}
