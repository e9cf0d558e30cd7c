package browsermgr

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"time"

	"browserd/internal/fault"
)

// Handover is an agent's request that a person take a context over.
type Handover struct {
	// Key opens the live view of this one context until the request ends.
	Key     string
	Reason  string
	Expires time.Time
	Done    bool
}

// Open reports whether the request still waits for a person.
func (h Handover) Open() bool { return h.Key != "" && !h.Done && time.Now().Before(h.Expires) }

// RequestHuman opens a request, which replaces any earlier one.
func (c *Context) RequestHuman(reason string, validFor time.Duration) Handover {
	defer c.Changed.Broadcast()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.handover = Handover{Key: rand.Text(), Reason: reason, Expires: time.Now().Add(validFor)}
	return c.handover
}

// Handover returns the latest request, which has no Key if there never was one.
func (c *Context) Handover() Handover {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.handover
}

// FinishHandover saves what the person did, and then tells the agent that they are done.
func (c *Context) FinishHandover(ctx context.Context, release func()) {
	if _, err := c.flush(ctx); err == nil {
		_ = c.link.Save() // The checkpoint loop tries again and reports a failure.
	}
	release()
	defer c.Changed.Broadcast()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.handover.Done = c.handover.Done || c.handover.Open()
}

// Opens reports whether key is that of the context's open request.
func (c *Context) Opens(key string) bool {
	request := c.Handover()
	return request.Open() && subtle.ConstantTimeCompare([]byte(request.Key), []byte(key)) == 1
}

// ContextOfKey returns the context whose open request has that key, or nil.
func (m *Manager) ContextOfKey(key string) *Context {
	for _, c := range m.all() {
		if c.Opens(key) {
			return c
		}
	}
	return nil
}

// Wake makes the context live without using it.
func (c *Context) Wake(ctx context.Context) error {
	err := c.acquire(ctx)
	if err == nil {
		c.Release()
	}
	return err
}

// TakeControl gives the context to one person, and keeps it awake, until release is called.
func (c *Context) TakeControl(ctx context.Context) (release func(), err error) {
	if err := c.acquire(ctx); err != nil {
		return nil, err
	}
	if !c.slot.SetPinned(true) {
		c.Release()
		return nil, fault.New(fault.Busy, "someone else has control of this context").WithHint("Wait until they hand it back.")
	}
	c.Changed.Broadcast()
	return func() {
		c.slot.SetPinned(false)
		c.Release()
		c.Changed.Broadcast()
	}, nil
}

// Controlled returns the error for an action while a person has control, and nil otherwise.
func (c *Context) Controlled() error {
	if !c.slot.Pinned() {
		return nil
	}
	return fault.New(fault.Busy, "a person has control of context %q", c.Name).
		WithHint("Call human.wait, which returns when they are done. You may still look at the page.").With("retry_after", 2000)
}
