package supervisor

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserd/internal/syncx"
)

// borrowTimeout is how long a paste waits for another's to end.
const borrowTimeout = time.Second

// Clipboard lends out the browser's own clipboard, which a trusted paste event can only come from.
// While one borrower may still read it, it is loaded with nobody else's content. The zero value is ready.
type Clipboard struct {
	once sync.Once
	// turn is held from Borrow until the clipboard is given back, and guards page.
	turn chan struct{}
	// page is a blank page in a context of its own, which does the loading.
	page playwright.Page

	mu sync.Mutex
	// reader is the borrower whose paste is not known to have ended, so that it may read at any time.
	reader any
}

// Borrow loads the clipboard by running script, and returns the function that gives it back, or nil
// if it is not to be had soon. Unless that is told that the paste has finished, the clipboard stays
// reserved for the borrower until Forget.
func (c *Clipboard) Borrow(ctx context.Context, b *Browser, borrower any, script string, content map[string]string) func(finished bool) {
	c.once.Do(func() { c.turn = make(chan struct{}, 1) })
	select {
	case c.turn <- struct{}{}:
	case <-time.After(borrowTimeout):
		return nil
	case <-ctx.Done():
		return nil
	}
	c.mu.Lock()
	earlier := c.reader
	if earlier == nil {
		c.reader = borrower
	}
	c.mu.Unlock()
	giveBack := func(finished bool) {
		if finished && earlier == nil {
			c.Forget(borrower)
		}
		<-c.turn
	}
	if earlier != nil && earlier != borrower {
		giveBack(false)
		return nil
	}
	loading := syncx.Go(func() (bool, error) { return c.load(b, script, content) })
	select {
	case loaded := <-loading:
		if loaded.Value {
			return giveBack
		}
		giveBack(true)
	case <-ctx.Done():
		go func() {
			select {
			case <-loading:
			case <-b.Gone:
			}
			giveBack(true)
		}()
	}
	return nil
}

// Forget says that a borrower can read no more.
func (c *Clipboard) Forget(borrower any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.reader == borrower {
		c.reader = nil
	}
}

// load reports whether the clipboard now holds the content and nothing else.
func (c *Clipboard) load(b *Browser, script string, content map[string]string) (loaded bool, err error) {
	if c.page == nil {
		if c.page, err = b.NewPage(); err != nil {
			c.page = nil
			return false, err
		}
	}
	encoded, _ := json.Marshal(content)
	var title string
	if _, err = c.page.Evaluate(script, string(encoded)); err == nil {
		// A write is not acknowledged, so only reading it back shows that the earlier content has gone.
		err = c.page.Keyboard().Press("ControlOrMeta+v")
	}
	if err == nil {
		title, err = c.page.Title()
	}
	if err != nil {
		_ = c.page.Close()
		c.page = nil
	}
	return title == "loaded", err
}
