package store

import (
	"context"
	"time"

	"daka/services/scoring"
)

// Ending says how far a campaign has been closed.
type Ending struct {
	AppealUntil scoring.Day // 0 until provisional results are announced
	FinishDays  int         // 0 for the default
	ResultsID   int64       // 0 until the results are final
	FinalAt     int64
	PurgedAt    int64
}

const endingColumns = `appeal_until, finish_days, results_id, final_at, purged_at`

func (e *Ending) fields() []any {
	return []any{&e.AppealUntil, &e.FinishDays, &e.ResultsID, &e.FinalAt, &e.PurgedAt}
}

// Final reports whether the results are confirmed.
func (e Ending) Final() bool { return e.ResultsID != 0 }

// Purged reports whether the personal data is gone, or going.
func (e Ending) Purged() bool { return e.PurgedAt != 0 }

// Stage is one step of a campaign's ending.
type Stage string

// The stages, in order.
const (
	Running     Stage = "running"
	Over        Stage = "over"
	Provisional Stage = "provisional"
	Final       Stage = "final"
)

// Announced reports whether the campaign has provisional or final results.
func (c *Campaign) Announced() bool { return c.Final() || c.AppealUntil != 0 }

// StageAt returns the campaign's stage. The last day can be missed until its midnight, so it is over only then.
func (c *Campaign) StageAt(now time.Time) Stage {
	switch {
	case c.Final():
		return Final
	case c.Today(now) <= c.Last:
		return Running
	case c.Announced():
		return Provisional
	default:
		return Over
	}
}

// FinisherDays returns how many days make a finisher. A threshold that a shortened campaign can no longer reach gives way to
// the default: every day that isn't excused or, in a campaign of some kind, four in five of them.
func (c *Campaign) FinisherDays() int {
	switch {
	case 0 < c.FinishDays && c.FinishDays <= int(c.Last-c.First+1):
		return c.FinishDays
	case c.Kind != "":
		return max(1, c.DaysInAll()*4/5)
	default:
		return max(1, c.DaysInAll())
	}
}

// DaysInAll counts the campaign's days that aren't excused.
func (c *Campaign) DaysInAll() int {
	return int(c.DaysDue(scoring.Period{Span: scoring.Overall}, scoring.Cutoff{Current: c.Last}))
}

// SaveEnding stores how far a campaign has been closed.
func (tx *Tx) SaveEnding(ctx context.Context, c Campaign) error {
	return tx.exec(ctx, `UPDATE campaigns SET (`+endingColumns+`) = ($1, $2, $3, $4, $5) WHERE id = $6`,
		append(c.fields(), c.ID)...)
}

// PurgeStudents deletes some of a campaign's students with all that is theirs.
func (tx *Tx) PurgeStudents(ctx context.Context, campaignID int64, limit int) error {
	return tx.deleteStudents(ctx, `id IN (SELECT id FROM students WHERE campaign_id = $1 ORDER BY id LIMIT $2)`, campaignID, limit)
}

// HasStudents reports whether anyone is on a campaign's roster.
func (q Queries) HasStudents(ctx context.Context, campaignID int64) (bool, error) {
	return one(ctx, q, itself[bool], `SELECT EXISTS (SELECT 1 FROM students WHERE campaign_id = $1)`, campaignID)
}
