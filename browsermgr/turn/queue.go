// Package turn makes concurrent callers take turns, with a bound on how many may wait.
package turn

import (
	"context"
	"errors"
	"sync/atomic"

	"browserd/internal/fault"
)

const maxQueued = 128

// Queue admits one caller at a time, in order of arrival.
type Queue struct {
	turn    chan struct{}
	waiting atomic.Int32
}

// NewQueue returns an empty queue.
func NewQueue() *Queue { return &Queue{turn: make(chan struct{}, 1)} }

// Waiting counts the callers that are waiting for their turn.
func (q *Queue) Waiting() int { return int(q.waiting.Load()) }

// Enter waits for the caller's turn, which lasts until it calls leave.
func (q *Queue) Enter(ctx context.Context) (leave func(), err error) {
	defer q.waiting.Add(-1)
	if q.waiting.Add(1) > maxQueued {
		return nil, fault.New(fault.Busy, "%d calls are already waiting for this tab", maxQueued).
			WithHint("Wait for earlier calls, or spread the work over tabs or contexts.").With("retry_after", 1000)
	}
	select {
	case q.turn <- struct{}{}:
		if ctx.Err() == nil {
			return func() { <-q.turn }, nil
		}
		<-q.turn
	case <-ctx.Done():
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil, fault.New(fault.Timeout, "the call reached its time-out while an earlier call was using the tab; it did nothing").
			WithHint("Wait for the earlier call, cancel it, or use another tab.")
	}
	return nil, ctx.Err()
}
