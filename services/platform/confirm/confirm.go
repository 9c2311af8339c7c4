// Package confirm ties a confirmation to the preview that its sender saw.
//
// A preview carries a Digest of its input and of the effect that it shows. The use case works the effect out
// again once nothing can change it, and calls Answer.Check with the new digest before it writes.
package confirm

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"

	"daka/services/platform/problem"
)

// Field is the name under which a form carries its Digest.
const Field = "_confirm"

// Digest is a hash of what the reader of a preview agrees to.
type Digest string

// DigestOf hashes values that hold no pointers. Leave out figures that every check-in moves,
// or nobody could confirm on a busy evening.
func DigestOf(values ...any) Digest {
	sum := sha256.New()
	for _, value := range values {
		fmt.Fprintf(sum, "%#v\n", value)
	}
	return Digest(hex.EncodeToString(sum.Sum(nil)[:16]))
}

// Answer is what a caller has agreed to. The zero Answer agrees to nothing.
type Answer struct {
	digest   Digest
	anything bool
}

// To agrees to the preview that had a digest.
func To(digest Digest) Answer { return Answer{digest: digest} }

// Anything agrees to any effect. It is for commands, which have no preview to return from.
func Anything() Answer { return Answer{anything: true} }

// The refusals of Check.
var (
	ErrUnseen  error = problem.New(problem.Conflict, "preview_unseen")
	ErrChanged error = problem.New(problem.Conflict, "preview_changed")
)

// Check refuses unless the answer agrees to what would happen now.
func (a Answer) Check(now Digest) error {
	switch {
	case a.anything:
		return nil
	case a.digest == "":
		return ErrUnseen
	case a.digest != now:
		return ErrChanged
	default:
		return nil
	}
}

// Needed reports whether err is a refusal from Check. The caller should then show an up-to-date preview.
func Needed(err error) bool { return errors.Is(err, ErrUnseen) || errors.Is(err, ErrChanged) }
