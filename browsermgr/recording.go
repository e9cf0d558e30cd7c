package browsermgr

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserd/internal/fault"
)

// The kinds of recording.
const (
	PlaywrightTrace = "playwright"
	HAR             = "har"
)

// The driver holds a recording until it ends, so one that is left running is ended at these bounds.
const (
	maxRecordingTime     = 15 * time.Minute
	maxRecordedRequests  = 5000
	finishRecordingAfter = 2 * time.Minute
)

// recording is a trace or a HAR, from its start until it is taken.
type recording struct {
	kind    string
	session *session
	path    string
	// started is closed when the browser has begun to record, or has failed to. done is closed when the file is written, or err is set.
	started, done chan struct{}
	finishing     sync.Once
	// cutShort says why it ended before it was stopped.
	cutShort string
	err      error
}

// recordings holds at most one recording of each kind.
type recordings struct {
	mu     sync.Mutex
	byKind map[string]*recording
}

func (all *recordings) get(kind string) *recording {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.byKind[kind]
}

// swap replaces old, and reports whether it was still there. Either may be nil.
func (all *recordings) swap(kind string, old, next *recording) bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byKind[kind] != old {
		return false
	}
	if all.byKind == nil {
		all.byKind = map[string]*recording{}
	}
	all.byKind[kind] = next
	return true
}

func (all *recordings) list() []*recording {
	return slices.DeleteFunc([]*recording{all.get(PlaywrightTrace), all.get(HAR)}, func(r *recording) bool { return r == nil })
}

func (all *recordings) finishAll(ctx context.Context, why string) {
	for _, r := range all.list() {
		_ = r.finish(ctx, why) // Whoever stops it is told.
	}
}

// discard removes the files of a context whose session has ended.
func (all *recordings) discard() {
	for _, r := range all.list() {
		_ = os.Remove(r.path)
	}
}

// Recordings returns the kinds that were started and not yet stopped.
func (c *Context) Recordings() (kinds []string) {
	for _, r := range c.recordings.list() {
		kinds = append(kinds, r.kind)
	}
	return kinds
}

// StartRecording begins a recording of the whole context.
func (c *Context) StartRecording(ctx context.Context, kind string) error {
	s, err := c.liveSession(ctx)
	if err != nil {
		return err
	}
	if proxy := s.proxyOption(); kind == PlaywrightTrace && proxy != nil && proxy.Username != nil {
		return fault.New(fault.Unsupported, "a remote browser is given the proxy's credentials, and would write them into the trace").WithHint("Record a HAR.")
	}
	r := &recording{kind: kind, session: s, path: filepath.Join(s.browser.TempDir, rand.Text()+"."+kind), started: make(chan struct{}), done: make(chan struct{})}
	if !c.recordings.swap(kind, nil, r) {
		return fault.Params("a recording of kind %s has been started already", kind).WithHint("Take it with trace.stop first.")
	}
	// Once asked, the browser records whether or not the caller still waits.
	_, err = within(context.WithoutCancel(ctx), s.life, func() (struct{}, error) {
		if kind == HAR {
			return struct{}{}, s.raw.Tracing().StartHar(r.path)
		}
		return struct{}{}, s.raw.Tracing().Start(playwright.TracingStartOptions{Title: &c.Name, Screenshots: new(true), Snapshots: new(true)})
	}, nil)
	close(r.started)
	if err != nil {
		c.recordings.swap(kind, r, nil)
		if Refused(err) {
			return fault.New(fault.Unsupported, "the browser would not record: %s", Reason(err)).WithHint("Try the other kind.")
		}
		return err
	}
	go r.bound(c.Network.Last() + maxRecordedRequests)
	return nil
}

func (r *recording) bound(lastRequest int) {
	ticker, end := time.NewTicker(time.Second), time.Now().Add(maxRecordingTime)
	defer ticker.Stop()
	for time.Now().Before(end) && r.session.context.Network.Last() < lastRequest {
		select {
		case <-r.done:
			return
		case <-r.session.life.done:
			return
		case <-ticker.C:
		}
	}
	_ = r.finish(context.Background(), fmt.Sprintf("it reached the limit of %.0f minutes or %d requests", maxRecordingTime.Minutes(), maxRecordedRequests))
}

// finish has the file written, once, and waits for that.
func (r *recording) finish(ctx context.Context, why string) error {
	r.finishing.Do(func() {
		r.cutShort = why
		go func() {
			defer close(r.done)
			<-r.started
			writing, cancel := context.WithTimeout(context.Background(), finishRecordingAfter)
			defer cancel()
			_, r.err = within(writing, r.session.life, func() (struct{}, error) {
				if r.kind == HAR {
					return struct{}{}, r.session.raw.Tracing().StopHar()
				}
				return struct{}{}, r.session.raw.Tracing().Stop(r.path)
			}, nil)
		}()
	})
	select {
	case <-r.done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// StopRecording ends a recording and hands its file to keep. If the store is too full for it, it can be asked for again.
func (c *Context) StopRecording(ctx context.Context, kind string, keep func(*os.File) error) error {
	r := c.recordings.get(kind)
	if r == nil {
		return fault.Params("no recording of kind %s has been started", kind).WithHint("Begin one with trace.start.")
	}
	if err := r.finish(ctx, ""); err != nil {
		return err
	}
	file, err := os.Open(r.path)
	if err == nil {
		defer func() { _ = file.Close() }()
	}
	if r.err != nil || err != nil {
		c.recordings.swap(kind, r, nil)
		_ = os.Remove(r.path)
		if r.err != nil && !r.session.life.over() {
			return r.err
		}
		return fault.New(fault.Crashed, "the recording was lost with the browser that made it").WithHint("Begin another with trace.start.")
	}
	if err := keep(file); err != nil {
		return err
	}
	if r.cutShort != "" {
		c.notify("The recording had ended earlier, when %s.", r.cutShort)
	}
	c.recordings.swap(kind, r, nil)
	_ = file.Close() // Windows removes no open file.
	return os.Remove(r.path)
}

// TraceCall names a call in the Playwright trace, if one is being recorded, until end is called.
func (c *Context) TraceCall(ctx context.Context, method string) (end func()) {
	r := c.recordings.get(PlaywrightTrace)
	if r == nil || r.session.life.over() {
		return func() {}
	}
	mark := func(call func() error) {
		marking, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_, _ = within(marking, r.session.life, func() (struct{}, error) { return struct{}{}, call() }, nil) // The call matters more than its label.
	}
	tracing := r.session.raw.Tracing()
	mark(func() error { return tracing.Group(method) })
	return func() { mark(tracing.GroupEnd) }
}
