package browsermgr

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"browserd/browsermgr/capture"
	"browserd/internal/bell"
	"browserd/internal/fault"
)

const maxHeldNotices = 10

// Context is one isolated identity in the browser, with its tabs and its logs.
type Context struct {
	Owner, Name string
	Console     capture.Console
	Network     *capture.Network
	// Changed is rung when anything about the context's tabs, pages or requests changes.
	Changed bell.Bell

	manager *Manager
	refs    refTable
	// opening admits one caller at a time to the making of a session or a first tab.
	opening *queue

	mu      sync.Mutex
	options Options
	session *session
	closed  bool
	users   int
	tabs    []*Tab
	active  *Tab
	lastTab int
	notices []string
}

func newContext(m *Manager, owner, name string, options Options) *Context {
	return &Context{
		Owner: owner, Name: name, Console: capture.NewConsole(), Network: capture.NewNetwork(),
		manager: m, options: options, opening: newQueue(),
	}
}

// acquire makes the context live and counts the caller as a user of it.
func (c *Context) acquire(ctx context.Context) error {
	c.mu.Lock()
	c.users++
	c.mu.Unlock()
	_, err := c.liveSession(ctx)
	if err != nil {
		c.Release()
	}
	return err
}

// Release ends the use that Manager.Acquire began.
func (c *Context) Release() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.users--
}

// Live reports whether the context is open in the browser.
func (c *Context) Live() bool { return c.currentSession() != nil }

func (c *Context) currentSession() *session {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.session == nil || c.session.life.over() {
		return nil
	}
	return c.session
}

func (c *Context) liveSession(ctx context.Context) (*session, error) {
	if s := c.currentSession(); s != nil {
		return s, nil
	}
	leave, err := c.opening.enter(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	if s := c.currentSession(); s != nil {
		return s, nil
	}
	s, err := c.openSession(ctx)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	closed := c.closed
	if !closed {
		c.session = s
	}
	c.mu.Unlock()
	if closed {
		s.close(ctx, c.closedError())
		return nil, c.closedError()
	}
	return s, nil
}

func (c *Context) closedError() error {
	return fault.New(fault.NoContext, "context %q was closed during the call", c.Name).WithHint("Call again to start a new context of that name.")
}

func (c *Context) close(ctx context.Context) {
	c.mu.Lock()
	c.closed = true
	s := c.session
	c.mu.Unlock()
	if s != nil {
		s.close(ctx, c.closedError())
	}
}

// Options returns the context's settings.
func (c *Context) Options() Options {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.options
}

// notify holds a notice for the context's next result. It must not quote a page.
func (c *Context) notify(format string, args ...any) {
	notice := fmt.Sprintf(format, args...)
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.notices) < maxHeldNotices && !slices.Contains(c.notices, notice) {
		c.notices = append(c.notices, notice)
	}
}

// TakeNotices returns what has happened to the context that its caller was not yet told.
func (c *Context) TakeNotices() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	notices := c.notices
	c.notices = nil
	return notices
}
