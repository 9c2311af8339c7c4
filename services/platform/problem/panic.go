package problem

import (
	"fmt"
	"runtime/debug"
)

// CatchPanic turns a panic into an unexpected error that holds the stack. It must be deferred.
func CatchPanic(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
	}
}
