package supervisor

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/chromedp/cdproto/target"
	"github.com/mxschmitt/playwright-go"

	"browserd/browsermgr/cdp"
)

// servedSession is a DevTools session in the browser of a Playwright server, which keeps
// the pipe to itself. Commands go through the driver, and two that are sent at once may change places.
type servedSession struct {
	raw    playwright.CDPSession
	target cdp.Target
	closed atomic.Bool
}

func newServedSession(raw playwright.CDPSession) *servedSession {
	s := &servedSession{raw: raw}
	raw.OnClose(func(playwright.CDPSession) { s.closed.Store(true) })
	return s
}

func attachServed(raw playwright.CDPSession) (cdp.Session, error) {
	s := newServedSession(raw)
	reply, err := cdp.Call(context.Background(), s, target.GetTargetInfo, target.GetTargetInfoParams{})
	if err != nil {
		return nil, err
	}
	s.target = cdp.Target{ID: reply.TargetInfo.TargetID, Context: reply.TargetInfo.BrowserContextID}
	return s, nil
}

func (s *servedSession) Send(method string, params any) (<-chan cdp.Reply, func()) {
	replied := make(chan cdp.Reply, 1)
	go func() {
		result, err := s.call(method, params)
		replied <- cdp.Reply{Result: result, Err: err}
	}()
	return replied, func() {}
}

func (s *servedSession) call(method string, params any) ([]byte, error) {
	var members map[string]any
	encoded, err := cdp.Marshal(params)
	if err == nil {
		err = cdp.Unmarshal(encoded, &members)
	}
	if err != nil {
		return nil, err
	}
	result, err := s.raw.Send(method, members)
	if errors.Is(err, playwright.ErrTargetClosed) {
		return nil, cdp.ErrClosed
	} else if err != nil {
		return nil, err
	}
	return cdp.Marshal(result)
}

func (s *servedSession) Listen(handle func(cdp.Event)) {
	s.raw.On("event", func(event map[string]any) {
		method, _ := event["method"].(string)
		if params, err := cdp.Marshal(event["params"]); err == nil {
			handle(cdp.Event{Method: method, Params: params, Page: s.target.ID})
		}
	})
}

func (s *servedSession) Target() cdp.Target { return s.target }

func (s *servedSession) Closed() bool { return s.closed.Load() }

func (s *servedSession) Detach() { go func() { _ = s.raw.Detach() }() }
