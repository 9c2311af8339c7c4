package model

import "time"

// JobRun is what is known of one job on this server.
type JobRun struct {
	Job       string
	LastRun   time.Time // zero before the first run ends
	Took      time.Duration
	Failing   bool
	LastError string
	FailedAt  time.Time
}
