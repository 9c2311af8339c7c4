package web

import (
	"errors"
	"io"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	uploadBytesAtOnce = 128 << 20
	// smallFormBytes of each body aren't counted, so that uploads can't crowd out check-ins.
	smallFormBytes = 1 << 20
	// longestStall ends a body that has stopped arriving, even for staff, who have minutes for the whole.
	longestStall = 20 * time.Second
)

var (
	uploadRoom = semaphore.NewWeighted(uploadBytesAtOnce)
	errNoRoom  = errors.New("other uploads fill the memory")
)

// upload is a request body that reserves memory as its bytes arrive, so a large Content-Length alone reserves nothing.
type upload struct {
	io.ReadCloser
	room        *semaphore.Weighted
	read, taken int64
	stall       *time.Timer
}

func newUpload(w http.ResponseWriter, body io.ReadCloser, room *semaphore.Weighted) *upload {
	return &upload{ReadCloser: body, room: room, stall: time.AfterFunc(longestStall, func() {
		_ = http.NewResponseController(w).SetReadDeadline(time.Now()) // a writer without deadlines has no socket to wait for
	})}
}

func (u *upload) Read(part []byte) (int, error) {
	count, err := u.ReadCloser.Read(part)
	u.stall.Reset(longestStall)
	u.read += int64(count)
	if more := u.read - smallFormBytes - u.taken; more > 0 {
		if !u.room.TryAcquire(more) {
			return 0, errNoRoom
		}
		u.taken += more
	}
	return count, err
}

// arrived stops the stall timer, which would otherwise cancel the request while it is being handled.
func (u *upload) arrived() { u.stall.Stop() }

func (u *upload) release() { u.room.Release(u.taken) }
