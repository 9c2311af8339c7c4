//go:build unix

package lock

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"daka/services/testkit/testenv"
	"daka/services/testkit/testenv/daemon"
)

// Redis keeps its own time, so these tests can't pass a clock in.
const lease = 4 * time.Second

func onEveryLocker(t *testing.T, test func(t *testing.T, one, other *Locker)) {
	t.Run("local", func(t *testing.T) {
		locker := NewLocal()
		test(t, locker, locker)
	})
	for name, count := range map[string]int{"redis": 1, "redlock": 3} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, clients := startServers(t, count)
			test(t, NewRedis("", time.Minute, clients...), NewRedis("", time.Minute, clients...))
		})
	}
}

func startServers(t *testing.T, count int) (servers []*daemon.Redis, clients []redis.UniversalClient) {
	for range count {
		server := daemon.StartRedis(t)
		servers, clients = append(servers, server), append(clients, server.Client())
	}
	return servers, clients
}

func hold(t *testing.T, locker *Locker) (context.Context, func()) {
	t.Helper()
	ctx, release, err := locker.Hold(t.Context(), "job", time.Minute)
	testenv.Must(t, err)
	t.Cleanup(release)
	return ctx, release
}

func isBusy(t *testing.T, locker *Locker, wait time.Duration) {
	t.Helper()
	if _, _, err := locker.Hold(t.Context(), "job", wait); !errors.Is(err, ErrBusy) {
		t.Fatalf("got %v, want ErrBusy", err)
	}
}

func isLost(held context.Context, t *testing.T) {
	t.Helper()
	testenv.Eventually(t, "the work is cancelled", func() bool { return held.Err() != nil })
	if cause := context.Cause(held); !errors.Is(cause, errLost) {
		t.Fatalf("the cause is %v, want errLost", cause)
	}
}

func TestOneHolderAtATime(t *testing.T) {
	onEveryLocker(t, func(t *testing.T, one, other *Locker) {
		var inside, runs atomic.Int64
		var group sync.WaitGroup
		for _, locker := range []*Locker{one, other, one, other} {
			group.Go(func() {
				for range 10 {
					err := locker.Run(t.Context(), "job", time.Minute, func(context.Context) error {
						defer inside.Add(-1)
						if inside.Add(1) > 1 {
							return errors.New("two holders")
						}
						time.Sleep(time.Millisecond)
						runs.Add(1)
						return nil
					})
					if err != nil {
						t.Error(err)
					}
				}
			})
		}
		if group.Wait(); runs.Load() != 40 {
			t.Errorf("%d of 40 runs", runs.Load())
		}
	})
}

func TestTheHolderReEntersAndKeepsTheLock(t *testing.T) {
	onEveryLocker(t, func(t *testing.T, one, other *Locker) {
		held, release := hold(t, one)
		testenv.Must(t, one.Run(held, "job", 0, func(ctx context.Context) error { return ctx.Err() }))
		testenv.Must(t, other.Run(t.Context(), "another job", 0, func(context.Context) error { return nil }))
		isBusy(t, other, 0)
		release()
		hold(t, other)
		if _, _, err := one.Hold(held, "job", 0); err == nil {
			t.Error("a former holder re-entered")
		}
	})
}

func TestWaitingIsBoundedAndCanBeCancelled(t *testing.T) {
	onEveryLocker(t, func(t *testing.T, one, other *Locker) {
		hold(t, one)
		isBusy(t, other, 50*time.Millisecond)
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(20*time.Millisecond, cancel)
		if _, _, err := other.Hold(ctx, "job", time.Hour); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want a cancellation", err)
		}
	})
}

func TestTheWatchdogOutlastsTheLease(t *testing.T) {
	t.Parallel()
	_, clients := startServers(t, 1)
	held, _ := hold(t, NewRedis("", lease, clients...))
	isBusy(t, NewRedis("", lease, clients...), 2*lease)
	testenv.Must(t, held.Err())
}

func TestTheLockOfADeadHolderExpires(t *testing.T) {
	t.Parallel()
	servers, clients := startServers(t, 1)
	held, _ := hold(t, NewRedis("", lease, clients...))
	testenv.Must(t, clients[0].Close())
	hold(t, NewRedis("", lease, servers[0].Client()))
	isLost(held, t)
}

func TestWorkIsCancelledWhenRedisHangs(t *testing.T) {
	t.Parallel()
	servers, clients := startServers(t, 1)
	err := NewRedis("", lease, clients...).Run(t.Context(), "job", time.Minute, func(ctx context.Context) error {
		servers[0].Pause()
		isLost(ctx, t)
		return ctx.Err()
	})
	if !errors.Is(err, errLost) {
		t.Errorf("got %v, want errLost", err)
	}
}

func TestOnlyTheOwnerReleases(t *testing.T) {
	t.Parallel()
	_, clients := startServers(t, 1)
	held, release := hold(t, NewRedis("", lease, clients...))
	successor := rand.Text()
	testenv.Must(t, clients[0].Set(t.Context(), "job", successor, 0).Err())
	isLost(held, t)
	release()
	if owner := clients[0].Get(t.Context(), "job").Val(); owner != successor {
		t.Errorf("the successor's lock became %q", owner)
	}
}

func TestRedlockNeedsAMajority(t *testing.T) {
	t.Parallel()
	servers, clients := startServers(t, 3)
	one, other := NewRedis("", lease, clients...), NewRedis("", lease, clients...)
	servers[0].Kill()
	held, _ := hold(t, one)
	t.Run("two servers of three keep the lock", func(t *testing.T) {
		isBusy(t, other, 2*lease)
		testenv.Must(t, held.Err())
	})
	t.Run("one does not", func(t *testing.T) {
		servers[1].Kill()
		isLost(held, t)
		if _, _, err := other.Hold(t.Context(), "another job", 0); err == nil {
			t.Error("one server of three gave a lock")
		}
	})
}

func TestRedlockDoesNotWaitForAServerThatHangs(t *testing.T) {
	t.Parallel()
	servers, clients := startServers(t, 3)
	// With this client and this lease, a wait for the hung server would outlast the test.
	endless := redis.NewClient(&redis.Options{Addr: "127.0.0.1:" + servers[0].Port, ReadTimeout: -1, WriteTimeout: -1})
	defer endless.Close()
	servers[0].Pause()
	locker := NewRedis("", 24*time.Hour, endless, clients[1], clients[2])
	results := make(chan error, 1)
	go func() {
		results <- locker.Run(t.Context(), "job", 0, func(context.Context) error {
			_, _, err := locker.Hold(t.Context(), "job", 0)
			return err
		})
	}()
	testenv.Eventually(t, "the lock is taken, refused to another and released", func() bool { return len(results) > 0 })
	if err := <-results; !errors.Is(err, ErrBusy) {
		t.Errorf("got %v, want ErrBusy", err)
	}
	hold(t, locker)
}

func TestAMinorityThatHungIsSkippedUntilItAnswers(t *testing.T) {
	t.Parallel()
	servers, clients := startServers(t, 3)
	voters := votersOf(clients)
	ask := func(index int, waitTimeout time.Duration) error {
		ctx, cancel := context.WithTimeout(t.Context(), waitTimeout)
		defer cancel()
		conn, err := voters[index].Get(ctx)
		if err != nil {
			return err
		}
		defer conn.Close()
		_, err = conn.Get("job")
		return err
	}
	for index, skipped := range []bool{true, false} {
		servers[index].Pause()
		testenv.Eventually(t, "the server hangs", func() bool { return ask(index, 50*time.Millisecond) != nil })
		if err := ask(index, 50*time.Millisecond); errors.Is(err, errSkipped) != skipped {
			t.Errorf("server %d then gave %v", index, err)
		}
	}
	servers[0].Resume()
	testenv.Eventually(t, "the server is asked again", func() bool { return ask(0, time.Minute) == nil })
}

func TestAReleaseReachesAServerThatIsSlowerThanTheMajority(t *testing.T) {
	t.Parallel()
	servers, clients := startServers(t, 3)
	narrow := redis.NewClient(&redis.Options{Addr: "127.0.0.1:" + servers[0].Port, PoolSize: 1, PoolTimeout: time.Hour})
	defer narrow.Close()
	_, release := hold(t, NewRedis("", 24*time.Hour, narrow, clients[1], clients[2]))
	locked := func(server int) bool { return clients[server].Exists(t.Context(), "job").Val() == 1 }
	// Hold returns once any two servers agree. If a fast one lacked the lock, the release would wait for the slow one for ever.
	testenv.Eventually(t, "every server has the lock", func() bool { return locked(0) && locked(1) && locked(2) })
	onlyConnection := narrow.Conn()
	testenv.Must(t, onlyConnection.Ping(t.Context()).Err())
	release()
	testenv.Must(t, onlyConnection.Close())
	testenv.Eventually(t, "the slow server is unlocked too", func() bool { return !locked(0) })
}

func TestOneWhoWaitsOutlastsASilentConnectionButNotAHungServer(t *testing.T) {
	t.Parallel()
	relay := daemon.StartRelay(t, daemon.StartRedis(t).URL())
	client := redis.NewClient(&redis.Options{Addr: strings.TrimPrefix(relay.URL, "redis://"), ContextTimeoutEnabled: true})
	defer client.Close()
	testenv.Must(t, client.Ping(t.Context()).Err())
	locker := NewRedis("", lease, client)
	relay.FailOver()
	hold(t, locker)
	relay.Pause()
	if _, _, err := locker.Hold(t.Context(), "another job", time.Hour); err == nil || errors.Is(err, ErrBusy) {
		t.Errorf("got %v, want a timeout", err)
	}
}
