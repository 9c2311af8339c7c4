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
	"daka/services/scoring"
	"daka/services/store"
)

const cachedRows = 400_000

// Reader answers from the boards. It asks the store once per version, not once per visitor,
// and goes on answering from the last version while the store is away.
type Reader struct {
	db      *store.DB
	boards  board.Store
	catalog *campaigns.Catalog
	now     func() time.Time
	timeout time.Duration // for the store's answer

	versions    sync.Map // campaign id to *version
	unreachable atomic.Bool
	tables      *memo.Cache[tableKey, edition, *table]
	public      *memo.Cache[boardKey, Version, *Board]
	directories *memo.Cache[int64, revisions, *directory]
	districts   *memo.Cache[int64, districtVersion, districtTables]
	attendance  *memo.Cache[int64, edition, []Attendance]
}

// version is a head, with its basis decoded.
type version struct {
	board.Head
	cutoff  scoring.Cutoff
	lookups *lookups // nil for final results
}

// edition changes whenever anything in a version does.
type edition struct {
	generation, sequence, asOf int64
}

func (v *version) edition() edition { return edition{v.Generation, v.Sequence, v.AsOf.UnixMilli()} }

// NewReader returns a reader that knows no boards until Watch is called.
func NewReader(db *store.DB, boards board.Store, catalog *campaigns.Catalog, now func() time.Time, timeout time.Duration) *Reader {
	return &Reader{
		db: db, boards: boards, catalog: catalog, now: now, timeout: timeout,
		directories: memo.New[int64, revisions](cachedRows, func(d *directory) int { return len(d.schools) }),
		districts:   memo.New[int64, districtVersion](cachedRows/8, func(tables districtTables) int { return len(tables) }),
		tables:      memo.New[tableKey, edition](cachedRows, func(t *table) int { return t.size }),
		public:      memo.New[boardKey, Version](cachedRows/8, func(b *Board) int { return 10 + len(b.Rows) }),
		attendance:  memo.New[int64, edition](cachedAttendance, func(students []Attendance) int { return len(students) }),
	}
}

// Watch learns the latest version of every campaign's boards.
func (r *Reader) Watch(ctx context.Context) error {
	for _, campaign := range r.catalog.All() {
		if _, err := r.fetch(ctx, campaign.ID); err != nil && !errors.Is(err, board.ErrGone) {
			r.unreachable.Store(true)
			return err
		}
	}
	r.unreachable.Store(false)
	for _, campaign := range r.catalog.All() {
		r.keepCurrentTables(ctx, campaign)
	}
	return nil
}

// keepCurrentTables fetches what the current boards are made from before anyone asks, so that
// they can be shown once the store is away.
func (r *Reader) keepCurrentTables(ctx context.Context, campaign *store.Campaign) {
	view := View{r, campaign, r.known(campaign.ID)}
	if view.version == nil || campaign.Final() {
		return
	}
	// A reader who needs a table that failed here will ask again, and hear why.
	_, _ = view.table(ctx, checkinsSlot)
	for _, span := range scoring.Spans() {
		_, _ = view.table(ctx, span.Around(view.Current()).String())
	}
}

// Reachable reports whether the board store answered when it was last asked.
func (r *Reader) Reachable() bool { return !r.unreachable.Load() }

func (r *Reader) fetch(ctx context.Context, campaignID int64) (*version, error) {
	ctx, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	head, err := r.boards.Head(ctx, campaignID)
	if err != nil {
		return nil, err
	}
	r.saw(head)
	return r.known(campaignID), nil
}

// saw never goes back, so a store that restarts from an old snapshot can't turn the boards back.
func (r *Reader) saw(head board.Head) {
	next := &version{head, basisOf(head).Cutoff, newLookups(r.boards, head, r.timeout)}
	for {
		previous, loaded := r.versions.LoadOrStore(head.Campaign, next)
		if !loaded || !next.follows(previous.(*version)) || r.versions.CompareAndSwap(head.Campaign, previous, next) {
			return
		}
	}
}

func (v *version) follows(other *version) bool {
	if v.Generation != other.Generation {
		return v.Generation > other.Generation
	}
	if v.Sequence != other.Sequence {
		return v.Sequence > other.Sequence
	}
	return v.AsOf.UnixMilli() > other.AsOf.UnixMilli()
}

func (r *Reader) known(campaignID int64) *version {
	if v, ok := r.versions.Load(campaignID); ok {
		return v.(*version)
	}
	return nil
}

func delayed(cause error) error {
	return fmt.Errorf("%w: %w", problem.New(problem.Unavailable, "boards_delayed"), cause)
}

var errUnreachable = errors.New("the board store doesn't answer")

// ask reads from the store. If a rebuild has just replaced v, it asks the new generation instead.
func (r *Reader) ask(ctx context.Context, v *version, read func(context.Context, *version) error) error {
	if !r.Reachable() {
		return delayed(errUnreachable)
	}
	// Only the store's own slowness may end this context, as that marks it unreachable.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), r.timeout)
	defer cancel()
	err := read(ctx, v)
	if errors.Is(err, board.ErrGone) {
		if v, err = r.fetch(ctx, v.Campaign); err == nil {
			err = read(ctx, v)
		}
	}
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		// Spare everyone the same wait, until Watch hears from the store again.
		r.unreachable.Store(true)
	}
	return delayed(err)
}

// View is one campaign's boards at one version.
type View struct {
	reader   *Reader
	campaign *store.Campaign
	version  *version
}

// View returns the campaign's latest boards, or the snapshot of its final results.
func (r *Reader) View(ctx context.Context, campaign *store.Campaign) (View, error) {
	if campaign.Final() {
		return View{r, campaign, finalVersion(campaign)}, nil
	}
	v := r.known(campaign.ID)
	if v == nil {
		if !r.Reachable() {
			return View{}, delayed(errUnreachable)
		}
		var err error
		if v, err = r.fetch(ctx, campaign.ID); err != nil {
			return View{}, delayed(err)
		}
	}
	return View{r, campaign, v}, nil
}

// AwaitView is View, but gives a campaign that was only just created time to get its first boards.
func (r *Reader) AwaitView(ctx context.Context, campaign *store.Campaign) (View, error) {
	const tries, pause = 30, 50 * time.Millisecond
	view, err := r.View(ctx, campaign)
	for try := 0; try < tries && errors.Is(err, board.ErrGone); try++ {
		select {
		case <-time.After(pause):
			view, err = r.View(ctx, campaign)
		case <-ctx.Done():
			return view, ctx.Err()
		}
	}
	return view, err
}

// Current returns the day that the aliases day, week and month refer to.
func (v View) Current() scoring.Day { return v.campaign.Nearest(v.version.cutoff.Current) }

// ParsePeriod reads the name or alias of one of a campaign's periods.
func ParsePeriod(campaign *store.Campaign, text string, current scoring.Day) (scoring.Period, error) {
	period, ok := scoring.ParsePeriod(text, current)
	if !ok || !campaign.Touches(period) {
		return period, problem.New(problem.NotFound, "no_period",
			"First", campaign.First.String(), "Last", campaign.Last.String())
	}
	return period, nil
}
