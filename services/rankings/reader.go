package rankings

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"daka/services/board"
	"daka/services/campaigns"
	"daka/services/memo"
	"daka/services/problem"
	"daka/services/store"
)

const (
	cachedRows = 400_000
	// Closed periods are many, seldom read, and quick to read again.
	cachedClosedRows = 160_000
	cachedDays       = 10_000
)

// Reader answers from the boards. It asks the store once per version, not once per visitor,
// and goes on answering from the last version while the store is away.
type Reader struct {
	db      *store.DB
	boards  board.Store
	catalog *campaigns.Catalog
	now     func() time.Time
	timeout time.Duration // for the store's answer

	latest       sync.Map // campaign id to *storedBoards
	unreachable  atomic.Bool
	open         *memo.Cache[slotKey, scoresStamp, slotParts]
	sealed       *memo.Cache[slotKey, sealVersion, board.Parts]
	tables       *memo.Cache[slotKey, tableVersion, *table]
	closedTables *memo.Cache[slotKey, tableVersion, *table]
	public       *memo.Cache[boardKey, Version, *Board]
	directories  *memo.Cache[int64, directoryVersion, *directory]
	dayCounts    *memo.Cache[slotKey, sealVersion, dayCount]
	attendance   *memo.Cache[int64, scoresStamp, []Attendance]
}

// storedBoards is what the board store held of one campaign at one moment: a head, with its basis decoded.
type storedBoards struct {
	board.Head
	basis
	lookups *lookups // nil for final results
}

// scoresStamp changes whenever any stored score does, or the cut-off.
type scoresStamp struct {
	generation, sequence, asOf int64
}

func (v *storedBoards) stamp() scoresStamp {
	return scoresStamp{v.Generation, v.Sequence, v.AsOf.UnixMilli()}
}

func (v *storedBoards) slot(name string, parts board.Parts) slotParts {
	period, ended := periodOfSlot(name)
	read := slotParts{Parts: parts, order: v.Lots.Order(period), cutoff: v.Cutoff, scores: v.stamp(), asOf: v.AsOf}
	if ended {
		read.cutoff, read.midnight = endedCutoff(v.Cutoff), time.UnixMilli(min(v.Midnight, v.AsOf.UnixMilli()))
	}
	return read
}

// NewReader returns a reader that knows no boards until Watch is called.
func NewReader(db *store.DB, boards board.Store, catalog *campaigns.Catalog, now func() time.Time, timeout time.Duration) *Reader {
	return &Reader{
		db: db, boards: boards, catalog: catalog, now: now, timeout: timeout,
		directories:  memo.New[int64, directoryVersion](cachedRows, func(d *directory) int { return len(d.schools) + len(d.seats) }),
		open:         memo.New[slotKey, scoresStamp](4*cachedRows, slotParts.size),
		sealed:       memo.New[slotKey, sealVersion](cachedClosedRows, func(parts board.Parts) int { return slotParts{Parts: parts}.size() }),
		tables:       memo.New[slotKey, tableVersion](2*cachedRows, (*table).size),
		closedTables: memo.New[slotKey, tableVersion](cachedClosedRows, (*table).size),
		public:       memo.New[boardKey, Version](cachedRows/8, func(b *Board) int { return 10 + len(b.Rows) }),
		dayCounts:    memo.New[slotKey, sealVersion](cachedDays, func(dayCount) int { return 1 }),
		attendance:   memo.New[int64, scoresStamp](cachedAttendance, func(students []Attendance) int { return len(students) }),
	}
}

// Watch learns the latest version of the boards of every campaign that isn't final.
func (r *Reader) Watch(ctx context.Context) error {
	var watched []*storedBoards
	for _, campaign := range r.catalog.All() {
		if campaign.Final() {
			continue
		}
		v, err := r.fetch(ctx, campaign.ID)
		if err == nil {
			watched = append(watched, v)
		} else if !errors.Is(err, board.ErrGone) {
			r.unreachable.Store(true)
			return err
		}
	}
	r.unreachable.Store(false)
	// The open periods are fetched before anyone asks, so that they can be shown once the store is away.
	for _, v := range watched {
		for _, slot := range v.Slots {
			_, _ = r.openParts(ctx, v, slot.Name) // a reader who needs one that failed will ask again, and hear why
		}
	}
	return nil
}

// Reachable reports whether the board store answered when it was last asked.
func (r *Reader) Reachable() bool { return !r.unreachable.Load() }

func (r *Reader) fetch(ctx context.Context, campaignID int64) (*storedBoards, error) {
	ctx, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	head, err := r.boards.Head(ctx, campaignID)
	if err != nil {
		return nil, err
	}
	if v := r.saw(head); v != nil {
		return v, nil
	}
	return nil, board.ErrGone
}

// saw returns the latest version. It never goes back, so a store that restarts from an old snapshot can't
// turn the boards back, and it passes over boards in an older format.
func (r *Reader) saw(head board.Head) *storedBoards {
	next := &storedBoards{Head: head}
	for {
		previous := r.known(head.Campaign)
		if previous != nil && !next.follows(previous) {
			return previous
		}
		if next.basis, next.lookups = basisOf(head), newLookups(r.boards, head, r.timeout); next.Format != standingFormat {
			return previous
		}
		if _, raced := r.latest.LoadOrStore(head.Campaign, next); !raced || r.latest.CompareAndSwap(head.Campaign, previous, next) {
			return next
		}
	}
}

func (v *storedBoards) follows(other *storedBoards) bool {
	if v.Generation != other.Generation {
		return v.Generation > other.Generation
	}
	if v.Sequence != other.Sequence {
		return v.Sequence > other.Sequence
	}
	return v.AsOf.UnixMilli() > other.AsOf.UnixMilli()
}

func (r *Reader) known(campaignID int64) *storedBoards {
	if v, ok := r.latest.Load(campaignID); ok {
		return v.(*storedBoards)
	}
	return nil
}

func delayed(cause error) error {
	return fmt.Errorf("%w: %w", problem.New(problem.Unavailable, "boards_delayed"), cause)
}

var errUnreachable = errors.New("the board store doesn't answer")

// ask reads from the store. If a rebuild has just replaced v, it asks the new generation instead.
// Each read must give up after r.timeout, as the lookups do.
func (r *Reader) ask(ctx context.Context, v *storedBoards, read func(context.Context, *storedBoards) error) error {
	if !r.Reachable() {
		return delayed(errUnreachable)
	}
	// Only the store's own slowness may end a read, as that marks it unreachable.
	ctx, started := context.WithoutCancel(ctx), time.Now()
	err := read(ctx, v)
	if errors.Is(err, board.ErrGone) {
		if v, err = r.fetch(ctx, v.Campaign); err == nil {
			err = read(ctx, v)
		}
	}
	if err == nil {
		return nil
	}
	if time.Since(started) >= r.timeout {
		// Spare everyone the same wait, until Watch hears from the store again.
		r.unreachable.Store(true)
	}
	return delayed(err)
}
