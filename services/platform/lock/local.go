package lock

import (
	"context"
	"sync"
)

// NewLocal returns a locker that excludes within this process.
func NewLocal() *Locker {
	var taken sync.Map
	return &Locker{try: func(_ context.Context, name string, _ func()) (func(), error) {
		if _, busy := taken.LoadOrStore(name, true); busy {
			return nil, ErrBusy
		}
		return func() { taken.Delete(name) }, nil
	}}
}
