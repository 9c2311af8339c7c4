package model

import "time"

// Backlog describes the markers that are waiting.
type Backlog struct {
	Count  int64
	Oldest int64 // 0 if there are none
}

// Lag returns the age of the oldest marker.
func (b Backlog) Lag(now time.Time) time.Duration {
	if b.Count == 0 {
		return 0
	}
	return max(0, now.Sub(time.UnixMilli(b.Oldest)))
}
