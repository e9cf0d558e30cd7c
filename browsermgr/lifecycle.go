package browsermgr

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.uber.org/zap"

	"browserd/browsermgr/persist"
	"browserd/internal/fault"
)

// Create makes a context that must not exist yet, from a profile if one is named.
func (m *Manager) Create(ctx context.Context, owner, name string, options Options, profile string) error {
	if err := options.Check(); err != nil {
		return err
	}
	if profile != "" {
		if options.StorageState != nil {
			return fault.Params(`give either a profile or the option "storage_state"; profile.save keeps a context that was made from one`)
		}
		if err := m.checkProfile(owner, profile); err != nil {
			return err
		}
	}
	c, added, err := m.findOrAdd(owner, name, options, profile)
	if err != nil {
		return err
	}
	if !added {
		return fault.New(fault.InvalidParams, `parameter "context": %q exists already`, name).
			WithHint("Use it as it is, close it first, or choose another name.")
	}
	if err = c.acquire(ctx); err != nil {
		return err
	}
	defer c.Release()
	// The browser checks some options, such as the time zone, only when it opens a page.
	if _, err = c.Tab(ctx, ""); err == nil {
		err = c.link.Save()
	}
	if err != nil {
		c.discard()
	}
	return err
}

// CloseContext ends a context. Its profile keeps its logins but not its tabs. Calls that are
// running on it fail with no_context.
func (m *Manager) CloseContext(ctx context.Context, owner, name string) error {
	c, err := m.Find(owner, name)
	if err != nil {
		if CheckName("context", name) != nil || m.profiles.Bound(owner, name) == "" {
			return err
		}
		if err := m.profiles.Reclaim(ctx, owner, name, m.profiles.Bound(owner, name)); err != nil {
			return err
		}
		m.profiles.Unbind(owner, name) // It has not been used since the service started.
		return nil
	}
	if c.link.OnDisk() {
		_, _ = c.Checkpoint(ctx) // What cannot be read now is saved as it was last read.
		c.mu.Lock()
		c.tabs, c.active = nil, nil
		c.mu.Unlock()
		c.link.Rules.Remove(func(Rule) bool { return true })
		err = c.link.Save()
		m.profiles.Unbind(owner, name)
	}
	c.link.Release()
	if !m.remove(c) {
		return noContext(name)
	}
	c.close(ctx)
	return err
}

var errAsleep = fault.New(fault.Busy, "the context was put to sleep during the call, to make room for another owner").
	WithHint("Look at the page before you repeat an action; the next call wakes it.").With("retry_after", 1000)

// suspend puts the context to sleep: it takes a checkpoint and closes the session. Only the table
// of slots calls it.
func (c *Context) suspend() {
	if s := c.currentSession(); s != nil {
		ctx, cancel := context.WithTimeout(context.Background(), 2*persist.FlushTimeout)
		defer cancel()
		if err := errors.Join(s.checkpointer.Flush(ctx), c.link.Save()); err != nil {
			c.manager.log.Warn("a context sleeps with its last checkpoint", zap.String("context", c.Name), zap.Error(err))
		}
		c.recordings.finishAll(ctx, "the context went to sleep")
		s.Close(ctx, errAsleep)
	}
	c.Network.Shed()
}

// exitSaveTimeout is how long the profiles may take to save before the browser is ended.
const exitSaveTimeout = 2 * time.Second

// Close saves every profile, and then ends the browser. It must be called once.
func (m *Manager) Close(ctx context.Context) error {
	close(m.closing)
	saving, cancel := context.WithTimeout(ctx, exitSaveTimeout)
	defer cancel()
	var saves sync.WaitGroup
	for _, c := range m.all() {
		saves.Go(func() { c.saveAndRelease(saving) })
	}
	saves.Wait()
	return m.browsers.Close(ctx)
}
