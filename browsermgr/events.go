package browsermgr

import (
	"net/http"
	"time"

	"github.com/mxschmitt/playwright-go"
	"go.uber.org/zap"
)

// guarded keeps a panic in an event handler from ending the process, and wakes whoever waits on the context.
func guarded[T any](c *Context, handle func(T)) func(T) {
	return func(event T) {
		defer func() {
			if cause := recover(); cause != nil {
				c.manager.log.Error("event handler panicked", zap.Any("cause", cause), zap.Stack("stack"))
			}
			c.Changed.Ring()
		}()
		handle(event)
	}
}

// listen follows everything that the session's pages do.
func (s *session) listen(raw playwright.BrowserContext) {
	c := s.context
	raw.OnPage(guarded(c, s.onPage))
	raw.OnClose(guarded(c, func(playwright.BrowserContext) { s.end(crashed("the browser")) }))
	raw.OnDialog(guarded(c, s.onDialog))
	raw.OnDialogClosed(guarded(c, func(dialog playwright.Dialog) {
		if page := s.pageOf(dialog.Page()); page != nil {
			page.forgetDialog(dialog)
		}
	}))
	raw.OnConsole(guarded(c, func(message playwright.ConsoleMessage) {
		c.Console.Record(s.pageOf(message.Page()).TabID(), message)
	}))
	raw.OnWebError(guarded(c, func(uncaught playwright.WebError) {
		c.Console.RecordError(s.pageOf(uncaught.Page()).TabID(), uncaught)
	}))
	raw.OnRequest(guarded(c, s.onRequest))
	raw.OnResponse(guarded(c, c.Network.Answered))
	raw.OnResponse(guarded(c, s.notePDF))
	raw.OnDownload(guarded(c, s.onDownload))
	raw.OnRequestFinished(guarded(c, func(request playwright.Request) { c.Network.Ended(request, nil) }))
	raw.OnRequestFailed(guarded(c, func(request playwright.Request) { c.Network.Ended(request, s.connectionFailure(request)) }))
}

func (s *session) onPage(raw playwright.Page) {
	page, c := newPage(s, raw), s.context
	raw.OnWebSocket(guarded(c, func(socket playwright.WebSocket) { c.Network.Sockets.Follow(page.TabID(), socket) }))
	raw.OnDOMContentLoaded(guarded(c, func(playwright.Page) { c.Network.DocumentParsed(page.TabID()) }))
	s.mu.Lock()
	s.pages[raw] = page
	mayBeOurs := s.requested > 0 && page.opener == nil
	if mayBeOurs {
		s.unclaimed = append(s.unclaimed, page)
	}
	s.mu.Unlock()
	if !mayBeOurs && !page.closeIfSpent() {
		s.context.adoptPopup(page)
		page.saveIfPDF(page.State().URL)
	}
}

func (s *session) onRequest(request playwright.Request) {
	if s.ownRequest(request) {
		return
	}
	var page *Page
	navigation := request.IsNavigationRequest()
	// A service worker's request has no frame, and a pop-up's first has no page yet.
	if frame := request.Frame(); frame != nil {
		page = s.pageOf(frame.Page())
		navigation = navigation && frame.ParentFrame() == nil
	}
	if navigation && page != nil {
		postedTo := ""
		if request.Method() != http.MethodGet {
			postedTo = request.URL()
		}
		page.update(func(*State) { page.postedTo = postedTo })
	}
	s.heardFromSite.Store(true)
	s.context.heardAt.Store(time.Now().UnixNano())
	s.context.Network.Started(page.TabID(), navigation, request)
}
