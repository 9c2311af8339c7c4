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
	cachedSchoolDays = 1_000_000
)

// Reader serves the boards. It reads the board store once per version, not once per visitor, and keeps serving the last
// version while the store is down. Each cache is keyed by the versions that it depends on, so none is ever invalidated.
type Reader struct {
	db      *store.DB
	boards  boardstore.Store
	catalog *campaigns.Catalog
	now     func() time.Time
	timeout time.Duration // for the store's answer

	latest       sync.Map // campaign id to *storedBoards
	unreachable  atomic.Bool
	open         *cache.Cache[slotKey, scoresStamp, slotParts]            // open periods, from the board store
	closedParts  *cache.Cache[slotKey, snapshotVersion, boardstore.Parts] // closed periods, from SQL
	tables       *cache.Cache[slotKey, tableVersion, *table]              // open periods, joined with the directory
	closedTables *cache.Cache[slotKey, tableVersion, *table]
	public       *cache.Cache[boardKey, Version, *Board]
	directories  *cache.Cache[int64, directoryVersion, *directory]
	dayCounts    *cache.Cache[slotKey, snapshotVersion, dayCount]
	attendance   *cache.Cache[int64, scoresStamp, []Attendance]
	scorers      *cache.Cache[int64, ScoresVersion, []scorer]
}

// storedBoards is one version of a campaign's boards: the board store's head, with its basis decoded.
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

// slot labels a slot's parts with this version's cut-off, order of ties and stamp.
func (v *storedBoards) slot(name string, parts boardstore.Parts) slotParts {
	period, ended := periodOfSlot(name)
	read := slotParts{Parts: parts, order: v.TieBreak.Order(period), cutoff: v.Cutoff, scores: v.stamp(), asOf: v.AsOf}
	if ended {
		read.cutoff = endedCutoff(v.Cutoff)
		read.midnight = time.UnixMilli(min(v.Midnight, v.AsOf.UnixMilli()))
	}
	return read
}

// NewReader returns a reader that knows no boards until Watch is called.
func NewReader(db *store.DB, boards boardstore.Store, catalog *campaigns.Catalog, now func() time.Time, timeout time.Duration) *Reader {
	partsSize := func(parts boardstore.Parts) int { return slotParts{Parts: parts}.size() }
	return &Reader{
		db: db, boards: boards, catalog: catalog, now: now, timeout: timeout,
		directories:  cache.New[int64, directoryVersion](cachedRows, func(d *directory) int { return len(d.schools) + len(d.classes) }),
		open:         cache.New[slotKey, scoresStamp](4*cachedRows, slotParts.size),
		closedParts:  cache.New[slotKey, snapshotVersion](cachedClosedRows, partsSize),
		tables:       cache.New[slotKey, tableVersion](2*cachedRows, (*table).size),
		closedTables: cache.New[slotKey, tableVersion](cachedClosedRows, (*table).size),
		public:       cache.New[boardKey, Version](cachedRows/8, func(b *Board) int { return 10 + len(b.Rows) }),
		dayCounts:    cache.New[slotKey, snapshotVersion](cachedSchoolDays, func(count dayCount) int { return 10 + len(count.bySchool) }),
		attendance:   cache.New[int64, scoresStamp](cachedAttendance, func(students []Attendance) int { return len(students) }),
		scorers:      cache.New[int64, ScoresVersion](cachedScorers, func(students []scorer) int { return 1 + len(students) }),
	}
}

// Watch is the watch_boards job. It polls the latest version of the boards of every campaign that isn't final.
func (r *Reader) Watch(ctx context.Context) error {
	var watched []*storedBoards
	for _, campaign := range r.catalog.All() {
		if campaign.Final() {
			continue
		}
		v, err := r.fetch(ctx, campaign.ID)
		if errors.Is(err, boardstore.ErrGone) {
			continue
		}
		if err != nil {
			r.unreachable.Store(true)
			return err
		}
		watched = append(watched, v)
	}
	r.unreachable.Store(false)
	// Prefetch the open periods, so that they can still be shown if the store goes down.
	for _, v := range watched {
		for _, slot := range v.Slots {
			_, _ = r.openParts(ctx, v, slot.Name) // after a failure, the request that needs the slot retries and gets the error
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
	if v := r.observe(head); v != nil {
		return v, nil
	}
	return nil, boardstore.ErrGone
}

// observe records a head, and returns the latest version seen. It never goes back, so a Redis that restarts from an old dump
// can't turn the boards back. It ignores boards in another scoresFormat.
func (r *Reader) observe(head boardstore.Head) *storedBoards {
	next := &storedBoards{Head: head}
	for {
		previous := r.lastSeen(head.Campaign)
		if previous != nil && !next.follows(previous) {
			return previous
		}
		next.basis = basisOf(head)
		next.lookups = newLookups(r.boards, head, r.timeout)
		if next.Format != scoresFormat {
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

// lastSeen returns the latest version that this process has observed, or nil.
func (r *Reader) lastSeen(campaignID int64) *storedBoards {
	if v, ok := r.latest.Load(campaignID); ok {
		return v.(*storedBoards)
	}
	return nil
}

// delayed wraps cause in the problem that tells users that the boards are delayed.
func delayed(cause error) error {
	return fmt.Errorf("%w: %w", problem.New(problem.Unavailable, "boards_delayed"), cause)
}

var errUnreachable = errors.New("the board store doesn't answer")

// readStore calls read on version v. If a new generation has just replaced v, it retries on that one. read must give up
// after r.timeout, as the lookups do.
func (r *Reader) readStore(ctx context.Context, v *storedBoards, read func(context.Context, *storedBoards) error) error {
	if !r.Reachable() {
		return delayed(errUnreachable)
	}
	// Ignore the caller's cancellation: only the store's own slowness may end a read, since that marks it unreachable.
	ctx = context.WithoutCancel(ctx)
	started := time.Now()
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
