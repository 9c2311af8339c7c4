package students

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"daka/services/domain/model"
)

const (
	// trustedFor is how long a revocation on any server may take to end a sign-in that only reads.
	trustedFor = time.Second
	// watchedFor is how long a campaign's sign-ins are kept after the last question about them.
	watchedFor = time.Minute
	// They are read again at most so often after revocations, and at least so often for newcomers.
	soonestReload, latestReload = 10 * time.Second, 10 * time.Minute
)

type watchedCampaign struct {
	askedAt atomic.Int64 // Unix seconds
	known   atomic.Pointer[knownSignIns]
}

type knownSignIns struct {
	all                 []model.SignIn
	revocations         int64
	readAt, confirmedAt time.Time
}

// Holds reports whether a sign-in is sure to have held within the last second. It costs no query, and is
// only for what changes nothing. If it says no, Resume knows.
func (s *Service) Holds(campaignID int64, signIn model.SignIn) bool {
	stored, found := s.watched.Load(campaignID)
	if !found {
		stored, _ = s.watched.LoadOrStore(campaignID, new(watchedCampaign))
	}
	watched, now := stored.(*watchedCampaign), s.Now()
	watched.askedAt.Store(now.Unix())
	known := watched.known.Load()
	if known == nil || now.Sub(known.confirmedAt).Abs() >= trustedFor {
		return false
	}
	at, found := slices.BinarySearchFunc(known.all, signIn, func(a, b model.SignIn) int { return cmp.Compare(a.StudentID, b.StudentID) })
	return found && known.all[at] == signIn
}

// WatchSignIns confirms what Holds knows, or replaces it.
func (s *Service) WatchSignIns(ctx context.Context) (err error) {
	for id, stored := range s.watched.Range {
		if watched := stored.(*watchedCampaign); s.Now().Sub(time.Unix(watched.askedAt.Load(), 0)) > watchedFor {
			s.watched.Delete(id)
		} else {
			err = errors.Join(err, s.confirm(ctx, id.(int64), watched))
		}
	}
	return err
}

func (s *Service) confirm(ctx context.Context, campaignID int64, watched *watchedCampaign) error {
	now, known := s.Now(), *cmp.Or(watched.known.Load(), new(knownSignIns))
	revocations, err := s.DB.Revocations(ctx)
	if err != nil {
		return err
	}
	age, revoked := now.Sub(known.readAt), revocations != known.revocations
	if revoked {
		watched.known.Store(&knownSignIns{revocations: known.revocations, readAt: known.readAt})
	}
	switch {
	case age > latestReload || revoked && age > soonestReload:
		known.all, err = s.DB.SignIns(ctx, campaignID)
		known.revocations, known.readAt = revocations, now
	case revoked:
		return nil
	}
	if known.confirmedAt = now; err == nil {
		watched.known.Store(&known)
	}
	return err
}
