package rankings

import (
	"context"
	"time"

	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// Row is one line of a board. It holds nothing that may not be public.
type Row struct {
	ID     int64
	Rank   int64
	Name   string // a group's name or a student's masked name; empty if it is withheld
	School string // of a student or a class; empty for "A small school"
	Score  int64  // in hundredths, if the kind is Fractional
}

// Board is the top of one ranking. It is shared between requests: don't modify it.
type Board struct {
	Query
	Version    Version
	Current    civil.Day
	AsOf       time.Time
	Midnight   time.Time // what the board counts up to, if it leaves today out
	Total      int64
	MoreTied   int64 // how many share the last rank shown, but aren't shown
	Rows       []Row
	Districts  []string // that the board can be narrowed to
	SchoolName string   // of the query's School
	// Why a board has no rows: whether anyone is enrolled in a group that it can rank, or in one that is too small for it.
	HasEntrants, HasTooSmall bool
	LeavesOutClasses         bool // see privacy.Rule.LeftOutClasses

	schools map[int64]int64 // for each score, how many schools its holders come from
}

// CountedTo returns the moment that the board's scores hold for.
func (b *Board) CountedTo() time.Time {
	if b.Midnight.IsZero() {
		return b.AsOf
	}
	return b.Midnight
}

// Top returns the board cut to the given number of rows. With 0 it returns the whole board.
func (b *Board) Top(rows int) *Board {
	if rows == 0 || rows >= len(b.Rows) {
		return b
	}
	top := *b
	top.Rows = b.Rows[:rows]
	for _, row := range b.Rows[rows:] {
		if row.Score != top.Rows[rows-1].Score {
			top.MoreTied -= b.MoreTied
			break
		}
		top.MoreTied++
	}
	return &top
}

// Tie describes the members who share a board's last rank.
type Tie struct {
	Rank, Score, Count int64
	Schools            int64 // that they come from; 0 unless they are students or classes
}

// Overflow returns the tie that has more members than the board has rows left for, if there is one.
func (b *Board) Overflow() (Tie, bool) {
	if b.MoreTied == 0 || len(b.Rows) == 0 {
		return Tie{}, false
	}
	return b.lastTie(), true
}

func (b *Board) lastTie() Tie {
	last := b.Rows[len(b.Rows)-1]
	return Tie{Rank: last.Rank, Score: last.Score, Count: countTied(b.Rows) + b.MoreTied, Schools: b.schools[last.Score]}
}

// medals is how many ranks get a medal, and also the most members who can share one.
const medals = 3

// Medals returns the ranks that get a medal. A large tie gets none, since a medal that all hold sets nobody apart.
func (b *Board) Medals() map[int64]bool {
	holders := map[int64]int64{}
	for _, row := range b.Rows {
		holders[row.Rank]++
	}
	if tie, found := b.Overflow(); found {
		holders[tie.Rank] = tie.Count
	}
	won := map[int64]bool{}
	for rank := int64(1); rank <= medals; rank++ {
		won[rank] = holders[rank] <= medals
	}
	return won
}

// FillingTie returns the large tie that fills the board from one of the medals' ranks to its last row, if there is one.
func (b *Board) FillingTie() (Tie, bool) {
	if len(b.Rows) == 0 {
		return Tie{}, false
	}
	tie := b.lastTie()
	return tie, tie.Rank <= medals && tie.Count > medals
}

// Version is the cache key for pages. Two boards of one query have equal versions only if they are the same.
type Version struct {
	scores   scoresStamp
	campaign campaignStamp
	consents consentVersion // zero if it names no child
}

type boardKey struct {
	campaign int64
	query    Query
}

// Board returns a public board. While a store is down it returns the last one, without students' names unless they are known
// to be still public.
func (v View) Board(ctx context.Context, query Query) (*Board, error) {
	if err := query.Kind.Hidden(v.campaign); err != nil {
		return nil, err
	}
	query.InSchool = false
	if query.Kind.Unit() != Student {
		return v.board(ctx, query, consentVersion{})
	}
	now := v.reader.consents(ctx, v.campaign.ID)
	if !now.known {
		if last, found := v.reader.public.Last(boardKey{campaign: v.campaign.ID, query: query}); found {
			return last.forConsents(now), v.checkNotAhead(last.AsOf) // don't wait for the database again
		}
	}
	board, err := v.board(ctx, query, now)
	if err != nil {
		return nil, err
	}
	// Check the consents again: if the database hung, the board may have taken seconds.
	return board.forConsents(v.reader.consents(ctx, v.campaign.ID)), nil
}

// SchoolsClasses returns the live board of one school's classes, for someone who belongs to that school.
func (v View) SchoolsClasses(ctx context.Context, schoolID int64, period scoring.Period, division string) (*Board, error) {
	if Classes.Off(v.campaign) {
		return nil, Classes.Hidden(v.campaign)
	}
	return v.board(ctx, Query{Kind: Classes, Period: period, Division: division, School: schoolID, InSchool: true}, consentVersion{})
}

// WithoutRows returns a board that isn't public as a signed-in student sees it around their OwnRow: with nobody's rows.
func (v View) WithoutRows(ctx context.Context, query Query) (*Board, error) {
	if query.Kind.Off(v.campaign) {
		return nil, query.Kind.Hidden(v.campaign)
	}
	t, query, err := v.tableFor(ctx, Query{Kind: query.Kind, Period: query.Period, Division: query.Division})
	if err != nil {
		return nil, err
	}
	return &Board{Query: query, Current: v.Current(), AsOf: t.asOf, Districts: t.directory.namedDistricts(0)}, nil
}

func (v View) board(ctx context.Context, query Query, now consentVersion) (*Board, error) {
	t, query, err := v.tableFor(ctx, query)
	if err != nil {
		return nil, err
	}
	if t.directory.partial && needsParts(query) {
		return nil, delayed(errPartial)
	}
	version := Version{scores: t.scores, campaign: t.directory.version.campaignStamp, consents: now}
	key := boardKey{campaign: v.campaign.ID, query: query}
	board, err := v.reader.public.AtOrBefore(ctx, key, version, func(ctx context.Context) (*Board, error) {
		result, err := v.topOf(ctx, t, query)
		if err != nil {
			return nil, err
		}
		result.Version = version
		return result, nil
	})
	if err != nil {
		return nil, err
	}
	return board, v.checkNotAhead(board.AsOf)
}

func (v View) topOf(ctx context.Context, t *table, query Query) (result *Board, err error) {
	ranked, count := t.shownRanking(query), query.Kind.Rows(v.campaign)
	result = &Board{
		Query: query, Current: v.CurrentOn(query), AsOf: t.asOf, Midnight: t.midnight,
		Districts: t.directory.namedDistricts(t.directory.areaOf(query).division), Total: ranked.histogram.Total(),
		LeavesOutClasses: t.leavesOut(query),
	}
	if query.School != 0 {
		result.SchoolName = t.directory.schoolByID[query.School].School
		count = len(ranked.groups)
	}
	if query.Kind.Unit() == Student {
		if result.Rows, err = v.studentRows(ctx, t, t.leaders(query, count), ranked.histogram); err != nil {
			return nil, err
		}
	} else {
		result.Rows = t.publicRows(query, count)
	}
	if shown := len(result.Rows); shown > 0 {
		last := result.Rows[shown-1].Score
		result.MoreTied = ranked.histogram.AtLeast(last) - int64(shown)
		result.schools = t.schoolsByScore(query, last)
	} else {
		result.HasEntrants, result.HasTooSmall = t.enrolments(query)
	}
	return result, nil
}

// enrolments reports whether a query covers anyone whom it can rank, and any group that is too small for that.
func (t *table) enrolments(query Query) (entrants, tooSmall bool) {
	if query.Kind.Unit() == Student {
		return t.directory.studentsIn(t.directory.areaOf(query), t.campaign.Last) > 0, false
	}
	for _, group := range t.entrants(query) {
		if group.enrolled > 0 && group.reaches(query.Kind, t.campaign) {
			entrants = true
		} else if group.enrolled > 0 {
			tooSmall = true
		}
	}
	return entrants, tooSmall
}
