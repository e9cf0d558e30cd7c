package browsermgr

import (
	"context"
	"errors"
	"time"

	"browserd/browsermgr/live"
	"browserd/internal/fault"
)

const (
	// A page is probed before a call uses it, so that a crash that has not been reported yet leads to
	// a new page and not to a failed call. A call within recheckAfter of the last one skips the probe.
	recheckAfter   = 5 * time.Millisecond
	recheckTimeout = 300 * time.Millisecond
	// crashReportTimeout is how long a busy machine may take to report a crash.
	crashReportTimeout = 3 * time.Second
	// closeHungTimeout bounds the wait for a hung page to close.
	closeHungTimeout = 400 * time.Millisecond
)

// Enter waits for the caller's turn on the tab. The caller passes the outcome of its work to leave.
// After a time-out or a cancellation, which may have left the page busy, leave recovers the tab
// before the next turn begins.
func (t *Tab) Enter(ctx context.Context) (leave func(outcome error), err error) {
	next, err := t.calls.Enter(ctx)
	if err != nil {
		return nil, err
	}
	return func(outcome error) {
		if outcome == nil {
			t.context.mu.Lock()
			t.failures, t.servedAt, t.servedBy = 0, time.Now(), t.page
			t.context.mu.Unlock()
		}
		if outcome == nil || !cutShort(ctx, outcome) {
			next()
			return
		}
		go func() {
			defer next()
			t.recoverTab(context.WithoutCancel(ctx))
		}()
	}, nil
}

// cutShort reports whether a call ended by a time-out or a cancellation.
func cutShort(ctx context.Context, outcome error) bool {
	kind := fault.From(outcome).Kind
	return ctx.Err() != nil || kind == fault.Timeout || kind == fault.Cancelled
}

// Page returns the tab's page, ready for use. If the page has ended, the tab is loaded again.
func (t *Tab) Page(ctx context.Context) (*Page, error) { return t.livePage(ctx, recheckTimeout, true) }

// PageInTurn is Page for a caller that has the tab's turn. It waits longer for the page to answer,
// because that caller could do nothing with a page that does not.
func (t *Tab) PageInTurn(ctx context.Context) (*Page, error) {
	return t.livePage(ctx, crashReportTimeout, true)
}

// PageToLeave is Page for a caller that is about to navigate. A page that has ended is replaced by
// a blank one, and a page that hangs is recovered.
func (t *Tab) PageToLeave(ctx context.Context) (*Page, error) {
	return t.livePage(ctx, recheckTimeout, false)
}

func (t *Tab) livePage(ctx context.Context, probeTimeout time.Duration, load bool) (*Page, error) {
	t.context.mu.Lock()
	page, servedAt := t.page, t.servedAt
	t.context.mu.Unlock()
	if page != nil && !page.Ended() {
		if err := page.AwaitReady(ctx); err != nil {
			return nil, err
		}
		if time.Since(servedAt) > recheckAfter && !page.State().Navigating && !page.Responds(ctx, probeTimeout) {
			if errors.Is(ctx.Err(), context.DeadlineExceeded) {
				return nil, fault.New(fault.Timeout, "the page of tab %s was still busy at the time-out; the call did nothing", t.ID).
					WithHint("Call again: a script that keeps the page busy is being stopped.")
			}
			if !load {
				t.recoverTab(ctx)
			}
		}
		if !page.Ended() {
			return page, nil
		}
	}
	leave, err := t.reopening.Enter(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	if page := t.Current(); page != nil && !page.Ended() {
		return page, nil
	}
	page, err = t.reopen(ctx, load)
	if fault.Is(err, fault.Crashed) && !t.context.Live() { // The call has done nothing yet, so it can use the next browser.
		return t.reopen(ctx, load)
	}
	return page, err
}

// Recover frees the tab without waiting for its turn. With replace set, or if nothing milder works,
// it closes the page, which the next call loads again. It reports whether the page was closed.
func (t *Tab) Recover(ctx context.Context, replace bool) (replaced bool) {
	page := t.Current()
	if page == nil {
		return true
	}
	if replace {
		page.Close(ctx, fault.New(fault.Cancelled, "the page of tab %s was replaced by tab.recover", t.ID).
			WithHint("Call again if the work is still wanted."))
	} else {
		t.recoverTab(ctx)
	}
	return page.Ended()
}

// recoverTab makes the tab's page answer again, or else closes it so that it is replaced.
func (t *Tab) recoverTab(ctx context.Context) {
	page := t.Current()
	if page == nil || page.Ended() {
		return
	}
	switch page.Recover(ctx) {
	case live.Responsive:
	case live.ScriptStopped:
		t.context.notify("A script that kept tab %s busy was stopped.", t.ID)
	case live.Hung:
		ctx, cancel := context.WithTimeout(ctx, closeHungTimeout)
		defer cancel()
		t.countFailure()
		page.Close(ctx, fault.New(fault.Crashed, "tab %s hung and its page was replaced", t.ID).WithHint("Call again."))
	}
}
