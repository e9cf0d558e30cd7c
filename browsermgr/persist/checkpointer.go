// Package persist makes a context outlast its session. A Checkpointer copies the session's storage
// out of the browser, a Restorer puts it into the next session, and a Link saves it to a profile.
package persist

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.uber.org/zap"

	"browserd/browsermgr/checkpoint"
	"browserd/browsermgr/turn"
)

const (
	// No event reports a change of cookies, so they are polled: at activeInterval while the context
	// is active, and at idleInterval otherwise.
	activeInterval = 350 * time.Millisecond
	idleInterval   = 800 * time.Millisecond
	// minPause is the least time between the end of one checkpoint and the start of the next.
	minPause = 100 * time.Millisecond
	// quietAfter is how long a context must be inactive before its IndexedDB is read, which is slow.
	quietAfter = 3 * time.Second
	// quickReadTimeout bounds a background read of the cookies and web storage.
	quickReadTimeout = 20 * time.Second
	// FlushTimeout bounds a checkpoint of everything that no call is waiting for.
	FlushTimeout = 20 * time.Second
)

// Source is the part of a live.Session that checkpoints are read from.
type Source interface {
	Done() <-chan struct{}
	Cookies(ctx context.Context) ([]checkpoint.Cookie, error)
	ReadStalePages(ctx context.Context)
	ReadLeftOrigins(ctx context.Context)
	ReadStorage(ctx context.Context, jar *checkpoint.Jar, afterWebStorage func()) error
}

// Host is the context that is being persisted.
type Host interface {
	// Notify queues a notice for the caller.
	Notify(format string, args ...any)
	// LastActivity returns when the context was last called or last made a request.
	LastActivity() time.Time
	// Outline returns the context's options, tabs and counters. Link.Save adds the rest.
	Outline() Record
}

// Checkpointer keeps a context's jar, and through it the profile, up to date with one session.
type Checkpointer struct {
	source Source
	link   *Link
	// These queues keep an older read from overwriting a newer one.
	cookieTurn, leftTurn, deepTurn *turn.Queue
}

// NewCheckpointer returns a checkpointer for a session.
func NewCheckpointer(source Source, link *Link) *Checkpointer {
	return &Checkpointer{
		source: source, link: link,
		cookieTurn: turn.NewQueue(), leftTurn: turn.NewQueue(), deepTurn: turn.NewQueue(),
	}
}

// Loop takes checkpoints in the background until the session ends.
func (c *Checkpointer) Loop() {
	defer c.link.SaveOrNotify() // Writes to web storage reach the jar up to the very end.
	var deepAt time.Time
	for began := time.Now(); ; {
		interval := idleInterval
		if time.Since(c.link.host.LastActivity()) < quietAfter {
			interval = activeInterval
		}
		select {
		case <-c.source.Done():
			return
		case <-time.After(max(interval-time.Since(began), minPause)):
		}
		began = time.Now()
		go c.readLeftOrigins(context.Background())
		ctx, cancel := context.WithTimeout(context.Background(), quickReadTimeout)
		_ = c.readQuick(ctx) // A failure leaves the last copy in place.
		cancel()
		if last := c.link.host.LastActivity(); last.After(deepAt) && time.Since(last) > quietAfter {
			deepAt = time.Now()
			go c.readInBackground() // Cookies must not wait for it.
		}
		c.link.SaveOrNotify()
	}
}

// Flush brings the jar up to date with all that was written before the call. It fails only if the
// cookies cannot be read. Anything else that the jar then lacks is among its Gaps.
func (c *Checkpointer) Flush(ctx context.Context) error {
	if err := c.readCookies(ctx); err != nil {
		return err
	}
	err := c.readDeep(ctx)
	c.link.Jar.SetGap(checkpoint.Unread, err != nil)
	return nil
}

func (c *Checkpointer) readInBackground() {
	ctx, cancel := context.WithTimeout(context.Background(), FlushTimeout)
	defer cancel()
	if c.readDeep(ctx) == nil {
		c.link.Jar.SetGap(checkpoint.Unread, false)
	}
}

// readQuick reads what is cheap to read: the cookies, and the web storage of the pages that do not
// report their writes.
func (c *Checkpointer) readQuick(ctx context.Context) error {
	var pages sync.WaitGroup
	defer pages.Wait()
	pages.Go(func() { c.source.ReadStalePages(ctx) })
	return c.readCookies(ctx)
}

func (c *Checkpointer) readCookies(ctx context.Context) error {
	leave, err := c.cookieTurn.Enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	cookies, err := c.source.Cookies(ctx)
	if err == nil {
		c.link.Jar.SetCookies(cookies)
	}
	return err
}

func (c *Checkpointer) readLeftOrigins(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, FlushTimeout)
	defer cancel()
	if leave, err := c.leftTurn.Enter(ctx); err == nil {
		defer leave()
		c.source.ReadLeftOrigins(ctx)
	}
}

// readDeep reads the storage of every frame and origin. What cannot be read stays as it was.
func (c *Checkpointer) readDeep(ctx context.Context) error {
	leave, err := c.deepTurn.Enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	var cookieErr error
	err = c.source.ReadStorage(ctx, &c.link.Jar, func() {
		// A cookie that a script set may have been on its way until its page answered.
		cookieErr = c.readCookies(ctx)
		// This keeps a login safe even if IndexedDB takes too long. The next save reports a failure.
		_ = c.link.Save()
	})
	if err = errors.Join(err, cookieErr); err != nil {
		c.link.log().Debug("some storage was not read", zap.Error(err))
	}
	return err
}
