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
	c := page.Context()
	return Mark{Request: c.Network.Last(), Message: c.Console.Last(), Tab: c.LastTab(), Download: c.Downloads.Last(), Time: time.Now(), state: page.State()}
}

// ledger is what a page's actions remember between calls.
type ledger struct {
	mu sync.Mutex
	// began and ended bound the last action. Everything up to reported has been told to the caller.
	began, ended, reported Mark
	started                bool
	// fresh is set while the caller is owed a whole snapshot.
	fresh      bool
	background background
}

func ledgerOf(page *browsermgr.Page) *ledger { return browsermgr.Kept[ledger](page) }

// LastBegan returns the moment when the tab's last action began.
func LastBegan(page *browsermgr.Page) Mark {
	book := ledgerOf(page)
	book.mu.Lock()
	defer book.mu.Unlock()
	return book.began
}

func (l *ledger) begin(page *browsermgr.Page) Mark {
	now := markOf(page)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.catchUp(page, now)
	l.background.learn(ofDocument(page.Context().Network.Since(0), page.TabID()), page.TabID(), l.ended.Request)
	l.began = now
	return now
}

// restart moves the beginning of the running action up to now.
func (l *ledger) restart(page *browsermgr.Page) Mark {
	l.mu.Lock()
	l.ended = l.began
	l.mu.Unlock()
	return l.begin(page)
}

// catchUp starts afresh on a page that is new to the actions, or that a puppeteer method has moved.
func (l *ledger) catchUp(page *browsermgr.Page, now Mark) {
	if !l.started || now.state.Travels != l.reported.state.Travels {
		if l.started {
			snapshot.Forget(page)
		}
		l.started, l.reported, l.ended, l.background = true, now, now, background{}
	}
}

func (l *ledger) end(page *browsermgr.Page) {
	now := markOf(page)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ended = now
}

// travelled leaves the old page's errors behind, and owes the caller a snapshot.
func (l *ledger) travelled(page *browsermgr.Page, began Mark) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.reported.Request, l.reported.Message, l.reported.state.Travels = began.Request, began.Message, page.State().Travels
	l.fresh, l.background = true, background{}
}

func (l *ledger) isFresh() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.fresh
}

// report returns the span that the caller has not been told of, and counts it as told.
func (l *ledger) report(page *browsermgr.Page) (from, to Mark) {
	to = markOf(page)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.catchUp(page, to)
	from, l.reported = l.reported, to
	return from, to
}

func (l *ledger) shown() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.fresh = false
}

func (l *ledger) polls(exchange capture.Exchange) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.background.polls(exchange)
}
