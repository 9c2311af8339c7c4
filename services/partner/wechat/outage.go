package wechat

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"daka/services/partner/readers"
	"daka/services/platform/problem"
)

const (
	failuresBeforePause = 3
	signInPause         = 2 * time.Minute
)

// outage counts this server's failed exchanges since the last that worked.
type outage struct {
	mu       sync.Mutex
	failures int
	until    time.Time
}

// Away reports whether WeChat has failed so lately that nobody should be sent there.
func (s *Service) Away() bool {
	s.outage.mu.Lock()
	defer s.outage.mu.Unlock()
	return s.Now().Before(s.outage.until)
}

// Identify is Exchange for a sign-in, whose failures count towards Away. A bad code or a closed connection doesn't count,
// since any visitor can cause those.
func (s *Service) Identify(ctx context.Context, code string) (readers.Reader, error) {
	reader, err := s.Exchange(ctx, code)
	s.outage.mu.Lock()
	defer s.outage.mu.Unlock()
	switch {
	case err == nil:
		s.outage.failures, s.outage.until = 0, time.Time{}
	case problem.Is(err, problem.Unavailable) && ctx.Err() == nil:
		if s.outage.failures++; s.outage.failures >= failuresBeforePause && !s.Now().Before(s.outage.until) {
			s.outage.until = s.Now().Add(signInPause)
			slog.Warn("signing in by WeChat is paused", "cause", problem.All(err)[0].Key, "for", signInPause)
		}
	}
	return reader, err
}
