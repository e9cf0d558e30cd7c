// Package syncx holds small concurrency helpers that the standard library lacks.
package syncx

import (
	"context"
	"fmt"
	"runtime/debug"
)

// Result is how a call ended. A panic becomes an error that includes the stack.
type Result[T any] struct {
	Value T
	Err   error
}

// Go runs a call that may panic or never return on a goroutine of its own. The channel is
// buffered, so nobody has to receive the result.
func Go[T any](call func() (T, error)) <-chan Result[T] {
	result := make(chan Result[T], 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				result <- Result[T]{Err: fmt.Errorf("panic: %v\n%s", cause, debug.Stack())}
			}
		}()
		value, err := call()
		result <- Result[T]{value, err}
	}()
	return result
}

// Run starts a call with Go and waits until it returns or ctx ends.
func Run[T any](ctx context.Context, call func() (T, error)) (none T, err error) {
	select {
	case got := <-Go(call):
		return got.Value, got.Err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
