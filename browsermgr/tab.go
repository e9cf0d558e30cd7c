package browsermgr

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"browserd/browsermgr/checkpoint"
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
	// storage mirrors the tab's session storage.
	storage checkpoint.Storage

	// These are guarded by the context's lock. page is nil for a tab from a profile until it is used.
	page  *Page
	place place
	// strikes counts the crashes and hangs of the tab's pages since a call last succeeded on it.
	strikes int
	// servedAt is when a call last succeeded on it.
	servedAt time.Time
}

// addTab must be called with the lock held.
func (c *Context) addTab(page *Page) *Tab {
	c.lastTab++
	tab := &Tab{ID: "t" + strconv.Itoa(c.lastTab), Number: c.lastTab, context: c, calls: newQueue(), reopening: newQueue(), page: page}
	tab.place.URL = blankPage
	if page != nil {
		page.tab.Store(tab)
		tab.place.URL = page.State().URL
	}
	c.tabs = append(c.tabs, tab)
	if c.active == nil {
		c.active = tab
	}
	return tab
}

func (c *Context) adoptPopup(page *Page) {
	c.mu.Lock()
	full := len(c.tabs) >= c.manager.cfg.MaxTabs
	if !full && !page.life.over() {
		page.popup.Store(true)
		c.addTab(page)
		go func() { _ = page.catchUp() }()
	}
	c.mu.Unlock()
	if full {
		c.notify("A pop-up was closed, because the context has its %d tabs (max_tabs).", c.manager.cfg.MaxTabs)
		go page.close(context.Background(), c.tooManyTabs())
	}
}

func (c *Context) tooManyTabs() error {
	return fault.New(fault.Busy, "context %q has %d tabs, the limit of max_tabs", c.Name, c.manager.cfg.MaxTabs).
		WithHint("Close one with tab.close.").With("retry_after", 1000)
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
		tab, err := c.firstTab(ctx)
		if fault.Is(err, fault.Crashed) { // The browser's death had not been reported yet.
			return c.firstTab(ctx)
		}
		return tab, err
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
	page, err := s.stockedPage(ctx, nil, blankPage)
	if err != nil {
		return nil, err
	}
	defer c.Changed.Ring()
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.tabs) >= c.manager.cfg.MaxTabs {
		go page.close(context.Background(), c.tooManyTabs())
		return nil, c.tooManyTabs()
	}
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
		if c.active = other; t.page != nil && other.page != nil && other.page == t.page.opener {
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
		if outcome == nil {
			t.context.mu.Lock()
			if t.strikes, t.servedAt = 0, time.Now(); t.page != nil {
				t.page.served.Store(true)
			}
			t.context.mu.Unlock()
		}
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

// Page returns the tab's page, ready for use. If it has ended, the tab is loaded again.
func (t *Tab) Page(ctx context.Context) (*Page, error) { return t.livePage(ctx, recheckPatience, true) }

// PageInTurn is Page for a caller that has the tab's turn, and so could do nothing with a page that does not answer.
func (t *Tab) PageInTurn(ctx context.Context) (*Page, error) {
	return t.livePage(ctx, deathPatience, true)
}

// PageToLeave is Page for a caller that is about to navigate: a page that has ended is not loaded again, and one that hangs is freed.
func (t *Tab) PageToLeave(ctx context.Context) (*Page, error) {
	return t.livePage(ctx, recheckPatience, false)
}

const (
	// A page is asked before a call uses it, so that a death that has not been reported yet
	// is mended instead of failing the call. Only a call within recheckAfter of the last is spared that.
	recheckAfter    = 5 * time.Millisecond
	recheckPatience = 300 * time.Millisecond
	// deathPatience is how long a busy machine may take to report a death.
	deathPatience = 3 * time.Second
)

func (t *Tab) livePage(ctx context.Context, patience time.Duration, load bool) (*Page, error) {
	t.context.mu.Lock()
	page, servedAt := t.page, t.servedAt
	t.context.mu.Unlock()
	if page != nil && !page.life.over() {
		if err := page.attached(ctx); err != nil {
			return nil, err
		}
		if time.Since(servedAt) > recheckAfter && !page.State().Navigating && !page.responsive(ctx, patience) {
			if errors.Is(ctx.Err(), context.DeadlineExceeded) {
				return nil, fault.New(fault.Timeout, "the page of tab %s was still busy at the time-out; the call did nothing", t.ID).
					WithHint("Call again: a script that keeps the page busy is being stopped.")
			}
			if !load {
				t.unstick(ctx)
			}
		}
		if !page.life.over() {
			return page, nil
		}
	}
	leave, err := t.reopening.enter(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	if page := t.Current(); page != nil && !page.life.over() {
		return page, nil
	}
	page, err = t.reopen(ctx, load)
	if fault.Is(err, fault.Crashed) && !t.context.Live() { // Nothing of the call has been done yet, so the next browser will do as well.
		return t.reopen(ctx, load)
	}
	return page, err
}

// Recover frees the tab without waiting for its queue. With replace, or if nothing
// milder works, its page is closed, to be loaded again. It reports whether that was done.
func (t *Tab) Recover(ctx context.Context, replace bool) (replaced bool) {
	page := t.Current()
	if page == nil {
		return true
	}
	if !replace {
		t.unstick(ctx)
	} else {
		page.close(ctx, fault.New(fault.Cancelled, "the page of tab %s was replaced by tab.recover", t.ID).WithHint("Call again if the work is still wanted."))
	}
	return page.life.over()
}

// Place returns the tab's URL and title as they were last known.
func (t *Tab) Place() (url, title string) {
	t.context.mu.Lock()
	page, where := t.page, t.place
	t.context.mu.Unlock()
	if page == nil {
		return where.URL, ""
	}
	state := page.State()
	return state.URL, state.Title
}
