package wire

import (
	"context"
	"encoding/json"
	"sync"

	"browserd/internal/fault"
	"browserd/methods/registry"
)

// ErrDraining refuses work during shutdown.
var ErrDraining = fault.New(fault.Busy, "the service is shutting down").
	WithHint("Call again once it has restarted.").With("retry_after", 1000)

// Calls runs methods for every front end, so that shutdown can wait for them.
type Calls struct {
	registry *registry.Registry
	running  sync.WaitGroup
	aborted  chan struct{}

	mu       sync.Mutex
	draining bool
}

// NewCalls returns a runner of the registry's methods.
func NewCalls(methods *registry.Registry) *Calls {
	return &Calls{registry: methods, aborted: make(chan struct{})}
}

// Call runs a method, unless the service is draining.
func (c *Calls) Call(ctx context.Context, caller registry.Caller, name string, params json.RawMessage) registry.Outcome {
	if !c.admit() {
		return registry.Outcome{Err: ErrDraining}
	}
	defer c.running.Done()
	ctx, cancel := Until(ctx, c.aborted)
	defer cancel()
	return c.registry.Call(ctx, caller, name, params)
}

func (c *Calls) admit() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.draining {
		c.running.Add(1)
	}
	return !c.draining
}

// Draining reports whether Drain has begun.
func (c *Calls) Draining() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.draining
}

// Drain refuses new calls and waits for the running ones, which it cancels when ctx ends. Call it once.
func (c *Calls) Drain(ctx context.Context) {
	c.mu.Lock()
	c.draining = true
	c.mu.Unlock()
	defer context.AfterFunc(ctx, func() { close(c.aborted) })()
	c.running.Wait()
}

// Until returns a context that also ends when done is closed.
func Until(ctx context.Context, done <-chan struct{}) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		select {
		case <-done:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}
