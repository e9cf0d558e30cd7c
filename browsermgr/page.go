package browsermgr

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mxschmitt/playwright-go"

	"browserd/internal/fault"
)

// Page is a tab's present form in the browser.
type Page struct {
	context *Context
	session *session
	raw     playwright.Page
	opener  *Page
	tab     atomic.Pointer[Tab]
	popup   atomic.Bool
	life    *lifetime
	// ready is closed once the engine can be used.
	ready   chan struct{}
	engine  engine
	main    *Frame
	storage storageWatch
	// restoring is set while the page is made to be what its tab was.
	restoring atomic.Bool
	// served is set once a call has succeeded on it.
	served atomic.Bool
	// stops counts the times that its script was stopped.
	stops atomic.Int64

	mu     sync.Mutex
	state  State
	dialog playwright.Dialog
	// postedTo is the address of the latest request for a document, unless that was a GET.
	postedTo string
	// dismissers counts the running calls that want dialogs out of their way.
	dismissers int
	kept       map[any]any
	// frames mirrors Playwright's list of child frames, which is not safe to read.
	frames []playwright.Frame
}

// State is what is known of a page without asking it.
type State struct {
	URL string
	// Title is as it was last read.
	Title string
	// Commits counts navigations, those within a document included.
	Commits int
	// Travels counts the navigations that callers asked for.
	Travels int
	// Navigating is set from the request for a new document until it commits or is given up.
	Navigating bool
	// Parsed and Loaded say that the document has fired DOMContentLoaded and load.
	Parsed, Loaded bool
	// WindowsOpened counts the pop-ups asked for, which is known before they appear as tabs.
	WindowsOpened int
	// DownloadSigns counts the signs that a download is about to be reported.
	DownloadSigns int
}

// newPage runs on the event goroutine.
func newPage(s *session, raw playwright.Page) *Page {
	p := &Page{
		context: s.context, session: s, raw: raw, life: newLifetime(), ready: make(chan struct{}),
		state: State{URL: raw.URL()}, kept: map[any]any{},
	}
	if opener, err := raw.Opener(); err == nil && opener != nil {
		p.opener = s.pageOf(opener)
	}
	blank := p.state.URL == "about:blank" || p.state.URL == ""
	p.state.Parsed, p.state.Loaded = blank, blank
	p.main = &Frame{page: p}
	p.engine = &portable{page: p}
	if s.browser.Chromium {
		p.engine = newDevtools(p)
	}
	c := s.context
	raw.OnClose(guarded(c, func(playwright.Page) { p.onClose() }))
	raw.OnCrash(guarded(c, func(playwright.Page) { p.onCrash() }))
	raw.OnDOMContentLoaded(guarded(c, func(playwright.Page) { p.update(func(state *State) { state.Parsed = true }) }))
	raw.OnLoad(guarded(c, func(playwright.Page) { p.update(func(state *State) { state.Parsed, state.Loaded = true, true }) }))
	raw.OnFrameNavigated(guarded(c, func(frame playwright.Frame) {
		url := frame.URL()
		s.visited(originOf(url))
		if frame.ParentFrame() == nil {
			if from := originOf(p.State().URL); from != originOf(url) {
				p.leave(from)
			} else {
				p.storage.missed.Store(true)
			}
			p.update(func(state *State) { state.URL, state.Title, state.Commits = url, "", state.Commits+1 })
			p.arrived(url)
			p.saveIfPDF(url)
			p.resumeStorageEvents()
		} else if origin := originOf(url); origin != "" && origin != originOf(p.State().URL) {
			s.unreported.Store(true)
		}
	}))
	s.visited(originOf(p.state.URL))
	p.frames = slices.DeleteFunc(slices.Clone(raw.Frames()), func(frame playwright.Frame) bool { return frame.ParentFrame() == nil })
	raw.OnFrameAttached(guarded(c, func(frame playwright.Frame) { p.update(func(*State) { p.frames = append(p.frames, frame) }) }))
	raw.OnFrameDetached(guarded(c, func(frame playwright.Frame) {
		p.update(func(*State) {
			p.frames = slices.DeleteFunc(p.frames, func(other playwright.Frame) bool { return other == frame })
		})
	}))
	go func() {
		defer close(p.ready)
		if _, err := within(context.Background(), p.life, func() (struct{}, error) { return struct{}{}, p.engine.attach() }, nil); err != nil {
			p.close(context.Background(), crashed("the page"))
		}
	}()
	return p
}

func (p *Page) attached(ctx context.Context) error {
	select {
	case <-p.ready:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *Page) update(change func(*State)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.state)
}

func (p *Page) childFrames() []playwright.Frame {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.frames)
}

// State returns what is known of the page.
func (p *Page) State() State {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.state
}

// onClose tells a page that closed itself from one that went down with the
// browser, which reports its pages closed before it reports itself gone.
func (p *Page) onClose() {
	p.session.mu.Lock()
	delete(p.session.pages, p.raw)
	p.session.mu.Unlock()
	p.leave(originOf(p.State().URL))
	tab := p.tab.Load()
	if p.life.over() || tab == nil {
		p.end(crashed("the page"))
		return
	}
	go func() {
		_, err := readingCookies(context.Background(), p.session, func() ([]playwright.Cookie, error) { return p.session.raw.Cookies("http://localhost") })
		if err != nil {
			p.end(crashed("the browser"))
			return
		}
		if tab.remove() {
			p.context.notify("The active tab, %s, closed itself.", tab.ID)
		}
		p.end(tab.closedError())
	}()
}

// end fails every call on the page with cause.
func (p *Page) end(cause error) {
	if p.life.end(cause) {
		p.context.Network.TabGone(p.TabID())
		p.context.refs.forget(func(node Node) bool { return node.Frame.page == p })
		p.update(func(*State) { clear(p.kept) })
		p.context.Changed.Ring()
	}
}

// close ends the page with cause, unless it has ended already.
func (p *Page) close(ctx context.Context, cause error) {
	p.end(cause)
	_, _ = within(ctx, p.session.life, func() (struct{}, error) { return struct{}{}, p.raw.Close() }, nil)
}

// Popup reports whether a page opened this one.
func (p *Page) Popup() bool { return p.popup.Load() }

// Ended reports whether the page has closed or crashed.
func (p *Page) Ended() bool { return p.life.over() }

// TabID returns the id of the page's tab, or "" for no page or no tab.
func (p *Page) TabID() string {
	if p == nil || p.tab.Load() == nil {
		return ""
	}
	return p.tab.Load().ID
}

// Context returns the context that the page is in.
func (p *Page) Context() *Context { return p.context }

// Main returns the page's top frame.
func (p *Page) Main() *Frame { return p.main }

// Raw returns the Playwright page. Call its methods through Await or Do.
func (p *Page) Raw() playwright.Page { return p.raw }

// Chromium reports whether Send works.
func (p *Page) Chromium() bool { return p.session.browser.Chromium }

// Send runs a DevTools command on the page and decodes its result into out, which may be nil.
func (p *Page) Send(ctx context.Context, method string, params map[string]any, out any) error {
	engine, ok := p.engine.(*devtools)
	if !ok {
		return unsupported("this")
	}
	if err := p.attached(ctx); err != nil {
		return err
	}
	return engine.send(ctx, engine.topSession(), method, params, out)
}

// Kept returns the page's one value of type T, which starts as its zero value.
// Methods keep there what should end with the page.
func Kept[T any](p *Page) *T {
	p.mu.Lock()
	defer p.mu.Unlock()
	value, ok := p.kept[(*T)(nil)].(*T)
	if !ok {
		value = new(T)
		p.kept[(*T)(nil)] = value
	}
	return value
}

// Info is what a page says of itself.
type Info struct {
	URL       string `json:"url"`
	Title     string `json:"title"`
	UserAgent string `json:"userAgent"`
	Viewport  Size   `json:"viewport"`
}

// Info asks the page about itself.
func (p *Page) Info(ctx context.Context) (Info, error) {
	var info Info
	err := p.main.Call(ctx, "info", nil, &info)
	if err == nil {
		p.update(func(state *State) { state.Title = info.Title })
	}
	return info, err
}

// LastInfo is Info as far as it is known without asking the page.
func (p *Page) LastInfo() Info {
	state, options := p.State(), p.session.inForce()
	return Info{URL: state.URL, Title: state.Title, UserAgent: options.UserAgent, Viewport: *options.Viewport}
}

// Blocked returns the error for a page that has ended or has a dialog open, or else nil.
func (p *Page) Blocked() error {
	if p.life.over() {
		return p.life.cause
	}
	if dialog := p.Dialog(); dialog != nil {
		return fault.New(fault.DialogOpen, "tab %s has an open %s dialog: %q", p.TabID(), dialog.Type, dialog.Message).
			WithHint("Answer it with dialog.handle on tab %s.", p.TabID()).With("dialog", dialog).With("tab", p.TabID())
	}
	return nil
}

// BringToFront raises the page's window, where it has one.
func (p *Page) BringToFront(ctx context.Context) error {
	return p.Do(ctx, func(page playwright.Page) error { return page.BringToFront() })
}
