package jobs

import (
	"time"

	"github.com/jonboulle/clockwork"
)

// steadyClock reports its start time plus the monotonic time since, so setting the system clock doesn't move it. gocron
// schedules by wall time, and would pause every job for as long as the clock was set back.
type steadyClock struct {
	clockwork.Clock
	began time.Time
}

func steady(system clockwork.Clock) steadyClock {
	return steadyClock{Clock: system, began: system.Now()}
}

func (c steadyClock) Now() time.Time { return c.began.Add(c.Since(c.began)) }
