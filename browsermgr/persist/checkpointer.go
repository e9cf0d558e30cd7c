// Package persist makes a context outlast its session. A Checkpointer copies the session's storage
// out of the browser, a Restorer puts it into the next session, and a Link saves it to a profile.
package persist

import (
	"context"
	"maps"
	"slices"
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
	// FlushTimeout bounds one checkpoint of everything.
	FlushTimeout = 5 * time.Second
	// quickReadTimeout bounds a background read of the cookies and web storage.
	quickReadTimeout = 20 * time.Second
)

// Source is the part of a live.Session that checkpoints are read from.
type Source interface {
	Done() <-chan struct{}
	Cookies(ctx context.Context, urls ...string) ([]checkpoint.Cookie, error)
	ReadStalePages(ctx context.Context)
	ReadLeftOrigins(ctx context.Context)
	HasUnreportedWrites() bool
	IndexedDBSize(ctx context.Context) (size float64, known bool)
	StorageState(ctx context.Context) (checkpoint.State, error)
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
	// pending returns the local storage that is in the jar but not yet in the browser.
	pending func() map[string]checkpoint.Origin
	// These queues keep an older read from overwriting a newer one.
	cookieTurn, leftTurn, deepTurn *turn.Queue
}

// NewCheckpointer returns a checkpointer for a session. pending is its Restorer's PendingLocalStorage.
func NewCheckpointer(source Source, link *Link, pending func() map[string]checkpoint.Origin) *Checkpointer {
	return &Checkpointer{
		source: source, link: link, pending: pending,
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
			go func() { _ = c.readDeep(context.Background()) }() // Cookies must not wait for it.
		}
		c.link.SaveOrNotify()
	}
}

// Flush brings all of the jar up to date now. If only IndexedDB cannot be read, it succeeds with a
// notice, and the jar keeps the last copy.
func (c *Checkpointer) Flush(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, FlushTimeout)
	defer cancel()
	if err := c.readQuick(ctx); err != nil {
		return err
	}
	c.readLeftOrigins(ctx)
	// This keeps a login safe even if IndexedDB takes too long. The caller saves again and reports.
	_ = c.link.Save()
	if c.readDeep(ctx) != nil {
		c.link.host.Notify("The context's IndexedDB could not be read for its checkpoint, which holds the last copy that could.")
	}
	return nil
}

// readQuick reads what is cheap to read: the cookies, and the web storage of the pages that do not
// report their writes.
func (c *Checkpointer) readQuick(ctx context.Context) error {
	var pages sync.WaitGroup
	defer pages.Wait()
	pages.Go(func() { c.source.ReadStalePages(ctx) })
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

// readDeep reads IndexedDB and all local storage, unless the jar is known to lack nothing. A failure
// leaves the last copy in place.
func (c *Checkpointer) readDeep(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, FlushTimeout)
	defer cancel()
	leave, err := c.deepTurn.Enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	jar := &c.link.Jar
	switch size, known := c.source.IndexedDBSize(ctx); {
	case known && size == 0 && !jar.HasIndexedDB() && !c.source.HasUnreportedWrites():
		return nil
	case size > checkpoint.MaxIndexedDBBytes:
		jar.SkipIndexedDB()
		return nil
	}
	asOf, pending := time.Now(), c.pending()
	state, err := c.source.StorageState(ctx)
	if err != nil {
		c.link.log().Debug("IndexedDB was not read", zap.Error(err))
		return err
	}
	jar.SetOrigins(slices.AppendSeq(state.Origins, maps.Values(pending)), asOf)
	return nil
}
