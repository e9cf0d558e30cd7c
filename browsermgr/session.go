package browsermgr

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/mxschmitt/playwright-go"

	"browserd/browsermgr/checkpoint"
	"browserd/browsermgr/pagejs"
	"browserd/browsermgr/supervisor"
	"browserd/internal/apart"
	"browserd/internal/bell"
	"browserd/internal/egress"
	"browserd/internal/fault"
)

// session is a context's present form in the browser.
type session struct {
	context *Context
	browser *supervisor.Browser
	raw     playwright.BrowserContext
	gateway *egress.Gateway
	// options are those that the session began with, with the defaults filled in.
	options Options
	life    *lifetime
	// These turns keep an older read from landing after a newer one.
	cookieTurn, leftTurn, deepTurn *queue
	// restoreTurn keeps a tab from loading while another's page still puts local storage back.
	restoreTurn *queue
	// unreported is set once local storage may have changed with no event: in a frame of another origin, or in a flood of writes.
	unreported atomic.Bool
	// heardFromSite is set once a page has made a request of its own.
	heardFromSite atomic.Bool
	// cookieReads counts those that the browser has yet to answer.
	cookieReads atomic.Int32
	cookiesRead bell.Bell
	// downloadAt is when the latest download began, in Unix nanoseconds.
	downloadAt atomic.Int64
	// lastPDF is the address of a PDF that a tab is about to arrive at or download.
	lastPDF atomic.Pointer[string]
	// interceptTurn guards intercepting, which is set while requests pass by the context's rules.
	interceptTurn sync.Mutex
	intercepting  bool

	mu    sync.Mutex
	pages map[playwright.Page]*Page
	// requested counts our own NewPage calls in flight. While there are any, a
	// new page cannot be told from a pop-up, and waits in unclaimed.
	requested int
	unclaimed []*Page
	// origins have been visited, and left are those whose local storage has not been read since a tab left them.
	origins, left []string
	// owed is the local storage that the browser has yet to be given.
	owed map[string]checkpoint.Origin
}

func crashed(what string) error {
	return fault.New(fault.Crashed, "%s crashed during the call, which may or may not have taken effect", what).
		WithHint("The next call brings the tab back. Look at the page before you repeat an action.")
}

func (c *Context) openSession(ctx context.Context) (*session, error) {
	browser, err := c.manager.supervisor.Browser(ctx)
	if err != nil {
		return nil, err
	}
	s := &session{
		context: c, browser: browser, options: c.Options().withDefaults(c.manager.cfg, browser),
		life: newLifetime(), cookieTurn: newQueue(), leftTurn: newQueue(), deepTurn: newQueue(), restoreTurn: newQueue(),
		pages: map[playwright.Page]*Page{}, owed: map[string]checkpoint.Origin{},
	}
	if err := s.options.checkFor(browser); err != nil {
		return nil, err
	}
	go func() {
		select {
		case <-browser.Gone:
			s.end(crashed("the browser"))
		case <-s.life.done:
		}
	}()
	if err = s.openGateway(); err == nil {
		s.raw, err = within(ctx, s.life, s.create, func(late playwright.BrowserContext) { _ = late.Close() })
	}
	if err != nil {
		s.end(err)
		return nil, badOptions(err)
	}
	return s, nil
}

// equip gives a new Playwright context all that each of ours has.
func (s *session) equip(raw playwright.BrowserContext) error {
	s.listen(raw)
	if err := s.intercept(raw); err != nil {
		return err
	}
	return raw.AddInitScript(playwright.Script{Content: &pagejs.Prelude})
}

// end fails every call on the session with cause.
func (s *session) end(cause error) {
	if !s.life.end(cause) {
		return
	}
	for _, page := range s.allPages() {
		page.end(cause)
	}
	s.context.Changed.Ring()
}

func (s *session) close(ctx context.Context, cause error) {
	s.end(cause)
	waiting, cancel := context.WithTimeout(ctx, causeGrace)
	defer cancel()
	s.cookiesRead.Until(waiting, func() bool { return s.cookieReads.Load() == 0 })
	select {
	case <-apart.Start(func() (struct{}, error) { return struct{}{}, s.raw.Close() }):
	case <-s.browser.Gone:
	case <-ctx.Done():
	}
}

func (s *session) allPages() []*Page {
	s.mu.Lock()
	defer s.mu.Unlock()
	pages := make([]*Page, 0, len(s.pages))
	for _, page := range s.pages {
		pages = append(pages, page)
	}
	return pages
}

func (s *session) pageOf(raw playwright.Page) *Page {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pages[raw]
}

// newPage opens a blank page that belongs to no tab yet.
func (s *session) newPage(ctx context.Context) (*Page, error) {
	page, err := within(ctx, s.life, func() (*Page, error) {
		s.mu.Lock()
		s.requested++
		s.mu.Unlock()
		raw, err := s.raw.NewPage()
		page := s.claim(raw)
		if err == nil && page != nil {
			_ = page.catchUp() // A page that refuses has gone, which its first use reports.
		}
		return page, err
	}, func(late *Page) { _ = late.raw.Close() })
	return page, badOptions(err)
}

// claim takes our own page from the unclaimed ones. Those that are left when no
// request is in flight were pop-ups.
func (s *session) claim(raw playwright.Page) *Page {
	s.mu.Lock()
	var own *Page
	var others, popups []*Page
	for _, page := range s.unclaimed {
		if page.raw == raw {
			own = page
		} else {
			others = append(others, page)
		}
	}
	s.unclaimed = others
	if s.requested--; s.requested == 0 {
		popups, s.unclaimed = others, nil
	}
	s.mu.Unlock()
	for _, popup := range popups {
		s.context.adoptPopup(popup)
	}
	return own
}
