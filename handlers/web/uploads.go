package web

import (
	"golang.org/x/sync/semaphore"

	"daka/services/problem"
)

const (
	uploadBytesAtOnce = 128 << 20
	smallFormBytes    = 1 << 20
)

var uploadRoom = semaphore.NewWeighted(uploadBytesAtOnce)

// reserveUpload sets memory aside for a form of a declared length, which is negative if unknown.
// Small forms need none, so that uploads can't crowd out check-ins.
func reserveUpload(length, limit int64) (release func(), err error) {
	if length < 0 {
		length = limit
	}
	if length < smallFormBytes {
		return func() {}, nil
	}
	if !uploadRoom.TryAcquire(length) {
		return nil, problem.New(problem.TooMany, "uploads_busy")
	}
	return func() { uploadRoom.Release(length) }, nil
}
