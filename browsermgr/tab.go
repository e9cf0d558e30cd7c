package browsermgr

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"browserd/internal/fault"
)

// Tab is a place for a page. It keeps its id and its queue when its page is replaced.
type Tab struct {
	ID string
	// Number orders tabs by when they were opened.
	Number int

	context *Context
	// calls is the queue of the calls that use the page; reopening that of the callers who found it gone.
	calls, reopening *queue
	// page is guarded by the context's lock.
	page *Page
}

// addTab must be called with the lock held.
func (c *Context) addTab(page *Page) *Tab {
	c.lastTab++
	tab := &Tab{ID: "t" + strconv.Itoa(c.lastTab), Number: c.lastTab, context: c, calls: newQueue(), reopening: newQueue(), page: page}
	page.tab.Store(tab)
	c.tabs = append(c.tabs, tab)
	if c.active == nil {
		c.active = tab
	}
	return tab
}

func (c *Context) adoptPopup(page *Page) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !page.life.over() {
		page.popup.Store(true)
		c.addTab(page)
	}
}

// Tabs returns the tabs in order of opening, and the active one.
func (c *Context) Tabs() (tabs []*Tab, active *Tab) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.tabs), c.active
}

// LastTab returns the Number of the newest tab that there ever was.
func (c *Context) LastTab() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.lastTab
}

// Tab returns the tab with that id. For the empty id it returns the active tab,
// and opens one if there is none.
func (c *Context) Tab(ctx context.Context, id string) (*Tab, error) {
	tabs, active := c.Tabs()
	if id == "" {
		if active != nil {
			return active, nil
		}
		return c.firstTab(ctx)
	}
	ids := make([]string, len(tabs))
	for i, tab := range tabs {
		if ids[i] = tab.ID; tab.ID == id {
			return tab, nil
		}
	}
	return nil, fault.New(fault.NoPage, "context %q has no tab %q", c.Name, id).WithHint("Its tabs are: %s.", strings.Join(ids, ", "))
}

func (c *Context) firstTab(ctx context.Context) (*Tab, error) {
	s, err := c.liveSession(ctx)
	if err != nil {
		return nil, err
	}
	leave, err := c.opening.enter(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	if _, active := c.Tabs(); active != nil {
		return active, nil
	}
	return c.openTab(ctx, s)
}

// OpenTab opens a blank tab and makes it the active one.
func (c *Context) OpenTab(ctx context.Context) (*Tab, error) {
	s, err := c.liveSession(ctx)
	if err != nil {
		return nil, err
	}
	return c.openTab(ctx, s)
}

func (c *Context) openTab(ctx context.Context, s *session) (*Tab, error) {
	page, err := s.newPage(ctx)
	if err != nil {
		return nil, err
	}
	defer c.Changed.Ring()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.active = c.addTab(page)
	return c.active, nil
}

// Activate makes the tab the one that calls use by default.
func (t *Tab) Activate() {
	c := t.context
	defer c.Changed.Ring()
	c.mu.Lock()
	defer c.mu.Unlock()
	if slices.Contains(c.tabs, t) {
		c.active = t
	}
}

// remove takes the tab out of its context. If it was active, its opener or else the newest tab takes over.
func (t *Tab) remove() (wasActive bool) {
	c := t.context
	defer c.Changed.Ring()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.tabs = slices.DeleteFunc(c.tabs, func(other *Tab) bool { return other == t })
	if c.active != t {
		return false
	}
	c.active = nil
	for _, other := range c.tabs {
		if c.active = other; t.page != nil && other.page == t.page.opener {
			break
		}
	}
	return true
}

func (t *Tab) closedError() error {
	return fault.New(fault.NoPage, "tab %s was closed", t.ID).WithHint("tab.list shows the tabs that are open.")
}

// Close closes the tab at once, without waiting for its queue or asking its page.
func (t *Tab) Close(ctx context.Context) {
	t.remove()
	if page := t.Current(); page != nil {
		page.close(ctx, t.closedError())
	}
}

// Current returns the tab's latest page, which may have ended.
func (t *Tab) Current() *Page {
	t.context.mu.Lock()
	defer t.context.mu.Unlock()
	return t.page
}

// Enter waits for the caller's turn on the tab. The caller passes the outcome of
// its work to leave, which frees a page that has hung before the next turn begins.
func (t *Tab) Enter(ctx context.Context) (leave func(outcome error), err error) {
	next, err := t.calls.enter(ctx)
	if err != nil {
		return nil, err
	}
	return func(outcome error) {
		if outcome == nil || !cutShort(ctx, outcome) {
			next()
			return
		}
		go func() {
			defer next()
			t.unstick(context.WithoutCancel(ctx))
		}()
	}, nil
}

// Page returns the tab's page, ready for use, and opens a new one if it has ended.
func (t *Tab) Page(ctx context.Context) (*Page, error) {
	if page := t.Current(); page != nil && !page.life.over() {
		return page, page.attached(ctx)
	}
	leave, err := t.reopening.enter(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	if page := t.Current(); page != nil && !page.life.over() {
		return page, page.attached(ctx)
	}
	return t.reopen(ctx)
}

func (t *Tab) reopen(ctx context.Context) (*Page, error) {
	if tabs, _ := t.context.Tabs(); !slices.Contains(tabs, t) {
		return nil, t.closedError()
	}
	s, err := t.context.liveSession(ctx)
	if err != nil {
		return nil, err
	}
	page, err := s.newPage(ctx)
	if err != nil {
		return nil, err
	}
	page.tab.Store(t)
	t.context.mu.Lock()
	t.page = page
	t.context.mu.Unlock()
	t.context.notify("Tab %s lost its page and is blank now.", t.ID)
	return page, page.attached(ctx)
}

// Place returns the tab's URL and title as they were last known.
func (t *Tab) Place() (url, title string) {
	state := t.Current().State()
	return state.URL, state.Title
}
