package web

import (
	"io"
	"net/http/httptest"
	"strings"
	"testing"

	"golang.org/x/sync/semaphore"

	"daka/services/platform/problem"
)

func TestUploadsShareTheRoomAndSmallFormsNeedNone(t *testing.T) {
	t.Parallel()
	const size = 1000
	room := semaphore.NewWeighted(size)
	receive := func(beyondSmall int, fits bool) *upload {
		t.Helper()
		body := newUpload(httptest.NewRecorder(), io.NopCloser(strings.NewReader(strings.Repeat("x", smallFormBytes+beyondSmall))), room)
		defer body.arrived()
		if _, err := io.Copy(io.Discard, body); fits && err != nil || !fits && !problem.Is(BadBody(err, 0), problem.TooMany) {
			t.Fatalf("%d bytes more than a small form got %v", beyondSmall, err)
		}
		return body
	}
	first := receive(size, true)
	receive(0, true).release()
	receive(1, false).release()
	first.release()
	receive(size+1, false).release()
	receive(size, true)
}
