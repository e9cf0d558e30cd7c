// Package bell lets goroutines wait for a condition on shared state without polling.
package bell

import (
	"context"
	"sync"
)

// Bell is rung after each change of the state that it stands for. The zero value is ready.
type Bell struct {
	mu   sync.Mutex
	next chan struct{}
}

// Ring wakes everyone who is waiting.
func (b *Bell) Ring() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next != nil {
		close(b.next)
		b.next = nil
	}
}

// Next returns a channel that the next Ring closes. Take it before reading the state.
func (b *Bell) Next() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next == nil {
		b.next = make(chan struct{})
	}
	return b.next
}

// Until waits for holds to return true, and reports false if ctx ended first.
func (b *Bell) Until(ctx context.Context, holds func() bool) bool {
	for {
		rung := b.Next()
		if holds() {
			return true
		}
		select {
		case <-rung:
		case <-ctx.Done():
			return false
		}
	}
}
