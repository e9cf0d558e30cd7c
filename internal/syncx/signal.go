package syncx

import (
	"context"
	"sync"
)

// Signal lets goroutines wait for a condition on shared state without polling. Whoever changes
// the state calls Broadcast afterwards. The zero value is ready to use.
type Signal struct {
	mu   sync.Mutex
	next chan struct{}
}

// Broadcast wakes every goroutine that is waiting.
func (s *Signal) Broadcast() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next != nil {
		close(s.next)
		s.next = nil
	}
}

// Next returns a channel that the next Broadcast closes. Call it before reading the state.
func (s *Signal) Next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next == nil {
		s.next = make(chan struct{})
	}
	return s.next
}

// Until waits for holds to return true. It returns false if ctx ends first.
func (s *Signal) Until(ctx context.Context, holds func() bool) bool {
	for {
		changed := s.Next()
		if holds() {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}
