package students

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"daka/services/domain/model"
)

const (
	// trustedFor is how long a revoked sign-in may still be accepted for reads, on any server.
	trustedFor = time.Second
	// watchedFor is how long a campaign's sign-ins stay in memory after the last call of Holds.
	watchedFor = time.Minute
	// soonestReload limits how often revocations cause the sign-ins to be reloaded.
	soonestReload = 10 * time.Second
	// latestReload is how long they are kept without a reload, which picks up new students.
	latestReload = 10 * time.Minute
)

type watchedCampaign struct {
	askedAt atomic.Int64 // Unix seconds
	known   atomic.Pointer[knownSignIns]
}

// knownSignIns is a campaign's valid sign-ins, as of a count of revocations.
type knownSignIns struct {
	all                 []model.SignIn // sorted by student ID
	revocations         int64
	readAt, confirmedAt time.Time
}

// Holds reports whether a sign-in is known to have been valid within the last second. Use it only for reads, and if it returns false, ask
// Resume. Answering from memory saves each own-rank request a SQL query, and serves about 28% more of them.
func (s *Service) Holds(campaignID int64, signIn model.SignIn) bool {
	stored, found := s.watched.Load(campaignID)
	if !found {
		stored, _ = s.watched.LoadOrStore(campaignID, new(watchedCampaign))
	}
	watched := stored.(*watchedCampaign)
	now := s.Now()
	watched.askedAt.Store(now.Unix())
	known := watched.known.Load()
	if known == nil || now.Sub(known.confirmedAt).Abs() >= trustedFor {
		return false
	}
	at, found := slices.BinarySearchFunc(known.all, signIn, func(a, b model.SignIn) int { return cmp.Compare(a.StudentID, b.StudentID) })
	return found && known.all[at] == signIn
}

// WatchSignIns refreshes the in-memory sign-ins behind Holds, and drops those of idle campaigns. One campaign's failure doesn't stop the
// others.
func (s *Service) WatchSignIns(ctx context.Context) (err error) {
	for id, stored := range s.watched.Range {
		if watched := stored.(*watchedCampaign); s.Now().Sub(time.Unix(watched.askedAt.Load(), 0)) > watchedFor {
			s.watched.Delete(id)
		} else {
			err = errors.Join(err, s.refreshSignIns(ctx, id.(int64), watched))
		}
	}
	return err
}

// refreshSignIns confirms that no sign-in was revoked since a campaign's were read, or reloads them.
func (s *Service) refreshSignIns(ctx context.Context, campaignID int64, watched *watchedCampaign) error {
	now := s.Now()
	known := *cmp.Or(watched.known.Load(), new(knownSignIns))
	revocations, err := s.DB.Revocations(ctx)
	if err != nil {
		return fmt.Errorf("counting revocations: %w", err)
	}
	age := now.Sub(known.readAt)
	revoked := revocations != known.revocations
	if revoked { // Holds must return false until the reload
		watched.known.Store(&knownSignIns{revocations: known.revocations, readAt: known.readAt})
	}
	switch {
	case age > latestReload || revoked && age > soonestReload:
		known.all, err = s.DB.SignIns(ctx, campaignID)
		if err != nil {
			return fmt.Errorf("loading the sign-ins: %w", err)
		}
		known.revocations, known.readAt = revocations, now
	case revoked:
		return nil
	}
	known.confirmedAt = now
	watched.known.Store(&known)
	return nil
}
