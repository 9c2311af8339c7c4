package rankings

import (
	"context"
	"math"
	"slices"
	"time"

	"daka/services/board"
	"daka/services/campaigns"
	"daka/services/ledger"
	"daka/services/scoring"
	"daka/services/store"
)

// Reckoning is every board of a campaign, worked out from its whole ledger.
type Reckoning struct {
	Tables   []store.ResultTable
	Placings []store.Placing // on the city's overall boards, without awards
	Ladders  map[Kind]scoring.Ladder
	Classes  []store.ClassSize
	League   League
}

// Reckon works a campaign's boards out, taking in every entry whatever the mode of publishing.
func Reckon(ctx context.Context, q store.Queries, campaign store.Campaign, now time.Time) (Reckoning, error) {
	return reckon(ctx, q, campaign, campaign.LiveCutoff(now), true)
}

// ReckonOverall is Reckon without the tables of days, weeks and months, and with the entries stored before an instant.
func ReckonOverall(ctx context.Context, q store.Queries, campaign store.Campaign, now time.Time, storedBefore int64) (Reckoning, error) {
	cutoff := campaign.LiveCutoff(now)
	cutoff.StoredBefore = storedBefore
	return reckon(ctx, q, campaign, cutoff, false)
}

func reckon(
	ctx context.Context, q store.Queries, campaign store.Campaign, cutoff scoring.Cutoff, everyPeriod bool,
) (r Reckoning, err error) {
	periods, lots := []scoring.Period{{Span: scoring.Overall}}, lotsOf(&campaign, cutoff)
	if p := planOn(&campaign, time.Time{}, basis{Cutoff: cutoff}); everyPeriod {
		periods = slices.Concat(p.open, p.closed)
	}
	layout := board.Layout{Lots: lots}
	for _, period := range periods {
		// Staff may let the boards show more rows afterwards.
		layout.Slots = append(layout.Slots, board.Slot{Name: period.String(), Keep: campaigns.MaxBoardRows})
	}
	layout.Slots = append(layout.Slots, board.Slot{Name: checkinsSlot}, board.Slot{Name: participantsSlot})
	tally := layout.Tally()
	err = ledger.Scan(ctx, q, campaign.ID, nil, func(ledgers []store.Ledger) error {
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
			r.Placings = append(r.Placings, store.Placing{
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
	r.League = League{newTable(&campaign, d, overall, slotParts{Parts: tally.Parts(0), order: lots.Order(overall), cutoff: cutoff})}
	students := r.Placings
	r.Ladders, r.Placings = r.League.ladders(), nil
	for _, kind := range Kinds() {
		r.Placings = append(r.Placings, r.League.Placings(Arena{Kind: kind}, students)...)
	}
	return r, nil
}

func storedTable(slot string, parts board.Parts, order board.Order) store.ResultTable {
	whole, sums, leaders := parts.Merged(), board.Parts{}, board.Parts{}
	for name, part := range parts {
		leaders[name] = board.Part{Leaders: part.Leaders}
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
func partsOf(stored store.ResultTable, order board.Order) (board.Parts, error) {
	if len(stored.Parts) == 0 {
		whole := board.Part{Holders: stored.Holders, Groups: map[board.Group]scoring.Sum{}}
		for _, leader := range stored.Leaders {
			whole.Leaders = append(whole.Leaders, board.Member{ID: leader[0], Score: leader[1]})
		}
		slices.SortFunc(whole.Leaders, order.Compare)
		for school, credits := range stored.Schools {
			whole.Groups[board.Group{School: school}] = scoring.Sum{Credits: credits}
		}
		return board.Parts{area{}.part(): whole}, nil
	}
	parts, err := board.DecodeParts(stored.Parts)
	if err != nil || len(stored.PartLeaders) == 0 {
		return parts, err
	}
	leaders, err := board.DecodeParts(stored.PartLeaders)
	for name, part := range parts {
		part.Leaders = leaders[name].Leaders
		parts[name] = part
	}
	return parts, err
}
