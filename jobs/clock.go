package jobs

import (
	"time"

	"github.com/jonboulle/clockwork"
)

// steadyClock tells the time by how much has passed since it began, so that setting the system's clock
// doesn't move it. gocron schedules by the date, and after a step back would pause every job for that long.
type steadyClock struct {
	clockwork.Clock
	began time.Time
}

func steady(system clockwork.Clock) steadyClock {
	return steadyClock{Clock: system, began: system.Now()}
}

func (c steadyClock) Now() time.Time { return c.began.Add(c.Since(c.began)) }
