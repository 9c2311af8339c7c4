package rankings

import (
	"context"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/boardstore"
)

// Place is where a student or a group stands on one board.
type Place struct {
	Rank  int64 // 0 for none
	Score int64
	Total int64
	Gap   int64 // to the next higher score; 0 at the top
}

func placeOn(histogram scoring.Histogram, score int64) Place {
	rank := histogram.Rank(score)
	// The score may be a moment newer than the histogram.
	return Place{Rank: rank, Score: score, Total: max(histogram.Total(), rank), Gap: histogram.Gap(score)}
}

// Place returns a student's place on the city's board of one period. If that board is off, it has only the score.
func (v View) Place(ctx context.Context, studentID int64, period scoring.Period) (Place, error) {
	return v.studentsPlace(ctx, studentID, Query{Kind: Students, Period: period})
}

func (v View) studentsPlace(ctx context.Context, studentID int64, query Query) (Place, error) {
	score, err := v.score(ctx, studentID, query.Period)
	if err != nil {
		return Place{}, err
	}
	if Students.Off(v.campaign) {
		return Place{Score: score}, nil
	}
	t, query, err := v.tableFor(ctx, query)
	if err != nil {
		return Place{}, err
	}
	return placeOn(t.ranking(query).histogram, score), nil
}

// OwnRow is the row of a student, or of their class, school or district.
type OwnRow struct {
	Kind Kind
	ID   int64
	Name string
	Place
	Citywide bool // the board leaves them out, so this is their place on the city's
	LeftOut  bool // their class has a rank, which public boards don't show
}

// OwnRow returns a student's own row for a board. Its ID is 0 if they belong to nothing that the board ranks.
func (v View) OwnRow(ctx context.Context, student model.Student, query Query) (own OwnRow, err error) {
	if query.Kind.Off(v.campaign) {
		return own, nil
	}
	t, query, err := v.tableFor(ctx, query)
	if err != nil {
		return own, err
	}
	d := t.directory
	group := groupOf(d.classOf(student))
	if !d.areaOf(query).holds(d.classInfoOf(group).area) || query.School != 0 && query.School != student.SchoolID {
		own.Citywide = true
		query = Query{Kind: query.Kind, Period: query.Period}
	}
	own.Kind = query.Kind
	unit := query.Kind.Unit()
	district := d.classInfoOf(group).district
	own.Name = map[Unit]string{Student: student.Name, Class: student.Class, School: student.School, District: district}[unit]
	if unit == Student {
		own.ID = student.ID
		own.Place, err = v.studentsPlace(ctx, student.ID, query)
	} else if own.Name != "" {
		own.ID = d.memberOf(unit, group)
		own.Place = t.shownRanking(query).place(own.ID)
		own.LeftOut = query.WaitsForMidnight() && t.leftOut()[own.ID]
	}
	return own, err
}

// SchoolsRows returns the rows of a school, and of its district, on the boards that only each school's own people see.
func (v View) SchoolsRows(ctx context.Context, school model.School, period scoring.Period) (rows []OwnRow, err error) {
	for _, kind := range InSchoolKinds(v.campaign) {
		own, err := v.OwnRow(ctx, model.Student{SchoolID: school.ID, School: school.Name}, Query{Kind: kind, Period: period})
		if err != nil {
			return nil, err
		}
		if own.ID != 0 {
			rows = append(rows, own)
		}
	}
	return rows, nil
}

func (r ranking) place(groupID int64) Place { return placeOn(r.histogram, r.scores[groupID]) }

// score returns a student's score as the boards count it. If a rebuild has just replaced the view's generation, it moves the
// view to the new one.
func (v *View) score(ctx context.Context, studentID int64, period scoring.Period) (score int64, err error) {
	if v.campaign.Final() {
		return v.finalScore(ctx, studentID, period)
	}
	slot := period.String()
	_, open := v.stored.Slot(slot)
	if open {
		err = v.reader.readStore(ctx, v.stored, func(ctx context.Context, from *storedBoards) error {
			var index int
			v.stored = from
			if index, open = from.Slot(slot); !open {
				return nil
			}
			studentScores, err := from.lookups.allScores.Do(ctx, studentID)
			if err != nil {
				return err
			}
			if !from.Rewriting || studentScores.Scores == nil {
				score = studentScores.Score(index)
				return nil
			}
			// Just after midnight the stored scores may still be yesterday's, so compute the score from the ledger tail.
			tail, err := decodeLedgerTail(studentScores.Extra)
			if err != nil {
				return err
			}
			score = tail.runningTotals.Resume(v.campaign.Rules, tail.entries, from.Cutoff).Sum(v.campaign.Rules, period).Credits
			return nil
		})
	}
	if err != nil {
		return 0, err
	}
	if open {
		return score, nil
	}
	return v.ledgerScore(ctx, studentID, period)
}

func (v View) ledgerScore(ctx context.Context, studentID int64, period scoring.Period) (int64, error) {
	ledgers, err := v.reader.db.Ledgers(ctx, []int64{studentID})
	if err != nil {
		return 0, err
	}
	if len(ledgers) == 0 || ledgers[0].Disqualified {
		return 0, nil
	}
	return scoring.Evaluate(v.campaign.Rules, ledgers[0].Entries, v.stored.Cutoff).Score(period), nil
}

// Neighbours returns count rows around a student who holds score in one of the current periods, if the students' board is public.
func (v View) Neighbours(ctx context.Context, student boardstore.Member, period scoring.Period, count int) ([]Row, error) {
	if v.campaign.Final() || !Students.Public(v.campaign) {
		return nil, nil
	}
	slot := period.String()
	var members []boardstore.Member
	err := v.reader.readStore(ctx, v.stored, func(ctx context.Context, from *storedBoards) (err error) {
		if index, open := from.Slot(slot); open && student.Score > 0 && !from.Rewriting {
			members, err = from.lookups.around(ctx, student, neighbourhood{slot: index, count: count})
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if len(members) == 0 {
		return nil, nil
	}
	t, err := v.table(ctx, slot)
	if err != nil {
		return nil, err
	}
	students, err := v.reader.db.Shared.Listings(ctx, idsOf(members))
	if err != nil {
		return nil, err
	}
	rows := t.directory.listedRows(members, t.ranking(Query{Kind: Students}).histogram, students)
	// The histogram may not count the student's newest score yet, which moves the rows below it one place down.
	for i := 1; i < len(rows); i++ {
		if rows[i].Score == rows[i-1].Score {
			rows[i].Rank = rows[i-1].Rank
		} else {
			rows[i].Rank = max(rows[i].Rank, rows[i-1].Rank+countTied(rows[:i]))
		}
	}
	return rows, nil
}

func countTied(rows []Row) (tied int64) {
	for _, row := range rows {
		if row.Score == rows[len(rows)-1].Score {
			tied++
		}
	}
	return tied
}
