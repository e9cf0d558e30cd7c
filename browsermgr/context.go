package browsermgr

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"browserd/browsermgr/capture"
	"browserd/browsermgr/checkpoint"
	"browserd/internal/bell"
	"browserd/internal/fault"
	"browserd/internal/ring"
)

const maxHeldNotices = 10

// Context is one isolated identity in the browser, with its tabs and its logs.
type Context struct {
	Owner, Name string
	Console     capture.Console
	Network     *capture.Network
	Calls       *ring.Ring[LoggedCall]
	Downloads   Downloads
	// Changed is rung when anything about the context's tabs, pages, requests or calls changes.
	Changed bell.Bell

	manager *Manager
	// chosenProfile is set if context.create named the profile.
	chosenProfile bool
	refs          refTable
	jar           checkpoint.Jar
	persistence   persistence
	rules         ruleBook
	recordings    recordings
	// heardAt is when a page of the context last made a request, in Unix nanoseconds.
	heardAt atomic.Int64
	// controlled is set while a person has control.
	controlled atomic.Bool
	// opening admits one caller at a time to the making of a session or a first tab.
	opening *queue
	// prepared is guarded by opening.
	prepared bool

	mu      sync.Mutex
	options Options
	session *session
	closed  bool
	// begun is set once the context has been live. Until then profile is only the one that was asked for.
	begun   bool
	profile string
	// saved is set while the context has the profile itself, and not a copy of it.
	saved  bool
	users  int
	usedAt time.Time
	// drowsy is set while the context falls asleep, and closed when it has.
	drowsy   chan struct{}
	tabs     []*Tab
	active   *Tab
	lastTab  int
	notices  []string
	handover Handover
}

func newContext(m *Manager, owner, name string, options Options, profile string) *Context {
	return &Context{
		Owner: owner, Name: name, Console: capture.NewConsole(), Network: capture.NewNetwork(), Calls: newCallLog(),
		manager: m, options: options, profile: profile, chosenProfile: profile != "", opening: newQueue(), usedAt: time.Now(),
	}
}

var errClosedBefore = fault.New(fault.NoContext, "the context was closed as the call began").WithHint("Call again.")

// acquire makes the context live and counts the caller as a user of it.
func (c *Context) acquire(ctx context.Context) error {
	c.mu.Lock()
	c.users++
	drowsy := c.drowsy
	c.mu.Unlock()
	var err error
	if drowsy != nil {
		select {
		case <-drowsy:
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	if c.Closed() {
		err = errClosedBefore
	}
	if err == nil {
		_, err = c.liveSession(ctx)
	}
	if err == nil {
		return nil
	}
	c.Release()
	c.mu.Lock()
	stillborn := !c.begun && c.users == 0
	c.mu.Unlock()
	if stillborn {
		c.discard()
	}
	return err
}

// discard removes a context that could not be made, and leaves its profile as it was.
func (c *Context) discard() {
	if c.onDisk() && c.chosenProfile {
		c.manager.profiles.Unbind(c.Owner, c.Name)
	}
	_ = c.tie(nil)
	c.manager.remove(c)
	ctx, cancel := context.WithTimeout(context.Background(), causeGrace)
	defer cancel()
	c.close(ctx)
}

// Release ends the use that Manager.Acquire began.
func (c *Context) Release() {
	c.mu.Lock()
	c.users--
	c.usedAt = time.Now()
	c.mu.Unlock()
	c.manager.placesChanged.Ring()
}

// lastActivity is when the context was last called or last made a request.
func (c *Context) lastActivity() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	if heard := time.Unix(0, c.heardAt.Load()); heard.After(c.usedAt) && time.Since(c.usedAt) < time.Minute {
		return heard // A page that polls for ever does not keep its context active.
	}
	return c.usedAt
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
	if err := c.prepare(ctx); err != nil {
		return nil, err
	}
	if err := c.manager.takePlace(ctx, c); err != nil {
		return nil, err
	}
	s, err := c.openSession(ctx)
	if fault.Is(err, fault.Crashed) { // Nothing of the call has been done yet, so the next browser will do as well.
		s, err = c.openSession(ctx)
	}
	if err != nil {
		c.manager.freePlace(c, nil)
		return nil, err
	}
	c.mu.Lock()
	closed := c.closed
	if !closed {
		c.session, c.begun, c.options.StorageState = s, true, nil
	}
	c.mu.Unlock()
	if closed {
		s.close(ctx, c.closedError())
		c.manager.freePlace(c, nil)
		return nil, c.closedError()
	}
	go s.keep()
	return s, nil
}

// prepare fills a new context from its storage_state or its profile: the one asked for, the one that it had before a restart, or default_profile.
func (c *Context) prepare(ctx context.Context) error {
	if c.prepared {
		return nil
	}
	profile, seed := c.Profile(), c.Options().StorageState
	if seed != nil {
		var state checkpoint.State
		_ = json.Unmarshal(seed, &state) // The browser judges it.
		c.jar.SetCookies(state.Cookies)
		c.jar.SetOrigins(state.Origins, time.Now())
		c.manager.profiles.Unbind(c.Owner, c.Name) // An earlier context of this name must not come back in its stead.
	} else if profile == "" {
		profile = c.manager.homeProfile(c.Owner, c.Name)
	}
	if profile != "" {
		if err := c.manager.reclaim(ctx, c.Owner, c.Name, profile); err != nil {
			return err
		}
		if err := c.loadProfile(profile); err != nil {
			return err
		}
	}
	c.prepared = true
	return nil
}

// Closed reports whether the context has ended for good.
func (c *Context) Closed() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.closed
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
	c.recordings.discard()
	c.manager.freePlace(c, nil)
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
