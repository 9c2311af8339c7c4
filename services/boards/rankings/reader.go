package rankings

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"daka/services/core/campaigns"
	"daka/services/platform/cache"
	"daka/services/platform/problem"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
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
	boards  boardstore.Store
	catalog *campaigns.Catalog
	now     func() time.Time
	timeout time.Duration // for the store's answer

	latest       sync.Map // campaign id to *storedBoards
	unreachable  atomic.Bool
	open         *cache.Cache[slotKey, scoresStamp, slotParts]
	snapshotted  *cache.Cache[slotKey, snapshotVersion, boardstore.Parts]
	tables       *cache.Cache[slotKey, tableVersion, *table]
	closedTables *cache.Cache[slotKey, tableVersion, *table]
	public       *cache.Cache[boardKey, Version, *Board]
	directories  *cache.Cache[int64, directoryVersion, *directory]
	dayCounts    *cache.Cache[slotKey, snapshotVersion, dayCount]
	attendance   *cache.Cache[int64, scoresStamp, []Attendance]
}

// storedBoards is what the board store held of one campaign at one moment: a head, with its basis decoded.
type storedBoards struct {
	boardstore.Head
	basis
	lookups *lookups // nil for final results
}

// scoresStamp changes whenever any stored score does, or the cut-off.
type scoresStamp struct {
	generation, sequence, asOf int64
}

func (v *storedBoards) stamp() scoresStamp {
	return scoresStamp{generation: v.Generation, sequence: v.Sequence, asOf: v.AsOf.UnixMilli()}
}

func (v *storedBoards) slot(name string, parts boardstore.Parts) slotParts {
	period, ended := periodOfSlot(name)
	read := slotParts{Parts: parts, order: v.Lots.Order(period), cutoff: v.Cutoff, scores: v.stamp(), asOf: v.AsOf}
	if ended {
		read.cutoff, read.midnight = endedCutoff(v.Cutoff), time.UnixMilli(min(v.Midnight, v.AsOf.UnixMilli()))
	}
	return read
}

// NewReader returns a reader that knows no boards until Watch is called.
func NewReader(db *store.DB, boards boardstore.Store, catalog *campaigns.Catalog, now func() time.Time, timeout time.Duration) *Reader {
	return &Reader{
		db: db, boards: boards, catalog: catalog, now: now, timeout: timeout,
		directories:  cache.New[int64, directoryVersion](cachedRows, func(d *directory) int { return len(d.schools) + len(d.seats) }),
		open:         cache.New[slotKey, scoresStamp](4*cachedRows, slotParts.size),
		snapshotted:  cache.New[slotKey, snapshotVersion](cachedClosedRows, func(parts boardstore.Parts) int { return slotParts{Parts: parts}.size() }),
		tables:       cache.New[slotKey, tableVersion](2*cachedRows, (*table).size),
		closedTables: cache.New[slotKey, tableVersion](cachedClosedRows, (*table).size),
		public:       cache.New[boardKey, Version](cachedRows/8, func(b *Board) int { return 10 + len(b.Rows) }),
		dayCounts:    cache.New[slotKey, snapshotVersion](cachedDays, func(dayCount) int { return 1 }),
		attendance:   cache.New[int64, scoresStamp](cachedAttendance, func(students []Attendance) int { return len(students) }),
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
		} else if !errors.Is(err, boardstore.ErrGone) {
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
	return nil, boardstore.ErrGone
}

// saw returns the latest version. It never goes back, so a store that restarts from an old snapshot can't
// turn the boards back, and it passes over boards in an older format.
func (r *Reader) saw(head boardstore.Head) *storedBoards {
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
	if errors.Is(err, boardstore.ErrGone) {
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
