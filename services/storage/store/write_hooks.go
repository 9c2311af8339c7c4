package store

import "context"

type preludeKey struct{}

// WithPrelude returns a context in which every Write begins with prelude, and fails if that does.
func WithPrelude(ctx context.Context, prelude func(context.Context, *Tx) error) context.Context {
	return context.WithValue(ctx, preludeKey{}, prelude)
}

type rollbackKey struct{}

// WithRollback returns a context in which no Write commits. Each Write still runs its work, and then fails with reason. So the work's
// own refusal, such as a lack of permission, takes precedence.
func WithRollback(ctx context.Context, reason error) context.Context {
	return context.WithValue(ctx, rollbackKey{}, reason)
}

// withHooks adds to work what WithPrelude or WithRollback asked for.
func withHooks(ctx context.Context, work func(*Tx) error) func(*Tx) error {
	if reason, ok := ctx.Value(rollbackKey{}).(error); ok {
		return func(tx *Tx) error {
			if err := work(tx); err != nil {
				return err
			}
			return reason
		}
	}
	prelude, ok := ctx.Value(preludeKey{}).(func(context.Context, *Tx) error)
	if !ok {
		return work
	}
	return func(tx *Tx) error {
		if err := prelude(ctx, tx); err != nil {
			return err
		}
		return work(tx)
	}
}
