package live

import (
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"browserd/browsermgr/cdp"
)

// tapEvents makes the session see its events before the driver does, if the service holds the
// browser's connection. Only a page can tell the context's id, so the first page calls it.
func (s *Session) tapEvents(id protocol.BrowserContextID) {
	conn := s.browser.Conn
	if conn == nil {
		return
	}
	s.tapOnce.Do(func() {
		conn.SetTap(id, &cdp.Tap{Filter: filterEvent, Handle: guarded(s, s.onTappedEvent)})
		go func() {
			<-s.life.done
			conn.SetTap(id, nil)
		}()
	})
}

// filterEvent copies the events of WebSockets, since Playwright does not report their handshakes.
func filterEvent(event *cdp.Event) cdp.Verdict {
	if strings.HasPrefix(event.Method, "Network.webSocket") {
		return cdp.Copy
	}
	return cdp.Forward
}

func (s *Session) onTappedEvent(event cdp.Event) {
	s.cfg.Network.Sockets.Record(event, func() string { return s.pageOfTarget(event.Page).TabID() })
}

// pageOfTarget returns nil for a page that is not ready yet, or has closed.
func (s *Session) pageOfTarget(id target.ID) *Page {
	for _, page := range s.allPages() {
		if session := page.topSession(); session != nil && session.Target().ID == id {
			return page
		}
	}
	return nil
}
