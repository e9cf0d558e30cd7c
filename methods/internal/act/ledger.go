package act

import (
	"regexp"
	"strings"
	"sync"
	"time"

	"browserd/browsermgr"
	"browserd/browsermgr/capture"
	"browserd/methods/internal/sight"
)

// maxBackground bounds the kinds of request that a page is known to make by itself.
const maxBackground = 200

// Mark is a moment in a context's logs.
type Mark struct {
	Request, Message, Tab int
	Time                  time.Time
	state                 browsermgr.State
}

func markOf(page *browsermgr.Page) Mark {
	c := page.Context()
	return Mark{Request: c.Network.Last(), Message: c.Console.Last(), Tab: c.LastTab(), Time: time.Now(), state: page.State()}
}

// ledger is what a page's actions remember between calls.
type ledger struct {
	mu sync.Mutex
	// began and ended bound the last action. Everything up to reported has been told to the caller.
	began, ended, reported Mark
	started                bool
	// fresh is set while the caller is owed a whole snapshot.
	fresh bool
	// background counts the requests that the page made while no action was running.
	background map[string]int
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
	if l.background == nil || len(l.background) > maxBackground {
		l.background = map[string]int{}
	}
	for _, exchange := range page.Context().Network.Since(min(l.began.Request, l.ended.Request)) {
		switch {
		case exchange.Tab != page.TabID() || exchange.Type == "document":
		case exchange.Ended.IsZero() && exchange.Seq <= l.ended.Request:
			l.background[routeOf(exchange)] += repeatsOfPolling // It outlasted the last action, as a long poll does.
		case exchange.Seq > l.ended.Request:
			l.background[routeOf(exchange)]++
		}
	}
	l.began = now
	return now
}

// catchUp starts afresh on a page that is new to the actions, or that a puppeteer method has moved.
func (l *ledger) catchUp(page *browsermgr.Page, now Mark) {
	if !l.started || now.state.Travels != l.reported.state.Travels {
		if l.started {
			sight.Forget(page)
		}
		l.started, l.reported, l.ended, l.background = true, now, now, nil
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
	l.fresh, l.background = true, nil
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

// repeatsOfPolling is how often a page must make a request by itself for it to count as polling.
const repeatsOfPolling = 2

func (l *ledger) polls(route string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.background[route] >= repeatsOfPolling
}

var counters = regexp.MustCompile(`\d{4,}`)

// routeOf is what the repeats of a poll have in common.
func routeOf(exchange capture.Exchange) string {
	path, _, _ := strings.Cut(exchange.URL, "?")
	return exchange.Method + " " + counters.ReplaceAllString(path, "")
}
