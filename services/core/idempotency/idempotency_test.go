package idempotency_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"daka/services/domain/model"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

// addLine is work that leaves a trace each time that it commits.
func addLine(ctx context.Context, app *apptest.App) error {
	return app.DB.Audit(ctx, model.AuditEntry{Action: "tried"})
}

func wantLines(app *apptest.App, want int) {
	app.T.Helper()
	log, err := app.DB.AuditLog(app.Ctx, store.AuditFilter{Action: "tried"}, 1)
	if app.Must(err); len(log.Items) != want {
		app.T.Fatalf("the work was done %d times, want %d", len(log.Items), want)
	}
}

// send returns the reply that the sender gets, whether it is this request's or an earlier one's.
func send(ctx context.Context, app *apptest.App, reply string) (string, error) {
	earlier, err := app.Idempotency.Do(ctx, "form", func(ctx context.Context, _ func() bool) ([]byte, error) {
		if err := addLine(ctx, app); err != nil {
			return nil, err
		}
		return []byte(reply), nil
	})
	return cmp.Or(string(earlier), reply), err
}

func TestTwinsOnTwoServersShareOneOutcome(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		servers, replies := []*apptest.App{app, app.Another(t)}, make([]string, 8)
		var twins errgroup.Group
		for i := range replies {
			twins.Go(func() (err error) {
				replies[i], err = send(app.Ctx, servers[i%2], fmt.Sprint("reply ", i))
				return err
			})
		}
		app.Must(twins.Wait())
		if wantLines(app, 1); len(slices.Compact(replies)) != 1 {
			t.Errorf("got %q", replies)
		}
	})
}

func TestWorkOutlivesItsSenderOnlyOnceItWrites(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		t.Run("before it writes, it is cancelled", func(t *testing.T) {
			sender, leave := context.WithCancel(app.Ctx)
			_, err := app.Idempotency.Do(sender, "form", func(ctx context.Context, _ func() bool) ([]byte, error) {
				leave()
				<-ctx.Done()
				return nil, addLine(ctx, app)
			})
			if !errors.Is(err, context.Canceled) {
				t.Fatalf("got %v", err)
			}
		})
		app.Case(t, "once it has written, it runs to its end", func(t *testing.T) {
			sender, leave := context.WithCancel(app.Ctx)
			_, err := app.Idempotency.Do(sender, "form", func(ctx context.Context, _ func() bool) ([]byte, error) {
				app.Must(addLine(ctx, app))
				leave()
				return []byte("first"), addLine(ctx, app)
			})
			app.Must(err)
			if reply, err := send(app.Ctx, app, "second"); reply != "first" || err != nil {
				t.Errorf("got %q, %v", reply, err)
			}
			wantLines(app, 2)
		})
	})
}

func TestAFailureAfterTheCommitIsNeverRepeatedAndOneBeforeItIs(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		lost := errors.New("the connection was lost")
		app.Case(t, "a rollback leaves the form open, and a commit closes it", func(t *testing.T) {
			for _, work := range []func(context.Context) error{
				func(ctx context.Context) error { return app.DB.Write(ctx, func(*store.Tx) error { return lost }) },
				func(ctx context.Context) error { return errors.Join(addLine(ctx, app), lost) },
			} {
				_, err := app.Idempotency.Do(app.Ctx, "form", func(ctx context.Context, _ func() bool) ([]byte, error) { return nil, work(ctx) })
				if !errors.Is(err, lost) {
					t.Fatalf("got %v", err)
				}
			}
			app.Clock.Advance(time.Minute)
			_, err := send(app.Ctx, app, "again")
			apptest.Refused(t, err, "form_unanswered")
			wantLines(app, 1)
		})
		app.Case(t, "the form is forgotten after a month", func(*testing.T) {
			app.Clock.Advance(31 * 24 * time.Hour)
			app.Must(app.DB.Write(app.Ctx, func(tx *store.Tx) error { return tx.Sweep(app.Ctx, app.Now()) }))
			_, err := send(app.Ctx, app, "a month later")
			app.Must(err)
			wantLines(app, 2)
		})
	})
}
