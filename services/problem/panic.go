package problem

import (
	"fmt"
	"runtime/debug"
)

// CatchPanic, when deferred, turns a panic into an unexpected error that holds the stack.
func CatchPanic(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
	}
}
