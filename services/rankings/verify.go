package rankings

import (
	"context"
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

// VerifyLedger checks what SQL holds beside one campaign's ledger.
func (k *Keeper) VerifyLedger(ctx context.Context, campaignID int64) (Report, error) {
	report := Report{Compared: []string{"each day's arrival counter with the ledger"}}
	days, err := k.DB.DaysWithBadArrivals(ctx, campaignID)
	for _, day := range days {
		report.Differences = append(report.Differences, fmt.Sprintf("the arrival numbers of %s are wrong", day))
	}
	return report, err
}

// VerifyBoards recomputes one campaign's stored boards from the ledger.
// It holds the refresh job up only while it copies them, and while it looks again at suspects.
func (k *Keeper) VerifyBoards(ctx context.Context, campaignID int64, progress ledger.Progress) (Report, error) {
	var report Report
	var first survey
	stored := map[int64]board.Standing{}
	err := k.exclusively(ctx, campaignID, commandWait, func(ctx context.Context, s survey) error {
		if first = s; s.head.Generation == 0 {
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
	case first.condition != current:
		report.Compared = append(report.Compared,
			fmt.Sprintf("no scores with the ledger, because a rebuild is due (%s)", first.condition))
		return report, nil
	}
	var suspects []int64
	students := 0
	err = ledger.Scan(ctx, k.DB.Queries, campaignID, progress, func(ledgers []store.Ledger) error {
		for _, student := range ledgers {
			if !first.standing(student).Equal(stored[student.StudentID]) {
				suspects = append(suspects, student.StudentID)
			}
			delete(stored, student.StudentID)
		}
		students += len(ledgers)
		return nil
	})
	if err != nil {
		return report, err
	}
	report.Compared = append(report.Compared,
		fmt.Sprintf("%d students' scores in %d periods with the ledger", students, len(first.periods)))
	suspects = slices.AppendSeq(suspects, maps.Keys(stored))
	err = k.exclusively(ctx, campaignID, commandWait, func(ctx context.Context, s survey) error {
		return k.verifySuspects(ctx, s, suspects, &report)
	})
	return report, err
}

// verifyTables copies the standings into stored, and checks that every table is their sum.
func (k *Keeper) verifyTables(ctx context.Context, head board.Head, stored map[int64]board.Standing, report *Report) error {
	tally := board.NewTally(head.Slots, func(slot board.Slot) int { return slot.Keep })
	err := k.Boards.EachStanding(ctx, head, func(id int64, standing board.Standing) {
		stored[id] = standing
		tally.Add(id, standing)
	})
	if err != nil {
		return err
	}
	for index, slot := range head.Slots {
		tables, err := k.Boards.Tables(ctx, head, board.Want{Slot: index, Leaders: board.Whole})
		if err != nil {
			return err
		}
		got, want := tables[0], tally.Table(index)
		if slot.Keep != board.Whole {
			// Corrections may have used up a closed period's spare leaders, and if Short, more.
			least := len(got.Leaders)
			if !head.Short {
				least = max(least, slot.Keep/2)
			}
			want.Leaders = want.Leaders[:min(least, len(want.Leaders))]
		}
		for part, equal := range map[string]bool{
			"students' order":  slices.Equal(got.Leaders, want.Leaders),
			"counts of scores": maps.Equal(got.Holders, want.Holders),
			"schools' sums":    maps.Equal(got.Schools, want.Schools),
		} {
			if !equal {
				report.Differences = append(report.Differences, fmt.Sprintf("%s: wrong %s", slot.Name, part))
			}
		}
	}
	report.Compared = append(report.Compared, fmt.Sprintf(
		"the order, rank counts and school sums of %d tables in %s", len(head.Slots), k.Boards.Name()))
	return nil
}

// verifySuspects reports those who still differ, and have no change waiting.
func (k *Keeper) verifySuspects(ctx context.Context, s survey, suspects []int64, report *Report) error {
	giveUp := func() {
		report.Compared = append(report.Compared,
			fmt.Sprintf("%d students only once, because a rebuild became due meanwhile: run verify again", len(suspects)))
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
	var differing []int64
	for ids := range slices.Chunk(suspects, refreshBatch) {
		stored, err := k.Boards.Standings(ctx, s.head, ids...)
		if err != nil {
			return err
		}
		ledgers, err := k.DB.Ledgers(ctx, ids)
		if err != nil {
			return err
		}
		want := s.standings(ledgers)
		for i, id := range ids {
			if !stored[i].Equal(want[id]) {
				differing = append(differing, id)
			}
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
	for _, id := range differing {
		if _, excused := slices.BinarySearch(waiting, id); !excused {
			report.Differences = append(report.Differences, fmt.Sprintf("student %d: scores differ from the ledger", id))
		}
	}
	return nil
}
