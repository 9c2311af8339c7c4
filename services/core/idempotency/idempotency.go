// Package idempotency carries a form out at most once, however often it is sent and to whichever server. Start at
// Service.Do.
//
// A hash of the form is its idempotency key. A receipt under that key is written in the first transaction of the form's
// work, so no crash can separate the two, and a form that is refused without writing costs no write. The reply is added
// afterwards.
package idempotency

import (
	"context"
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"sync/atomic"
	"time"

	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

const (
	// waitTimeout is how long after a form's last write a repeat still waits for its reply.
	waitTimeout  = 15 * time.Second
	pollInterval = 50 * time.Millisecond
	longestWork  = 10 * time.Minute
	saveTimeout  = 5 * time.Second
)

// Service keeps the receipts of forms.
type Service struct {
	DB   *store.DB
	Keys *secret.Keys
	Now  func() time.Time
}

// Work carries a form out, and returns its reply. If it refuses the form, it returns a nil reply or a problem. Its writes
// must use ctx. Once writing reports true, no duplicate request can take its place.
type Work func(ctx context.Context, writing func() bool) (reply []byte, err error)

// Do runs work, unless another request with the same form has already written something. It then returns that request's
// reply, and the caller must discard any response that work has prepared.
//
// The form must hold a random token. The form is never stored, and it is the only key that decrypts the stored reply.
func (s *Service) Do(ctx context.Context, form string, work Work) (earlier []byte, err error) {
	r := &request{Service: s, name: rand.Text(), id: s.Keys.Hash("form id", form), cipher: s.Keys.Cipher("form reply", form)}
	if earlier, err := r.awaitEarlier(ctx); earlier != nil || err != nil {
		return earlier, err
	}
	reply, failure := r.run(ctx, work)
	if failure != nil && (problem.All(failure) == nil || problem.Is(failure, problem.Unavailable)) {
		return nil, failure // a commit may have succeeded, so keep the receipt
	}
	if r.writing.Load() && r.saveReply(ctx, reply) {
		return nil, failure
	}
	// This request wrote nothing, perhaps because of what a concurrent duplicate had just done. If so, return the duplicate's
	// reply.
	if earlier, err := r.awaitEarlier(ctx); earlier != nil || err != nil {
		return earlier, err
	}
	if r.overtaken.Load() { // a duplicate took the receipt first, but was then refused
		return s.Do(ctx, form, work)
	}
	return nil, failure
}

// request is one sending of a form.
type request struct {
	*Service
	name      string // random; tells this request's receipt from a duplicate's
	id        []byte // the idempotency key
	cipher    cipher.AEAD
	writing   atomic.Bool // this request holds the receipt
	overtaken atomic.Bool // a duplicate took the receipt first
}

// awaitEarlier waits for the reply to an earlier request with the same form. It returns nil if the form has no receipt.
func (r *request) awaitEarlier(ctx context.Context) ([]byte, error) {
	for {
		receipt, err := r.DB.Receipt(ctx, r.id, r.Now())
		switch {
		case errors.Is(err, store.ErrNotFound):
			return nil, nil
		case err != nil:
			return nil, err
		case len(receipt.Reply) > 0:
			return r.cipher.Open(nil, nil, receipt.Reply, nil)
		case receipt.Answered:
			return nil, problem.New(problem.Conflict, "form_done_before")
		case r.Now().Sub(time.UnixMilli(receipt.WrittenAt)).Abs() > waitTimeout:
			return nil, errUnanswered()
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pollInterval):
		}
	}
}

func errUnanswered() error { return problem.New(problem.Conflict, "form_unanswered") }

// run calls work, taking the receipt in each of its transactions. A disconnect cancels work only until its first write: a
// second tap disconnects the first request, and will then ask for its reply.
func (r *request) run(sender context.Context, work Work) ([]byte, error) {
	deadline, limited := sender.Deadline()
	if !limited {
		deadline = time.Now().Add(longestWork)
	}
	ctx, cancel := context.WithDeadline(context.WithoutCancel(sender), deadline)
	defer cancel()
	outliveSender := context.AfterFunc(sender, cancel)
	defer outliveSender()

	return work(store.WithPrelude(ctx, func(ctx context.Context, tx *store.Tx) error {
		held, err := tx.HoldReceipt(ctx, r.id, r.name, r.Now())
		if err != nil {
			return err
		}
		if !held {
			r.overtaken.Store(true)
			return errUnanswered()
		}
		outliveSender()
		r.writing.Store(true)
		return nil
	}), r.writing.Load)
}

// saveReply adds the reply to the receipt, or drops the receipt if reply is nil. It reports whether this request's own
// outcome stands. It does if the database fails now, since no other request could then learn the outcome.
func (r *request) saveReply(ctx context.Context, reply []byte) (stands bool) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
	defer cancel()
	err := r.DB.Write(ctx, func(tx *store.Tx) (err error) {
		if reply == nil {
			return tx.DropReceipt(ctx, r.id, r.name)
		}
		stands, err = tx.AnswerReceipt(ctx, r.id, r.name, r.cipher.Seal(nil, nil, reply, nil))
		return err
	})
	return stands || err != nil
}

// WithoutWrites returns a context for a form that has no idempotency key. Its writes are rolled back, and fail with reason.
func WithoutWrites(ctx context.Context, reason error) context.Context {
	return store.WithRollback(ctx, reason)
}
