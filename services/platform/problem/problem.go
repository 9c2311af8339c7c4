// Package problem describes failures that a user can understand and act on.
// A problem carries a message key, not a sentence, so that each reader gets their own language.
package problem

import (
	"errors"
	"fmt"
	"strings"
)

// Kind is the broad cause of a problem. Handlers map each kind to one HTTP status.
type Kind int

// The kinds of problem.
const (
	Invalid Kind = iota + 1
	SignedOut
	Forbidden
	NotFound
	Conflict
	TooLarge
	TooMany
	Unavailable
)

// Problem is one failure.
type Problem struct {
	Kind  Kind
	Key   string // names a message under "error." in the catalogues
	Args  []any  // the message's values, as name, value, name, value
	Field string // the form field at fault, if any
	Sheet string // with Row, the place in an uploaded file, if any
	Row   int
}

// New returns a problem. Args alternate names and values.
func New(kind Kind, key string, args ...any) *Problem {
	return &Problem{Kind: kind, Key: key, Args: args}
}

// InField returns a problem with the value of one form field.
func InField(field, key string, args ...any) *Problem {
	return &Problem{Kind: Invalid, Key: key, Args: args, Field: field}
}

// At returns a copy of the problem, placed in a file.
func (p *Problem) At(sheet string, row int) *Problem {
	placed := *p
	placed.Sheet, placed.Row = sheet, row
	return &placed
}

func (p *Problem) Error() string {
	if len(p.Args) == 0 {
		return p.Key
	}
	return fmt.Sprint(p.Key, p.Args)
}

// List gathers the problems of one form or file, so that all can be corrected at once.
type List []*Problem

// Add appends p unless it is nil.
func (l *List) Add(p *Problem) {
	if p != nil {
		*l = append(*l, p)
	}
}

// Err returns the list as an error, or nil if it is empty.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	return l
}

func (l List) Error() string {
	texts := make([]string, len(l))
	for i, p := range l {
		texts[i] = p.Error()
	}
	return strings.Join(texts, "; ")
}

// All returns the problems that err holds. It returns none for an unexpected error.
func All(err error) List {
	if list, ok := errors.AsType[List](err); ok {
		return list
	}
	if p, ok := errors.AsType[*Problem](err); ok {
		return List{p}
	}
	return nil
}

// Is reports whether err is a problem of the given kind.
func Is(err error, kind Kind) bool {
	list := All(err)
	return len(list) > 0 && list[0].Kind == kind
}
