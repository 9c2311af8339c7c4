package rankings

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

// ComputedBoards is every board of a campaign, worked out from its whole ledger.
type ComputedBoards struct {
	Tables     []store.ResultTable
	Turnouts   []store.ResultTable // not boards: each holds only its schools' participants
	Placings   []model.Placing     // on the city's overall boards, without awards
	Histograms map[Kind]scoring.Histogram
	Classes    []model.ClassSize
	Overall    OverallBoards
}

// ComputeFinal computes a campaign's boards from every entry, including those that its publishing mode holds back.
func ComputeFinal(ctx context.Context, q store.Queries, campaign model.Campaign, now time.Time) (ComputedBoards, error) {
	return computeBoards(ctx, q, campaign, campaign.LiveCutoff(now), true)
}

// ComputeFinalOverall is like ComputeFinal, but skips the tables of days, weeks and months, and counts only the entries
// stored before storedBefore.
func ComputeFinalOverall(
	ctx context.Context, q store.Queries, campaign model.Campaign, now time.Time, storedBefore int64,
) (ComputedBoards, error) {
	cutoff := campaign.LiveCutoff(now)
	cutoff.StoredBefore = storedBefore
	return computeBoards(ctx, q, campaign, cutoff, false)
}

func computeBoards(
	ctx context.Context, q store.Queries, campaign model.Campaign, cutoff scoring.Cutoff, everyPeriod bool,
) (r ComputedBoards, err error) {
	tieBreak := tieBreakerOf(&campaign, cutoff)
	periods := []scoring.Period{{Span: scoring.Overall}}
	if everyPeriod {
		p := planOn(&campaign, time.Time{}, basis{Cutoff: cutoff})
		periods = slices.Concat(p.open, p.closed)
	}
	layout := boardstore.Layout{TieBreak: tieBreak}
	for _, period := range periods {
		// Keep the most leaders allowed, since staff may raise the number of rows afterwards.
		layout.Slots = append(layout.Slots, boardstore.Slot{Name: period.String(), Keep: campaigns.MaxBoardRows})
	}
	layout.Slots = append(layout.Slots, boardstore.Slot{Name: checkinsSlot}, boardstore.Slot{Name: participantsSlot})
	grantedDays, err := q.GrantedDays(ctx, campaign.ID)
	if err != nil {
		return r, fmt.Errorf("listing the granted days: %w", err)
	}
	tally, tookPart, splits := layout.Tally(), newTurnouts(campaign.Rules, periods), newDaySplits(grantedDays)
	err = ledger.Scan(ctx, q, campaign.ID, nil, func(ledgers []model.Ledger) error {
		for _, student := range ledgers {
			if onNoBoard(student) {
				continue
			}
			history := scoring.Evaluate(campaign.Rules, student.Entries, cutoff)
			studentScores := emptyScores(&campaign, student)
			for _, period := range periods {
				sum := history.Sum(campaign.Rules, period)
				studentScores.Scores = append(studentScores.Scores, sum.Credits)
				studentScores.Days = append(studentScores.Days, sum.Days)
			}
			studentScores.Scores = append(studentScores.Scores, int64(history.CheckedDays), int64(min(history.CheckedDays, 1)))
			tally.Add(student.StudentID, studentScores)
			tookPart.add(student.SchoolID, history)
			splits.add(student.SchoolID, history)
			r.Placings = append(r.Placings, model.Placing{
				Board: string(Students), MemberID: student.StudentID, SchoolID: student.SchoolID, Score: history.Overall, Days: history.CheckedDays,
				Division: campaign.Divisions.Of(student.Grade), Attended: string(AttendanceOf(campaign.Rules, student).packed()),
			})
		}
		return nil
	})
	if err != nil {
		return r, fmt.Errorf("scoring the ledger: %w", err)
	}
	for index, slot := range layout.Slots {
		r.Tables = append(r.Tables, storedTable(slot.Name, tally.Parts(index), tieBreak.Order(slot.Name)))
	}
	r.Turnouts = append(tookPart.tables(), splits.tables()...)
	campaign.ResultsID = 0 // load today's classes, not those stored with earlier results
	d, err := loadDirectory(ctx, q, &campaign, directoryVersion{storedBefore: math.MaxInt64})
	if err != nil {
		return r, err
	}
	for _, school := range d.schools {
		r.Classes = append(r.Classes, d.classesOf[school.SchoolID]...)
	}
	overall := layout.Slots[0].Name
	r.Overall = OverallBoards{
		table: newTable(&campaign, d, overall, slotParts{Parts: tally.Parts(0), order: tieBreak.Order(overall), cutoff: cutoff}),
	}
	students := r.Placings
	r.Histograms = r.Overall.histograms()
	r.Placings = nil
	for _, kind := range Kinds() {
		r.Placings = append(r.Placings, r.Overall.Placings(AwardBoard{Kind: kind}, students)...)
	}
	return r, nil
}

// storedTable encodes a table for the final results.
func storedTable(slot string, parts boardstore.Parts, order boardstore.TieOrder) store.ResultTable {
	whole, sums, leaders := parts.Merged(), boardstore.Parts{}, boardstore.Parts{}
	for name, part := range parts {
		leaders[name] = boardstore.Part{Leaders: part.Leaders}
		part.Leaders = nil
		sums[name] = part
	}
	stored := store.ResultTable{
		Slot: slot, Holders: whole.Holders, Schools: whole.SchoolCredits(), Parts: sums.Encode(), PartLeaders: leaders.Encode(),
	}
	for _, leader := range order.Best(whole.Leaders, campaigns.MaxBoardRows) {
		stored.Leaders = append(stored.Leaders, [2]int64{leader.ID, leader.Score})
	}
	return stored
}

// partsOf decodes a table of the final results.
func partsOf(stored store.ResultTable, order boardstore.TieOrder) (boardstore.Parts, error) {
	if len(stored.Parts) == 0 {
		return partsOfOldTable(stored, order), nil
	}
	parts, err := boardstore.DecodeParts(stored.Parts)
	if err != nil {
		return nil, err
	}
	if len(stored.PartLeaders) == 0 {
		return parts, nil
	}
	leaders, err := boardstore.DecodeParts(stored.PartLeaders)
	if err != nil {
		return nil, err
	}
	for name, part := range parts {
		part.Leaders = leaders[name].Leaders
		parts[name] = part
	}
	return parts, nil
}
