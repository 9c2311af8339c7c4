// Package editconflict keeps an edit form from undoing what was saved after the form was shown.
//
// The form carries a digest of each value that it showed. The use case calls Check with the stored
// values once it holds their lock. A form without digests, and a command, aren't checked.
package editconflict

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"net/url"
	"regexp"
	"strings"

	"daka/services/platform/problem"
)

// Field is the name under which a form carries its digests.
const Field = "_seen"

// Values are a record's values as its form shows them, by field name.
type Values = map[string]string

// Seen returns what a form that shows these values must send back in Field.
func Seen(shown Values) string {
	digests := url.Values{}
	for field, value := range shown {
		digests.Set(field, digest(value))
	}
	return digests.Encode()
}

// Editing returns the values plus their digests under Field, ready to fill a form.
func Editing(shown Values) Values {
	values := maps.Clone(shown)
	values[Field] = Seen(shown)
	return values
}

var wholeMinute = regexp.MustCompile(`^([\d-]{10}T\d\d:\d\d):00$`)

// digest ignores what browsers change in a value that nobody touched.
func digest(value string) string {
	value = strings.TrimSpace(strings.ReplaceAll(value, "\r\n", "\n"))
	sum := sha256.Sum256([]byte(wholeMinute.ReplaceAllString(value, "$1")))
	return hex.EncodeToString(sum[:6])
}

type formKey struct{}

// WithForm returns a context in which Check guards the saving of a posted form.
func WithForm(ctx context.Context, posted Values) context.Context {
	return context.WithValue(ctx, formKey{}, posted)
}

// Check returns a *Conflict if the context's form would overwrite a value that it didn't show.
// A missing value is an empty one.
func Check(ctx context.Context, stored Values) error {
	posted, _ := ctx.Value(formKey{}).(Values)
	if posted[Field] == "" {
		return nil
	}
	seen, err := url.ParseQuery(posted[Field])
	if err != nil {
		return problem.New(problem.Invalid, "bad_request")
	}
	fields := maps.Clone(stored)
	for field := range seen {
		fields[field] = stored[field]
	}

	conflict := &Conflict{Newer: Values{}, Merged: maps.Clone(posted)}
	overwrites := false
	for field, now := range fields {
		shown := digest("")
		if seen.Has(field) {
			shown = seen.Get(field)
		}
		if digest(now) == shown {
			continue
		}
		typed := digest(posted[field])
		conflict.Newer[field] = now
		if typed != digest(now) {
			overwrites = true
		}
		if typed == shown {
			conflict.Merged[field] = now
		}
	}
	if !overwrites {
		return nil
	}
	conflict.Merged[Field] = Seen(stored)
	return conflict
}

// Conflict is the error for a form that was shown before somebody else saved.
type Conflict struct {
	// Newer holds the values that were saved after the form was shown.
	Newer Values
	// Merged is the form to offer next: what its sender typed, and the newer values of the fields that they left unchanged.
	Merged Values
}

func (c *Conflict) Error() string { return c.Unwrap().Error() }

// Unwrap makes a conflict a problem like any other.
func (*Conflict) Unwrap() error { return problem.New(problem.Conflict, "form_stale") }
