package rankings

import (
	"cmp"
	"context"
	"errors"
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
	Placings []store.Placing // on the overall boards, without awards
	Ladders  map[Kind]scoring.Ladder
}

// Reckon works a campaign's boards out, taking in every entry whatever the mode of publishing.
func Reckon(ctx context.Context, q store.Queries, campaign store.Campaign, now time.Time) (Reckoning, error) {
	campaign.Publishing = store.Live
	p := newPlan(campaign, 0, now)
	layout, err := p.layout()
	if err != nil {
		return Reckoning{}, err
	}
	overall, _ := layout.Slot(string(scoring.Overall))
	checkins, _ := layout.Slot(checkinsSlot)
	tally := board.NewTally(layout.Slots, func(slot board.Slot) int {
		if slot.Keep == 0 {
			return 0
		}
		return campaigns.MaxBoardRows
	})
	var r Reckoning
	err = ledger.Scan(ctx, q, campaign.ID, nil, func(ledgers []store.Ledger) error {
		for _, student := range ledgers {
			if standing := p.standing(student); standing.Scores != nil {
				tally.Add(student.StudentID, standing)
				r.Placings = append(r.Placings, store.Placing{
					Board: string(Students), MemberID: student.StudentID, SchoolID: student.SchoolID,
					Score: standing.Score(overall), Days: int(standing.Score(checkins)),
				})
			}
		}
		return nil
	})
	if err != nil {
		return r, err
	}
	for index, slot := range layout.Slots {
		r.Tables = append(r.Tables, storedTable(slot.Name, tally.Table(index)))
	}
	r.Ladders = map[Kind]scoring.Ladder{Students: scoring.NewLadder(r.Tables[overall].Holders)}
	for i := range r.Placings {
		r.Placings[i].Rank = r.Ladders[Students].Rank(r.Placings[i].Score)
	}
	schools, err := q.SchoolSizes(ctx, campaign.ID)
	for _, kind := range []Kind{Schools, PerStudent} {
		var rows []Row
		rows, r.Ladders[kind] = rankSchools(kind, &campaign, schools, r.Tables[overall].Schools)
		for _, row := range rows {
			r.Placings = append(r.Placings,
				store.Placing{Board: string(kind), MemberID: row.ID, SchoolID: row.ID, Rank: row.Rank, Score: row.Score})
		}
	}
	return r, err
}

func storedTable(slot string, table board.Table) store.ResultTable {
	stored := store.ResultTable{Slot: slot, Holders: table.Holders, Schools: table.Schools}
	for _, leader := range table.Leaders {
		stored.Leaders = append(stored.Leaders, [2]int64{leader.ID, leader.Score})
	}
	return stored
}

// finalVersion stands for a campaign's snapshot. Its generation can't be that of any store.
func finalVersion(campaign *store.Campaign) *version {
	at := time.UnixMilli(campaign.FinalAt)
	head := board.Head{Campaign: campaign.ID, Generation: -campaign.ResultsID, Sequence: campaign.PurgedAt, AsOf: at}
	return &version{Head: head, cutoff: campaign.LiveCutoff(at)}
}

func (v View) finalTable(ctx context.Context, slot string) (*table, error) {
	stored, err := v.reader.db.ResultTable(ctx, v.campaign.ResultsID, slot)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	read := board.Table{Holders: stored.Holders, Schools: stored.Schools}
	for _, leader := range stored.Leaders {
		read.Leaders = append(read.Leaders, board.Member{ID: leader[0], Score: leader[1]})
	}
	return newTable(v.version, read), nil
}

// finalRows keeps the row of a deleted student, without a name, so that no rank moves.
func (v View) finalRows(ctx context.Context, members []board.Member, ladder scoring.Ladder) ([]Row, error) {
	placed, err := v.reader.db.PlacedByID(ctx, v.campaign.ResultsID, string(Students), idsOf(members)...)
	var rows []Row
	for _, member := range members {
		if p, kept := placed[member.ID]; kept {
			rows = append(rows, Row{member.ID, ladder.Rank(member.Score), PlacedName(p), p.School, member.Score})
		}
	}
	return rows, err
}

// PlacedName returns what public pages may call a placed student or school, which may be nothing.
func PlacedName(p store.Placed) string {
	if Kind(p.Board) != Students {
		return p.School
	}
	if !p.PublicName {
		return ""
	}
	return Mask(p.Name)
}

// finalScore takes the overall score from the snapshot, and others from the ledger, which is closed.
func (v View) finalScore(ctx context.Context, studentID int64, period scoring.Period) (int64, error) {
	placed, err := v.reader.db.PlacedByID(ctx, v.campaign.ResultsID, string(Students), studentID)
	if err != nil || len(placed) == 0 || period.Span == scoring.Overall {
		return placed[studentID].Score, err
	}
	entries, err := v.reader.db.Entries(ctx, studentID)
	return scoring.Evaluate(v.campaign.Rules, store.Scored(entries), v.version.cutoff).Score(period), err
}

// Ladders returns the scores on each overall board.
func (v View) Ladders(ctx context.Context) (map[Kind]scoring.Ladder, error) {
	t, tableErr := v.table(ctx, string(scoring.Overall))
	d, directoryErr := v.reader.directory(ctx, v.campaign)
	if err := cmp.Or(tableErr, directoryErr); err != nil {
		return nil, err
	}
	_, perStudent := rankSchools(PerStudent, v.campaign, d.schools, t.sums)
	return map[Kind]scoring.Ladder{Students: t.students, Schools: t.schools, PerStudent: perStudent}, nil
}

// CheckedIn returns how many students checked in on at least so many days.
func (v View) CheckedIn(ctx context.Context, days int) (int64, error) {
	t, err := v.table(ctx, checkinsSlot)
	if err != nil {
		return 0, err
	}
	return t.students.AtLeast(int64(days)), nil
}
