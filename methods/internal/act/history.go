package act

import (
	"sync"
	"time"

	"browserd/browsermgr"
	"browserd/browsermgr/capture"
	"browserd/methods/internal/snapshot"
)

// Mark is a moment in a context's logs.
type Mark struct {
	Request, Message, Tab, Download int
	Time                            time.Time
	state                           browsermgr.State
}

func markOf(page *browsermgr.Page) Mark {
	c := browsermgr.ContextOf(page)
	return Mark{
		Request: c.Network.Last(), Message: c.Console.Last(), Tab: c.LastTab(), Download: c.Downloads.Last(), Time: time.Now(),
		state: page.State(),
	}
}

// history is what a page's actions remember between calls.
type history struct {
	mu sync.Mutex
	// began and ended bound the last action. Everything up to reported has been told to the caller.
	began, ended, reported Mark
	started                bool
	// fresh is set until the caller has been given a whole snapshot of the new page.
	fresh      bool
	background background
}

func historyOf(page *browsermgr.Page) *history { return browsermgr.PageLocal[history](page) }

// LastBegan returns the moment when the tab's last action began.
func LastBegan(page *browsermgr.Page) Mark {
	past := historyOf(page)
	past.mu.Lock()
	defer past.mu.Unlock()
	return past.began
}

func (l *history) begin(page *browsermgr.Page) Mark {
	now := markOf(page)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.resetIfStale(page, now)
	l.background.learn(ofDocument(browsermgr.ContextOf(page).Network.Since(0), page.TabID()), page.TabID(), l.ended.Request)
	l.began = now
	return now
}

// restart moves the beginning of the running action up to now.
func (l *history) restart(page *browsermgr.Page) Mark {
	l.mu.Lock()
	l.ended = l.began
	l.mu.Unlock()
	return l.begin(page)
}

// resetIfStale resets the history on a page's first action, and after a puppeteer method has navigated.
func (l *history) resetIfStale(page *browsermgr.Page, now Mark) {
	if !l.started || now.state.Navigations != l.reported.state.Navigations {
		if l.started {
			snapshot.Forget(page)
		}
		l.started, l.reported, l.ended, l.background = true, now, now, background{}
	}
}

func (l *history) end(page *browsermgr.Page) {
	now := markOf(page)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ended = now
}

// navigated drops the old page's errors, and makes the next report a whole snapshot.
func (l *history) navigated(page *browsermgr.Page, began Mark) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.reported.Request, l.reported.Message, l.reported.state.Navigations = began.Request, began.Message, page.State().Navigations
	l.fresh, l.background = true, background{}
}

func (l *history) isFresh() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.fresh
}

// report returns the span that has not been reported yet, and marks it as reported.
func (l *history) report(page *browsermgr.Page) (from, to Mark) {
	to = markOf(page)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.resetIfStale(page, to)
	from, l.reported = l.reported, to
	return from, to
}

func (l *history) shown() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.fresh = false
}

func (l *history) polls(exchange capture.Exchange) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.background.polls(exchange)
}
