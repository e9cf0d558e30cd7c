// Package apart runs calls that may panic or never return on goroutines of their own.
package apart

import (
	"context"
	"fmt"
	"runtime/debug"
)

// Answer is how a call ended. A panic is an error with its stack.
type Answer[T any] struct {
	Value T
	Err   error
}

// Start begins a call. Nobody need wait for its answer.
func Start[T any](call func() (T, error)) <-chan Answer[T] {
	answered := make(chan Answer[T], 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				answered <- Answer[T]{Err: fmt.Errorf("panic: %v\n%s", cause, debug.Stack())}
			}
		}()
		value, err := call()
		answered <- Answer[T]{value, err}
	}()
	return answered
}

// Run makes a call, and gives up on it when ctx ends.
func Run[T any](ctx context.Context, call func() (T, error)) (none T, err error) {
	select {
	case got := <-Start(call):
		return got.Value, got.Err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
