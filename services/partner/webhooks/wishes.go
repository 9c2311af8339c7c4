package webhooks

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"daka/services/storage/store"
)

// wishes is what a reply asks of the sender. It holds for all of the endpoint's deliveries.
type wishes struct {
	gone  bool
	pause time.Duration
}

func wishesOf(response *http.Response, now time.Time) wishes {
	if response.StatusCode/100 == 2 {
		return wishes{}
	}
	return wishes{gone: response.StatusCode == http.StatusGone, pause: retryAfter(response.Header.Get("Retry-After"), now)}
}

// retryAfter reads seconds or a date. It gives at most longestPause, so that a mistake can't stop deliveries for good.
func retryAfter(text string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(text, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return min(time.Duration(seconds)*time.Second, longestPause)
	}
	if date, err := http.ParseTime(text); err == nil {
		return min(max(date.Sub(now), 0), longestPause)
	}
	return 0
}

func (w wishes) grant(ctx context.Context, tx *store.Tx, endpointID int64, now time.Time) error {
	if w == (wishes{}) {
		return nil
	}
	return tx.SuspendEndpoint(ctx, endpointID, w.gone, now.Add(w.pause).UnixMilli())
}
