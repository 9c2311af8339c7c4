package webhooks

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"daka/services/storage/store"
)

// suspension is an endpoint's request to stop (410 Gone) or to pause (Retry-After). It applies to all of the endpoint's deliveries.
type suspension struct {
	gone  bool
	pause time.Duration
}

func suspensionOf(response *http.Response, now time.Time) suspension {
	if response.StatusCode/100 == 2 {
		return suspension{}
	}
	return suspension{gone: response.StatusCode == http.StatusGone, pause: retryAfter(response.Header.Get("Retry-After"), now)}
}

// retryAfter parses seconds or a date. It returns at most longestPause, so that a mistake can't stop deliveries for good.
func retryAfter(text string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(text, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return min(time.Duration(seconds)*time.Second, longestPause)
	}
	if date, err := http.ParseTime(text); err == nil {
		return min(max(date.Sub(now), 0), longestPause)
	}
	return 0
}

func (s suspension) apply(ctx context.Context, tx *store.Tx, endpointID int64, now time.Time) error {
	if s == (suspension{}) {
		return nil
	}
	return tx.SuspendEndpoint(ctx, endpointID, s.gone, now.Add(s.pause).UnixMilli())
}
