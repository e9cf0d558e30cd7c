package cdp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"pgregory.net/rapid"
)

// peer is one end of a transport, whose other end is a test.
type peer struct {
	in, out chan []byte
	closed  chan struct{}
}

func newPeer() *peer {
	return &peer{make(chan []byte, 1000), make(chan []byte, 1000), make(chan struct{})}
}

func (p *peer) Read() ([]byte, error) {
	select {
	case m := <-p.in:
		return m, nil
	case <-p.closed:
		return nil, io.EOF
	}
}

func (p *peer) Write(m []byte) error { p.out <- m; return nil }

func (p *peer) Close() error { close(p.closed); return nil }

func (p *peer) say(format string, args ...any) {
	p.in <- fmt.Appendf(nil, format, args...)
	synctest.Wait()
}

func (p *peer) heard() (messages []message) {
	synctest.Wait()
	for len(p.out) > 0 {
		var m message
		_ = Unmarshal(<-p.out, &m)
		messages = append(messages, m)
	}
	return messages
}

// relay has two contexts, a and b, each with a page on which the driver has a session, such as "a",
// and the service has claimed another, such as "ownA".
type relay struct {
	*Conn
	browser, driver *peer
	own             map[string]Session
}

func newRelay() *relay {
	r := &relay{browser: newPeer(), driver: newPeer(), own: map[string]Session{}}
	r.Conn = NewConn(r.browser)
	go r.ServeDriver(r.driver)
	for _, name := range []string{"a", "b"} {
		for _, id := range []string{name, "own" + name} {
			r.browser.say(`{"method":"Target.attachedToTarget","params":{"sessionId":%q,
				"targetInfo":{"targetId":"page%s","type":"page","browserContextId":%[2]q}}}`, id, name)
		}
		r.driver.say(`{"id":1,"method":"Page.addScriptToEvaluateOnNewDocument","params":{"worldName":"world%s"},"sessionId":%[1]q}`, name)
	}
	r.own["a"], _ = r.Claim("owna")
	r.own["b"], _ = r.Claim("ownb")
	r.CarryMarkers("markers")
	r.browser.heard()
	r.driver.heard()
	return r
}

func TestEachContextKeepsTheBrowsersOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			r := newRelay()
			defer r.Close()
			sent, got := map[string][]string{}, map[string][]string{}
			for name, session := range r.own {
				session.Listen(func(e Event) { got[name] = append(got[name], e.Method) })
				r.SetTap(protocol.BrowserContextID(name), &Tap{
					Filter: func(e *Event) Verdict { return map[byte]Verdict{'T': Take, 'D': Drop}[e.Method[0]] },
					Handle: func(e Event) { got[name] = append(got[name], e.Method) },
				})
			}
			var inDriver []message
			driverPasses := func(count int) {
				inDriver = append(inDriver, r.driver.heard()...)
				for ; count > 0 && len(inDriver) > 0; count, inDriver = count-1, inDriver[1:] {
					var marker struct {
						Number int64 `json:"number"`
					}
					if m := inDriver[0]; m.Method == MarkerEvent && Unmarshal(m.Params, &marker) == nil {
						r.MarkerArrived(marker.Number)
					} else {
						got[string(m.SessionID)] = append(got[string(m.SessionID)], m.Method)
					}
				}
			}
			for i := range rapid.IntRange(1, 40).Draw(t, "events") {
				name := rapid.SampledFrom([]string{"a", "b"}).Draw(t, "context")
				kind := rapid.SampledFrom([]string{"Forward", "Take", "Drop", "Own"}).Draw(t, "kind")
				method, session := fmt.Sprint(kind, i), name
				if kind == "Own" {
					session = "own" + name
				}
				r.browser.say(`{"method":%q,"params":{},"sessionId":%q}`, method, session)
				if kind != "Drop" {
					sent[name] = append(sent[name], method)
				}
				driverPasses(rapid.IntRange(0, 2).Draw(t, "passed"))
			}
			driverPasses(1000)
			for name := range r.own {
				if !slices.Equal(got[name], sent[name]) {
					t.Fatalf("context %s got %v, want %v", name, got[name], sent[name])
				}
			}
		})
	})
}

func TestAReplyWaitsOnlyForItsOwnContextsEvents(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRelay()
		defer r.Close()
		a, _ := r.own["a"].Send("Runtime.evaluate", protocol.Empty{})
		b, _ := r.own["b"].Send("Runtime.evaluate", protocol.Empty{})
		r.browser.say(`{"method":"Network.requestWillBeSent","params":{},"sessionId":"a"}`)
		for _, command := range r.browser.heard() {
			r.browser.say(`{"id":%d,"result":{},"sessionId":%q}`, command.ID, command.SessionID)
		}
		if len(a) != 0 || len(b) != 1 {
			t.Fatalf("with a's request still in the driver, a has %d replies and b %d, want 0 and 1", len(a), len(b))
		}
		r.MarkerArrived(r.order.queued)
		if len(a) != 1 {
			t.Fatal("a's reply did not follow its marker")
		}
		if world := r.own["a"].Target().World; world != "worlda" {
			t.Errorf("the driver's world is %q", world)
		}
	})
}

func TestACommandEndsWithItsContextSessionOrBrowser(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRelay()
		ctx, cancel := context.WithCancel(t.Context())
		outcome := make(chan error)
		call := func(ctx context.Context, name string) {
			go func() {
				_, err := Call(ctx, r.own[name], page.Enable, page.EnableParams{})
				outcome <- err
			}()
			synctest.Wait()
		}
		expect := func(want error) {
			t.Helper()
			if err := <-outcome; !errors.Is(err, want) || len(r.calls) > 0 {
				t.Fatalf("got %v with %d commands remembered, want %v and none", err, len(r.calls), want)
			}
		}
		call(ctx, "a")
		cancel()
		expect(context.Canceled)

		call(t.Context(), "a")
		r.browser.say(`{"method":"Target.detachedFromTarget","params":{"sessionId":"owna"}}`)
		r.MarkerArrived(r.order.queued)
		expect(ErrClosed)

		call(t.Context(), "b")
		r.Close()
		expect(ErrClosed)
	})
}

func pipeOf(stream string, limit int) Transport {
	transport := NewPipe(io.NopCloser(strings.NewReader(stream)), nil)
	transport.(*pipe).limit = limit
	return transport
}

func TestAMessageOverTheLimitCostsOnlyItself(t *testing.T) {
	long := strings.Repeat("x", 3<<20)
	transport := pipeOf(`{"method":"E","params":"`+long+`"}`+"\x00"+`{"id":7,"result":"`+long+`","sessionId":"S1"}`+"\x00{}\x00", 1<<20)
	for _, want := range []string{`{"id":7,"error":{"code":-32000,"message":"the reply is over 1 MiB"},"sessionId":"S1"}`, `{}`} {
		if got, err := transport.Read(); string(got) != want || err != nil {
			t.Errorf("got %.100s, %v, want %s", got, err, want)
		}
	}
}

func FuzzPipeFraming(f *testing.F) {
	f.Add("{}\x00\x00{\"id\":1}\x00cut")
	f.Add(strings.Repeat("x", 70_000) + "\x00y\x00")
	f.Fuzz(func(t *testing.T, stream string) {
		transport, messages := pipeOf(stream, len(stream)), strings.Split(stream, "\x00")
		for _, want := range messages[:len(messages)-1] {
			if got, err := transport.Read(); string(got) != want || err != nil {
				t.Fatalf("got %q, %v, want %q", got, err, want)
			}
		}
		if got, err := transport.Read(); err == nil {
			t.Fatalf("a message with no end was read as %q", got)
		}
	})
}

// Whatever a page writes into a message, taking it apart by its form gives what decoding it whole does.
func FuzzDecode(f *testing.F) {
	f.Add(`x","sessionId":"AB"}`, "S1", true)
	f.Add(`,"sessionId":"AB"}`, "", false)
	f.Fuzz(func(t *testing.T, text, session string, event bool) {
		body, _ := Marshal(map[string]string{"sessionId": text})
		sent := message{ID: -10_001, Result: body, SessionID: target.SessionID(session)}
		if event {
			sent = message{Method: "Runtime.consoleAPICalled", Params: body, SessionID: sent.SessionID}
		}
		var want message
		_ = Unmarshal(sent.encode(), &want)
		if got, err := decode(sent.encode()); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v, want %+v", got, err, want)
		}
	})
}
