package capture

import (
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/network"
	"github.com/mxschmitt/playwright-go"

	"browserd/browsermgr/cdp"
)

const maxHandshakeBytes = 64 << 10

// Follow records a socket from Playwright's events, which have no handshake.
func (s *Sockets) Follow(tab string, raw playwright.WebSocket) {
	socket := s.open("", raw.URL(), func() string { return tab })
	raw.OnFrameSent(func(data []byte) { s.addFrame(socket, true, data) })
	raw.OnFrameReceived(func(data []byte) { s.addFrame(socket, false, data) })
	raw.OnSocketError(func(message string) { s.addError(socket, message) })
	raw.OnClose(func(playwright.WebSocket) { s.close(socket) })
}

// Record takes one of DevTools' WebSocket events. tab returns the tab of the event's page, or ""
// while that is a pop-up which has none yet.
func (s *Sockets) Record(event cdp.Event, tab func() string) {
	if created, ok := cdp.As(event, network.WebSocketCreated); ok {
		s.open(created.RequestID, created.URL, tab)
	} else if sent, ok := cdp.As(event, network.WebSocketFrameSent); ok {
		s.recordFrame(sent.RequestID, true, sent.Response)
	} else if received, ok := cdp.As(event, network.WebSocketFrameReceived); ok {
		s.recordFrame(received.RequestID, false, received.Response)
	} else if failure, ok := cdp.As(event, network.WebSocketFrameError); ok {
		s.addError(s.find(failure.RequestID), failure.ErrorMessage)
	} else if closed, ok := cdp.As(event, network.WebSocketClosed); ok {
		s.close(s.find(closed.RequestID))
	} else if len(event.Params) <= maxHandshakeBytes {
		s.recordHandshake(event)
	}
}

// recordFrame only counts a frame that was removed from its event.
func (s *Sockets) recordFrame(id network.RequestID, sent bool, frame *network.WebSocketFrame) {
	if frame == nil {
		s.update(s.find(id), func(socket *Socket) { socket.count(sent) })
	} else if len(frame.PayloadData) > 0 {
		s.addFrame(s.find(id), sent, frame.PayloadData)
	}
}

func (s *Sockets) recordHandshake(event cdp.Event) {
	if asked, ok := cdp.As(event, network.WebSocketWillSendHandshakeRequest); ok {
		s.update(s.find(asked.RequestID), func(socket *Socket) { socket.RequestHeaders = headersByName(asked.Request.Headers) })
	} else if answered, ok := cdp.As(event, network.WebSocketHandshakeResponseReceived); ok {
		response, socket := answered.Response, s.find(answered.RequestID)
		s.update(socket, func(socket *Socket) {
			socket.Status, socket.ResponseHeaders = int(response.Status), headersByName(response.Headers)
		})
		if response.Status >= 400 {
			s.addError(socket, fmt.Sprintf("%s: %d", response.StatusText, response.Status))
		}
	}
}

// headersByName gives headers the form that Side has. DevTools joins repeated ones by a line feed.
func headersByName(headers network.Headers) map[string]string {
	byName := map[string]string{}
	for name, value := range headers {
		name, joined := strings.ToLower(name), fmt.Sprint(value)
		if name != "set-cookie" {
			joined = strings.ReplaceAll(joined, "\n", ", ")
		}
		byName[name] = joined
	}
	return byName
}
