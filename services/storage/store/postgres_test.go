//go:build unix

package store_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"daka/services/storage/store"
	"daka/services/testkit/testenv"
	"daka/services/testkit/testenv/daemon"
)

func openPostgres(t *testing.T, address string) *store.DB {
	db, err := store.OpenPostgres(t.Context(), address)
	testenv.Must(t, err)
	t.Cleanup(func() { _ = db.Close() }) // it reports the connections that the test broke
	return db
}

// ends runs work, which must not hang, and returns its error.
func ends(t *testing.T, what string, work func() error) error {
	t.Helper()
	result := make(chan error, 1)
	go func() { result <- work() }()
	testenv.Eventually(t, what, func() bool { return len(result) > 0 })
	return <-result
}

// hangInQuery leaves a query without a deadline waiting on a connection that fell silent.
func hangInQuery(t *testing.T, db *store.DB, silence func()) (result func() error) {
	silenced, failed := make(chan struct{}), make(chan error, 1)
	go func() {
		failed <- db.Write(context.WithoutCancel(t.Context()), func(tx *store.Tx) error {
			silence()
			close(silenced)
			_, err := tx.Campaigns(context.WithoutCancel(t.Context()))
			return err
		})
	}()
	<-silenced
	return func() error { return ends(t, "the query ends", func() error { return <-failed }) }
}

// keep joins, and returns what Keep returns in the end.
func keep(t *testing.T, db *store.DB, sharesBoards bool) <-chan error {
	membership, err := db.Join(t.Context(), sharesBoards)
	testenv.Must(t, err)
	kept := make(chan error, 1)
	var keeping sync.WaitGroup
	keeping.Go(func() { kept <- membership.KeepAlive(t.Context()) })
	t.Cleanup(func() {
		keeping.Wait()
		membership.Leave()
	})
	return kept
}

func TestWritersWaitForEachOtherWhateverTheDefaultIsolation(t *testing.T) {
	t.Parallel()
	for name, level := range map[string]string{"repeatable read": "repeatable%20read", "serializable": "serializable"} {
		t.Run(name, func(t *testing.T) {
			address := testenv.PostgresURL(t)
			other := openPostgres(t, address)
			campaign := addCampaign(t, other)
			db := openPostgres(t, address+"&default_transaction_isolation="+level)
			expire := func(tx *store.Tx) error { return tx.Edited(t.Context(), campaign.ID, store.ContentEdit()) }
			err := db.Write(t.Context(), func(tx *store.Tx) error {
				_, err := tx.Campaign(t.Context(), campaign.ID) // a stricter level would stay with what it sees now
				return errors.Join(err, other.Write(t.Context(), expire), expire(tx))
			})
			testenv.Must(t, err)
			if got, err := other.Campaign(t.Context(), campaign.ID); err != nil || got.Revision != campaign.Revision+2 {
				t.Errorf("got revision %d after %d, and %v", got.Revision, campaign.Revision, err)
			}
		})
	}
}

func TestAnIdleConnectionThatFellSilentIsReplaced(t *testing.T) {
	t.Parallel()
	relay := daemon.StartRelay(t, testenv.PostgresURL(t))
	db := openPostgres(t, relay.URL)
	relay.FailOver()
	time.Sleep(1100 * time.Millisecond) // pgx keeps its own time
	testenv.Must(t, ends(t, "the query ends", func() error {
		_, err := db.Campaigns(t.Context())
		return err
	}))
}

func TestClosingDoesNotWaitForASilentConnection(t *testing.T) {
	t.Parallel()
	relay := daemon.StartRelay(t, testenv.PostgresURL(t))
	db := openPostgres(t, relay.URL)
	hangInQuery(t, db, relay.Pause)
	time.Sleep(100 * time.Millisecond) // for the query to go out; if it hasn't, closing is only easier
	_ = ends(t, "the database closes", db.Close)
}

func TestAServerCutsSilentConnectionsAndIsNotLockedOutByItsOwn(t *testing.T) {
	t.Parallel()
	address := testenv.PostgresURL(t)
	relay := daemon.StartRelay(t, address)
	db := openPostgres(t, relay.URL)
	kept := keep(t, db, false)
	holder := serversLockHolder(t, address)
	before := holder()
	if err := hangInQuery(t, db, relay.FailOver)(); !store.IsOutage(err) {
		t.Errorf("the query ended with %v, want an outage", err)
	}
	testenv.Eventually(t, "the place is taken again", func() bool {
		now := holder()
		return len(kept) > 0 || now != 0 && now != before
	})
	if _, err := openPostgres(t, address).Join(t.Context(), true); !errors.Is(err, store.ErrOtherServer) || len(kept) > 0 {
		t.Errorf("a second server got %v, and the first stopped %d times", err, len(kept))
	}
}

func TestAServerWhosePlaceWasTakenIsToldSo(t *testing.T) {
	t.Parallel()
	address := testenv.PostgresURL(t)
	relay := daemon.StartRelay(t, address)
	kept, holder := keep(t, openPostgres(t, relay.URL), false), serversLockHolder(t, address)
	relay.Stop()
	testenv.Eventually(t, "the place is free", func() bool { return holder() == 0 })
	keep(t, openPostgres(t, address), false)
	relay.Resume()
	if err := ends(t, "the first server comes back", func() error { return <-kept }); !errors.Is(err, store.ErrOtherServer) {
		t.Errorf("got %v, want ErrOtherServer", err)
	}
}

// serversLockHolder returns a function that finds the session of a server without shared boards, or 0.
func serversLockHolder(t *testing.T, address string) func() int {
	conn, err := pgx.Connect(t.Context(), address)
	testenv.Must(t, err)
	t.Cleanup(func() { _ = conn.Close(context.WithoutCancel(t.Context())) })
	return func() (pid int) {
		testenv.Must(t, conn.QueryRow(t.Context(), `
			SELECT coalesce(max(pid), 0) FROM pg_locks
			WHERE locktype = 'advisory' AND objid = hashtext('daka servers ' || current_schema())::oid
			  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`).Scan(&pid))
		return pid
	}
}
