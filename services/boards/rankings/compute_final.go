package rankings

import (
	"context"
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
	Placings   []model.Placing // on the city's overall boards, without awards
	Histograms map[Kind]scoring.Histogram
	Classes    []model.ClassSize
	League     OverallBoards
}

// ComputeFinal works a campaign's boards out, taking in every entry whatever the mode of publishing.
func ComputeFinal(ctx context.Context, q store.Queries, campaign model.Campaign, now time.Time) (ComputedBoards, error) {
	return reckon(ctx, q, campaign, campaign.LiveCutoff(now), true)
}

// ComputeFinalOverall is Reckon without the tables of days, weeks and months, and with the entries stored before an instant.
func ComputeFinalOverall(ctx context.Context, q store.Queries, campaign model.Campaign, now time.Time, storedBefore int64) (ComputedBoards, error) {
	cutoff := campaign.LiveCutoff(now)
	cutoff.StoredBefore = storedBefore
	return reckon(ctx, q, campaign, cutoff, false)
}

func reckon(
	ctx context.Context, q store.Queries, campaign model.Campaign, cutoff scoring.Cutoff, everyPeriod bool,
) (r ComputedBoards, err error) {
	periods, lots := []scoring.Period{{Span: scoring.Overall}}, lotsOf(&campaign, cutoff)
	if p := planOn(&campaign, time.Time{}, basis{Cutoff: cutoff}); everyPeriod {
		periods = slices.Concat(p.open, p.closed)
	}
	layout := boardstore.Layout{Lots: lots}
	for _, period := range periods {
		// Staff may let the boards show more rows afterwards.
		layout.Slots = append(layout.Slots, boardstore.Slot{Name: period.String(), Keep: campaigns.MaxBoardRows})
	}
	layout.Slots = append(layout.Slots, boardstore.Slot{Name: checkinsSlot}, boardstore.Slot{Name: participantsSlot})
	tally := layout.Tally()
	err = ledger.Scan(ctx, q, campaign.ID, nil, func(ledgers []model.Ledger) error {
		for _, student := range ledgers {
			if onNoBoard(student) {
				continue
			}
			history, standing := scoring.Evaluate(campaign.Rules, student.Entries, cutoff), seated(&campaign, student)
			for _, period := range periods {
				sum := history.Sum(campaign.Rules, period)
				standing.Scores, standing.Days = append(standing.Scores, sum.Credits), append(standing.Days, sum.Days)
			}
			standing.Scores = append(standing.Scores, int64(history.CheckedDays), int64(min(history.CheckedDays, 1)))
			tally.Add(student.StudentID, standing)
			r.Placings = append(r.Placings, model.Placing{
				Board: string(Students), MemberID: student.StudentID, SchoolID: student.SchoolID, Score: history.Overall, Days: history.CheckedDays,
				Division: campaign.Divisions.Of(student.Grade), Attended: string(AttendanceOf(campaign.Rules, student).Days),
			})
		}
		return nil
	})
	if err != nil {
		return r, err
	}
	for index, slot := range layout.Slots {
		r.Tables = append(r.Tables, storedTable(slot.Name, tally.Parts(index), lots.Order(slot.Name)))
	}
	campaign.ResultsID = 0 // so that the directory is the present one
	d, err := loadDirectory(ctx, q, &campaign, scoring.Cutoff{StoredBefore: math.MaxInt64, LastEnded: campaign.Last})
	if err != nil {
		return r, err
	}
	for _, school := range d.schools {
		r.Classes = append(r.Classes, d.classesOf[school.SchoolID]...)
	}
	overall := layout.Slots[0].Name
	r.League = OverallBoards{
		table: newTable(&campaign, d, overall, slotParts{Parts: tally.Parts(0), order: lots.Order(overall), cutoff: cutoff}),
	}
	students := r.Placings
	r.Histograms, r.Placings = r.League.histograms(), nil
	for _, kind := range Kinds() {
		r.Placings = append(r.Placings, r.League.Placings(AwardBoard{Kind: kind}, students)...)
	}
	return r, nil
}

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

// partsOf reads a stored table. One from before the parts is a single one, with a group for each school.
func partsOf(stored store.ResultTable, order boardstore.TieOrder) (boardstore.Parts, error) {
	if len(stored.Parts) == 0 {
		whole := boardstore.Part{Holders: stored.Holders, Groups: map[boardstore.Group]scoring.Sum{}}
		for _, leader := range stored.Leaders {
			whole.Leaders = append(whole.Leaders, boardstore.Member{ID: leader[0], Score: leader[1]})
		}
		slices.SortFunc(whole.Leaders, order.Compare)
		for school, credits := range stored.Schools {
			whole.Groups[boardstore.Group{School: school}] = scoring.Sum{Credits: credits}
		}
		return boardstore.Parts{area{}.part(): whole}, nil
	}
	parts, err := boardstore.DecodeParts(stored.Parts)
	if err != nil || len(stored.PartLeaders) == 0 {
		return parts, err
	}
	leaders, err := boardstore.DecodeParts(stored.PartLeaders)
	for name, part := range parts {
		part.Leaders = leaders[name].Leaders
		parts[name] = part
	}
	return parts, err
}
