package browsermgr

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"browserd/browsermgr/checkpoint"
	"browserd/internal/fault"
)

const (
	// maxStrikes is how often in a row a tab's page may crash or hang before it is no longer loaded again.
	maxStrikes = 2
	blankPage  = "about:blank"
)

// place is where a tab is, as far as it can be gone back to.
type place struct {
	// URL is the last page that was fetched with GET.
	URL string `json:"url"`
	// Posted is set if the tab has since moved to the answer of a POST.
	Posted bool `json:"posted,omitempty"`
}

// arrived runs on the event goroutine when the page's top frame has navigated.
func (p *Page) arrived(url string) {
	p.mu.Lock()
	withoutFragment, _, _ := strings.Cut(url, "#")
	posted := withoutFragment == p.postedTo
	p.mu.Unlock()
	tab := p.tab.Load()
	if tab == nil || p.restoring.Load() || strings.HasPrefix(url, "chrome-error:") {
		return
	}
	p.context.mu.Lock()
	defer p.context.mu.Unlock()
	if tab.place.Posted = posted; !posted {
		tab.place = place{URL: url}
	}
}

// reopen gives the tab a new page with its session storage and, with load set, its address.
func (t *Tab) reopen(ctx context.Context, load bool) (*Page, error) {
	c := t.context
	if tabs, _ := c.Tabs(); !slices.Contains(tabs, t) {
		return nil, t.closedError()
	}
	s, err := c.liveSession(ctx)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	old, where, strikes := t.page, t.place, t.strikes
	c.mu.Unlock()
	given := load && strikes >= maxStrikes
	load = load && !given && (originOf(where.URL) != "" || strings.HasPrefix(where.URL, "file:"))
	destination := blankPage
	if load {
		destination = where.URL
	}
	page, err := s.stockedPage(ctx, t, destination)
	if err != nil {
		return nil, t.notLoaded(err)
	}
	if load {
		err = page.reload(ctx, destination)
	}
	// A dialog that the page opens as it loads is the caller's to answer.
	if err != nil && !fault.Is(err, fault.DialogOpen) {
		return nil, t.failedToReload(ctx, page, err)
	}
	page.restoring.Store(false)
	c.mu.Lock()
	open := slices.Contains(c.tabs, t)
	t.page, t.place.Posted = page, false
	if given { // Otherwise it stands until the new page arrives, in case that one crashes first.
		t.place, t.strikes = place{URL: blankPage}, 0
	}
	c.mu.Unlock()
	if !open {
		page.close(ctx, t.closedError())
		return nil, t.closedError()
	}
	if load && err == nil {
		page.arrived(page.State().URL)
	}
	t.tellOfLoss(old, where, load, given)
	return page, nil
}

// reload takes a page from stockedPage to the address of its tab.
func (p *Page) reload(ctx context.Context, url string) error {
	if err := p.leaveStandIn(ctx, url); err != nil {
		return err
	}
	// The call that woke the tab expects the page as it was: loaded, and with its data.
	waiting, cancel := context.WithTimeout(ctx, p.context.manager.cfg.SettleTimeout.Duration())
	defer cancel()
	p.context.Changed.Until(waiting, func() bool {
		return p.Blocked() != nil || p.State().Loaded && !p.context.Network.Fetching(p.TabID())
	})
	if p.life.over() {
		return p.life.cause
	}
	return nil
}

// failedToReload keeps the tab unloaded, so that no call takes a blank page for the one that it knew.
func (t *Tab) failedToReload(ctx context.Context, page *Page, cause error) error {
	// The page's own crash has been counted. A server that is slow to answer is not the page's fault.
	if page.atSite() && !page.State().Navigating && (fault.Is(cause, fault.Timeout) || fault.Is(cause, fault.Crashed) && page.session.life.over()) {
		t.strike()
	}
	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), 50*time.Millisecond)
	defer cancel()
	page.close(closing, cause)
	return t.notLoaded(cause)
}

func (t *Tab) notLoaded(cause error) error {
	if fault.Is(cause, fault.Timeout) {
		return fault.New(fault.Timeout, "tab %s had to be loaded again, and had not loaded at the time-out", t.ID).WithHint("Call again with a longer timeout, or go elsewhere with page.goto.")
	}
	if fault.Is(cause, fault.NavigationFailed, fault.Forbidden) {
		failure := fault.From(cause)
		return fault.New(failure.Kind, "tab %s had to be loaded again, but %s", t.ID, failure.Message).WithHint("Call again to retry, or go elsewhere with page.goto.")
	}
	return cause
}

func (p *Page) atSite() bool {
	url := p.State().URL
	return originOf(url) != "" && !strings.HasSuffix(url, standInPath)
}

// onCrash counts against the tab only a site's page that never served a call, and so may crash each time that it loads.
func (p *Page) onCrash() {
	if tab := p.tab.Load(); tab != nil && p.atSite() && !p.served.Load() {
		tab.strike()
	}
	p.end(crashed("the page"))
	go p.close(context.Background(), nil)
}

func (t *Tab) strike() {
	t.context.mu.Lock()
	defer t.context.mu.Unlock()
	t.strikes++
}

func (t *Tab) tellOfLoss(old *Page, where place, loaded, givenUp bool) {
	c, why := t.context, "it was restored from its profile"
	if old != nil {
		why = old.lossReason()
	}
	switch {
	case givenUp:
		c.notify("Tab %s is blank now: its page crashed or hung each time it was loaded.", t.ID)
	case !loaded && old != nil && fault.Is(old.life.cause, fault.Crashed):
		c.notify("Tab %s starts anew because %s. Cookies and storage were kept; unsaved input, history and refs were lost.", t.ID, why)
	case !loaded:
	case where.Posted:
		c.notify("Tab %s was loaded again because %s. It showed the answer to a POST, which is never sent twice, so it is on the page before. Unsaved input, history and refs were lost.", t.ID, why)
	default:
		c.notify("Tab %s was loaded again because %s. Cookies and storage were kept; unsaved input, history and refs were lost.", t.ID, why)
	}
	if t.storage.Overflowed() {
		c.notify("Some of the session storage of tab %s was over the %d MiB that a checkpoint holds, and was lost.", t.ID, checkpoint.MaxStorageBytes>>20)
	}
}

// lossReason says, as a clause, why a page that has ended did.
func (p *Page) lossReason() string {
	message := fault.From(p.life.cause).Message
	if what, _, crashed := strings.Cut(message, " crashed"); crashed {
		return what + " crashed"
	}
	if errors.Is(p.life.cause, errAsleep) {
		return "its context had been asleep"
	}
	return "its page was replaced"
}
